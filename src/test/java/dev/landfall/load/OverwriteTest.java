package dev.landfall.load;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Result;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OverwriteTest extends OnPostgres {
    private List<String> rows(String type) {
        return type.equals("delta")
                ? project.deltaTable("t").rows()
                : project.rows().stream()
                        .map(row -> row.replaceFirst("\\|\\p{XDigit}{16}-\\d+", ""))
                        .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "mirroring"})
    void theTableEqualsAKeylessSourceAfterEachRun(String type) {
        db.table("item text, n int", "'tea', 1", "'tea', 1", "'tea', 1", "'jam', 2", "NULL, NULL");
        project.set("target.type", type).set("target.max-rows-per-file", 2).table("");
        project.execute("run").fails(1, "has no primary key", "writeMode: overwrite");
        assertThat(project.execute("discover", "db").ok().out())
                .contains("writeMode: overwrite")
                .doesNotContain("enabled: false");
        project.table("writeMode: overwrite").land();

        for (String change : List.of(
                "DELETE FROM t WHERE ctid = (SELECT min(ctid) FROM t)",
                "UPDATE t SET n = 3 WHERE item = 'jam'",
                "INSERT INTO t SELECT * FROM t",
                "ALTER TABLE t ADD note text DEFAULT 'x'",
                "DELETE FROM t")) {
            db.execute(change);
            project.land();
            assertThat(rows(type)).as(change).containsExactlyInAnyOrderElementsOf(db.select("SELECT * FROM t"));
            assertThat(project.execute("compare").ok().out()).contains("0 pending");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "mirroring"})
    void theSameRowsInAnotherOrderAreNoChange(String type) {
        db.table("id int, v int").insertRange(1, 9, "#, 0");
        project.set("target.type", type)
                .table("writeMode: overwrite, auditColumns: true")
                .land();
        String stored = project.everythingIn(project.zone().resolve("t"));

        db.execute("UPDATE t SET v = v WHERE id < 5");
        Result idle = project.land();

        assertThat(List.of(idle.count("read"), idle.count("unchanged"), idle.count("sent")))
                .containsExactly(9L, 9L, 0L);
        assertThat(project.everythingIn(project.zone().resolve("t"))).isEqualTo(stored);
        db.execute("UPDATE t SET v = 1 WHERE id = 1");
        assertThat(project.execute("compare").ok().out())
                .contains("0 missing, 0 extra")
                .doesNotContain(" 0 pending");
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "mirroring"})
    void theGuardStopsAShrinkingTableAndNotAChangedOne(String type) {
        db.table("id int, v int, gone boolean").insertRange(1, 200, "#, 0, false");
        project.set("target.type", type)
                .table("writeMode: overwrite, deletedFlag: gone")
                .land();
        db.execute("UPDATE t SET v = 1");
        project.land();

        db.execute("UPDATE t SET gone = id > 99");
        project.execute("run").fails(1, "would delete 101 of the table's 200 rows");
        assertThat(rows(type)).hasSize(200);

        project.land("--allow-mass-delete");
        assertThat(rows(type)).hasSize(99);
    }

    @Test
    void slicesOfADeltaTableAreReplacedInOneVersion() {
        db.table("id int PRIMARY KEY, v int").insertRange(1, 9, "#, 0");
        project.delta()
                .set("target.max-rows-per-file", 2)
                .table("writeMode: overwrite, keys: id")
                .land();
        db.execute("UPDATE t SET v = 1");

        project.land();

        assertThat(project.deltaTable("t").version()).isEqualTo(1);
        assertThat(project.deltaTable("t").rows()).hasSize(9).allMatch(row -> row.endsWith("|1"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "mirroring"})
    void filesAreAllReadAgainOrNoneIs(String type) throws IOException {
        project.set("target.type", type)
                .set("connections.in.url", "./in")
                .routeOfKind("file-drop", "t", "connection: in, writeMode: overwrite, settle: 0, onBadFile: skip")
                .write("in/a.csv", "code,n\nx,1\nx,1")
                .write("in/b.csv", "code,n\ny,2")
                .land();
        assertThat(project.land().count("files")).isZero();

        project.write("in/a.csv", "code,n\n1.10,3").land();
        assertThat(rows(type)).as("the column stays text").containsExactlyInAnyOrder("1.10|3", "y|2");

        project.write("in/b.csv", "code,n\ny,many").execute("run").fails(1, "Nothing was replaced", "b.csv");
        project.write("in/b.csv", "").execute("run").fails(1, "b.csv is empty");
        Files.delete(project.folder.resolve("in/a.csv"));
        Files.delete(project.folder.resolve("in/b.csv"));
        project.execute("run").fails(1, "No file in", "left as it is");
        project.write("in/d.json", " \n").execute("run").fails(1, "d.json is empty");
        assertThat(rows(type)).hasSize(2);

        project.write("in/c.csv", "code,n\n").write("in/d.json", "[]").land();
        assertThat(rows(type)).isEmpty();
    }

    @Test
    void aKeyThatComesTwiceIsRefused() {
        db.table("id int, v int").insertRange(1, 9, "#, 0").insert("2, 1");

        project.delta()
                .set("target.max-rows-per-file", 2)
                .table("writeMode: overwrite, keys: id")
                .execute("run")
                .fails(1, "Two rows have the key id=2");
    }
}
