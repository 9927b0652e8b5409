package dev.landfall.target.mirroring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Landed;
import dev.landfall.support.Project;
import dev.landfall.support.Server;
import dev.landfall.support.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What users have stored must open, whole, in every later release. */
class StoredFormatTest {
    private static final Path STORED = Path.of("src/test/resources/format-1");

    @AutoClose
    private final TestDatabase db = Server.H2.newDatabase();

    private static Project copyOf(Path stored, Path folder) throws IOException {
        Project project = new Project(folder);
        try (Stream<Path> files = Files.walk(stored)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                Path copy = folder.resolve(stored.relativize(file));
                Files.createDirectories(copy.getParent());
                Files.copy(file, copy, StandardCopyOption.REPLACE_EXISTING);
            }
        }
        return project;
    }

    /** The log had landed its first two rows, and 2.json had replaced the row of 1.json. */
    @Test
    void fileDropsKnowTheirFiles(@TempDir Path folder) throws IOException {
        Project project = copyOf(Path.of("src/test/resources/format-1-files"), folder)
                .write("in/log.csv", "n,note\n1,é\n2,\n3,new\n")
                .write("in/1.json", "[{\"id\":1,\"v\":\"corrected\"},{\"id\":2}]");
        project.land();
        assertThat(project.landed("log").rows()).containsExactly("1|é", "2|NULL", "3|new");
        assertThat(project.rows()).containsExactly("1|second", "2|NULL");
    }

    @Test
    void stepsAndArchivesKnowWhatTheyHaveDone(@TempDir Path folder) throws IOException {
        Project project = copyOf(Path.of("src/test/resources/format-1-steps"), folder);
        // Git keeps no times.
        Files.setLastModifiedTime(
                project.landed().folder().resolve("_landfall_owner.json"),
                FileTime.from(Instant.parse("2026-01-01T00:00:00Z")));
        assertThat(project.land().passes().get("a")).startsWith("skipped");

        assertThat(project.write("in/2.csv", "n\n2").land().passes()).containsEntry("a", "ran a.sql");
        assertThat(Landed.query("SELECT n FROM '" + folder + "/kept/test/t/*/*.parquet' ORDER BY n"))
                .containsExactly(Map.of("n", "1"), Map.of("n", "2"));
    }

    @Test
    void goesOnFromWhereItWas(@TempDir Path folder) throws IOException {
        Project project = copyOf(STORED, folder);
        project.environment.putAll(Map.of("DB_URL", db.url(), "SALT", "the-salt-of-format-one"));
        project.execute("status").fails(1, "2025-02-01T00:00:00.000001Z", "at key id=8");
        db.execute(
                Files.readString(STORED.resolve("database.sql")),
                "UPDATE half_done SET n = 8 WHERE id = 8",
                "DELETE FROM snapshot WHERE part = -1",
                "DELETE FROM incremental WHERE id = 1",
                "INSERT INTO append_only VALUES ('same')");

        assertThat(project.execute("run", "--reconcile").ok().out())
                .contains(
                        "snapshot: 3 read, 0 sent, 1 deleted",
                        "snapshot: 4 read, 1 sent, 0 deleted",
                        "resumed first load: 12 read, 3 sent, 0 deleted",
                        "reconcile: 2 read, 0 sent, 1 deleted");
        assertThat(project.execute("compare").ok().out()).contains("4 tables: 4 ok");
    }

    @Test
    void formatTwoKnowsItsSourceAndItsNewestRows(@TempDir Path folder) throws Exception {
        Path stored = Path.of("src/test/resources/format-2");
        Project project = copyOf(stored, folder);
        // The URL is part of what was stored.
        String url = "jdbc:h2:mem:format-2";
        project.environment.put("DB_URL", url);
        try (Connection source = DriverManager.getConnection(url, "sa", "");
                Statement statement = source.createStatement()) {
            statement.execute(Files.readString(stored.resolve("database.sql")));
            statement.execute("UPDATE half_done SET n = 8 WHERE id = 8; UPDATE keyed SET v = 'new' WHERE id = 5");

            assertThat(project.execute("run").ok().out())
                    .contains("resumed first load: 12 read, 3 sent", "changed under the same watermark")
                    .doesNotContain("URL");
            assertThat(project.execute("compare").ok().out()).contains("2 tables: 2 ok");
        }
    }

    /** It has a checkpoint, deletion vectors and a closed version. */
    @Test
    void deltaTablesGoOnFromWhereTheyWere(@TempDir Path folder) throws Exception {
        Path stored = Path.of("src/test/resources/format-2-delta");
        Project project = copyOf(stored, folder);
        try (Connection source = DriverManager.getConnection("jdbc:h2:mem:format-2-delta", "sa", "");
                Statement statement = source.createStatement()) {
            statement.execute(Files.readString(stored.resolve("database.sql")));
            statement.execute(
                    "DELETE FROM marked WHERE id = 2; UPDATE versioned SET v = 'third', at = '2025-03-01' WHERE id = 1");

            assertThat(project.execute("run").ok().out())
                    .contains("snapshot: 18 read, 0 sent, 1 deleted", "overwrite: 2 read, 0 sent");
            assertThat(project.execute("compare").ok().out()).contains("3 tables: 3 ok");
        }
        assertThat(project.deltaTable("marked").rowsAt(0)).hasSize(20);
        assertThat(project.deltaTable("versioned").rows())
                .extracting(row -> row.replaceAll("\\|2025[^|]*", ""))
                .containsExactlyInAnyOrder("1|first|false", "1|second|false", "1|third|NULL|true", "2|only|NULL|true");
    }

    @Test
    void aFileDropOfFormatTwoKnowsThatItHasSeenADecimalComma(@TempDir Path folder) throws IOException {
        Project project =
                copyOf(Path.of("src/test/resources/format-2-files"), folder).write("in/b.tsv", "id\tn\n2\t1.250");

        project.execute("run").fails(1, "another file of the table has a decimal comma");

        assertThat(project.landed().select("SELECT n::DOUBLE FROM landed")).containsExactly("3.75");
    }

    /** The second and third records were rejected, and the table was paused. */
    @Test
    void formatTwoKnowsItsRejectsRunsAndPauses(@TempDir Path folder) throws IOException {
        Project project = copyOf(Path.of("src/test/resources/format-2-rejects"), folder)
                .write("in/a.csv", "id,n\n1,1\n2,2\n3,y\n");
        Files.delete(project.zone().resolve("_landfall_status_format-2-rejects.json"));

        assertThat(project.execute("history", "--since", "2026-01-01").ok().out())
                .contains("first load");
        assertThat(project.execute("status").ok().out()).contains("ok, paused");
        project.land();

        assertThat(project.rows()).containsExactly("1|1", "2|2");
        assertThat(project.landed("t_rejects").rows()).hasSize(2);
    }
}
