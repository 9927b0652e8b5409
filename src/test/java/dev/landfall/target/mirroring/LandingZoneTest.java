package dev.landfall.target.mirroring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.data.TableName;
import dev.landfall.storage.LocalStorage;
import dev.landfall.support.Landed;
import dev.landfall.support.OnPostgres;
import dev.landfall.target.ClaimHolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The contract with Fabric, and with others who write to the same place. */
class LandingZoneTest extends OnPostgres {
    @BeforeEach
    void createTable() {
        db.table("id int PRIMARY KEY, v text", "1, 'a'");
        project.table("");
    }

    private Path record() {
        return project.landed()
                .folder()
                .resolve(project.landed().names().stream()
                        .filter(name -> name.contains("record"))
                        .findFirst()
                        .orElseThrow());
    }

    @Test
    void layoutIsWhatFabricExpects() throws IOException {
        db.execute(
                "CREATE SCHEMA dw",
                "CREATE TABLE dw.\"Empty\" (a int, b int, PRIMARY KEY (b, a))",
                "CREATE TABLE log (line text)");
        project.route(
                        "more",
                        "tables: [dw.Empty, {table: public.log, appendOnly: true}, {table: nowhere, enabled: false}]")
                .land();

        assertThat(project.zone().toFile().list())
                .filteredOn(name -> !name.startsWith("_landfall_runs_test_"))
                .containsExactlyInAnyOrder(
                        "t", "log", "dw.schema", "_partnerEvents.json", "_landfall_status_test.json");
        assertThat(project.zone().resolve("_partnerEvents.json"))
                .content()
                .contains("\"partnerName\" : \"Landfall\"", "PostgreSQL");
        Landed empty = project.landed("dw.schema/Empty");
        assertThat(empty.folder().resolve("_metadata.json"))
                .content()
                .isEqualToIgnoringWhitespace("{\"keyColumns\":[\"b\",\"a\"]}");
        assertThat(empty.files())
                .map(file -> file.getFileName().toString())
                .containsExactly("00000000000000000001.parquet");
        assertThat(empty.rows()).isEmpty();
        assertThat(project.landed("log").columns()).containsOnlyKeys("line");
        assertThat(project.landed("log").folder().resolve("_metadata.json"))
                .content()
                .isEqualToIgnoringWhitespace("{}");
        assertThat(project.landed()
                        .select("SELECT DISTINCT compression FROM parquet_metadata('"
                                + project.landed().files().get(0) + "')"))
                .containsExactly("SNAPPY");

        Path metadata = project.landed().folder().resolve("_metadata.json");
        Object written = Files.getLastModifiedTime(metadata);
        db.insert("2, 'b'");
        project.land();
        assertThat(Files.getLastModifiedTime(metadata)).isEqualTo(written);
    }

    @Test
    void numberingGoesOnAfterFabricHasTakenEveryFile() throws IOException {
        project.land();
        Files.delete(project.landed().files().get(0));
        db.insert("2, 'b'");
        project.land();
        assertThat(project.landed().files())
                .map(file -> file.getFileName().toString())
                .containsExactly("00000000000000000002.parquet");
    }

    @Test
    void othersFoldersAreRefusedEvenByReseed() {
        project.write("zone/t/_metadata.json", "{}").execute("run").fails(1, "Landfall did not create it");
        project.execute("reseed", "t", "--yes").fails(1, "Landfall did not create it");
        assertThat(project.landed().names()).containsExactly("_metadata.json");

        project.table("targetTable: u").land();
        project.set("pipeline", "other").execute("run").fails(1, "belongs to pipeline 'test', not 'other'");
        project.execute("reseed", "t", "--yes").fails(1, "belongs to pipeline 'test'");
    }

    @Test
    void newerFormatIsRefusedAndLeftAlone() throws IOException {
        project.land();
        Files.writeString(record(), Files.readString(record()).replace("\"format\" : 2", "\"format\" : 3"));
        List<String> before = project.landed().names();
        db.insert("2, 'b'");
        project.execute("run").fails(1, "has format 3", "Upgrade Landfall");
        assertThat(project.landed().names()).isEqualTo(before);
    }

    @ParameterizedTest
    @ValueSource(strings = {"_landfall_head_", "_landfall_record_", "_landfall_staged_"})
    void lostStateIsRefusedUntilAReseed(String prefix) {
        project.land();
        project.landed().names().stream()
                .filter(name -> name.startsWith(prefix))
                .forEach(
                        name -> project.landed().folder().resolve(name).toFile().delete());
        project.execute("run").fails(1, "landfall reseed t --yes");
        project.execute("reseed", "t", "--yes").ok();
        assertMirrorHas("SELECT * FROM t");
    }

    @Test
    void corruptLedgerIsRefused() throws IOException {
        project.land();
        Path ledger = project.landed()
                .folder()
                .resolve(project.landed().names().stream()
                        .filter(name -> name.contains("staged"))
                        .findFirst()
                        .orElseThrow());
        byte[] bytes = Files.readAllBytes(ledger);
        bytes[bytes.length / 2] ^= 1;
        Files.write(ledger, bytes);
        project.execute("run").fails(1, "fails its checksum");
    }

    @Test
    void tableThatAnotherHostHoldsIsLeftToIt() throws IOException {
        project.land();
        LandingZone.Writer other = new LandingZone.Writer(
                "test", new ClaimHolder("elsewhere", 1, 1), Clock.systemUTC(), FileDetection.SEQUENTIAL, Duration.ZERO);
        db.insert("2, 'b'");
        try (Journal journal = new LandingZone(new LocalStorage(project.zone()), other)
                .open(new TableName(null, "t"), List.of("id"), List.of())) {
            journal.stage(Files.writeString(project.folder.resolve("data"), "x"));
            assertThat(project.execute("run").ok().out()).contains("held by process 1 on elsewhere", "1 held");
            project.execute("run", "--reconcile").fails(1, "held by");
            project.execute("reseed", "t", "--yes").fails(1, "held by");
        }
        assertThat(project.land().count("sent")).isEqualTo(1);
    }

    @Test
    void targetThatCannotBeWrittenIsNamed() {
        project.write("file", "").set("target.url", "file/zone");
        project.execute("run").fails(1, "file/zone", "landfall.target.url");
        project.execute("check").fails(1, "FAILED  target storage");
    }

    @Test
    void dryRunCountsAndWritesNothing() {
        assertThat(project.land("--dry-run").count("sent")).isEqualTo(1);
        assertThat(project.zone()).doesNotExist();
        project.land();
        db.execute("DELETE FROM t").insert("2, 'b'");
        String before = project.everythingStored();
        assertThat(project.land("--dry-run").count("deleted")).isEqualTo(1);
        assertThat(project.everythingStored()).isEqualTo(before);
    }

    @Test
    void reseedNeedsYesAndAWorkingSource() {
        project.land();
        project.execute("reseed", "t").fails(2, "Add --yes");
        db.execute("DROP TABLE t");
        project.execute("reseed", "t", "--yes").fails(1, "no table or view");
        db.table("id int PRIMARY KEY");
        project.table("where: nonsense").execute("reseed", "t", "--yes").fails(1, "Nothing was dropped", "nonsense");
        db.table("id int, v numeric", "1, 'NaN'");
        project.table("keys: id").execute("reseed", "t", "--yes").fails(1, "Nothing was dropped", "at key id=1");
        db.table("id int", "1", "1");
        project.execute("reseed", "t", "--yes").fails(1, "Nothing was dropped", "Two rows have the key");
        assertThat(project.rows()).containsExactly("1|a");
    }
}
