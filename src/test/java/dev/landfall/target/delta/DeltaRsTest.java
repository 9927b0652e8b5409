package dev.landfall.target.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.EveryType;
import dev.landfall.support.OnDelta;
import dev.landfall.support.Packaged;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** With the delta-rs of Fabric's Python notebooks, which .ci/run installs. */
@Tag("interop")
class DeltaRsTest extends OnDelta {
    private List<String> deltaRs(String... args) {
        List<String> command = new ArrayList<>(List.of(
                Path.of("target/delta-rs/bin/python").toAbsolutePath().toString(),
                Path.of("src/test/python/delta_rs.py").toAbsolutePath().toString(),
                table.folder().toString()));
        command.addAll(List.of(args));
        return Packaged.start(command, project.folder, Map.of("PYTHONUTF8", "1"))
                .await()
                .ok()
                .out()
                .lines()
                .toList();
    }

    @Test
    void readsEveryTypeInEveryModeAndWeReadWhatItCompacts() {
        EveryType.create(db);
        List<String> expected = EveryType.ROWS.stream()
                .map(row -> row.replace("3.4028235E38|NaN", "3.4028234663852886e+38|nan")
                        .replace("-Infinity", "-inf")
                        .replace("4.9E-324", "5e-324"))
                .toList();
        project.set("target.max-rows-per-file", 3);
        for (String mode : List.of("writeMode: append", "writeMode: overwrite", "writeMode: merge")) {
            project.table(mode).execute("reseed", "t", "--yes").ok();
            assertThat(deltaRs("rows")).containsExactlyInAnyOrderElementsOf(expected);
        }

        deltaRs("checkpoint");
        // It rounds the largest decimals in its own statistics, and then cannot parse them.
        db.execute("DELETE FROM t WHERE id = 1");
        project.land();
        deltaRs("compact");
        db.execute("DELETE FROM t WHERE id = 3");
        project.land();

        assertThat(deltaRs("rows"))
                .containsExactlyInAnyOrderElementsOf(
                        expected.stream().filter(row -> row.matches("[24].*")).toList());
        project.execute("inspect", table.folder().toString()).ok();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 10})
    void itsFiltersFindEveryValue(int rowsPerFile) {
        db.table(
                "id int PRIMARY KEY, ok boolean, f real, d float8, n numeric(20,18), at timestamp, s text, b bytea",
                "1, true, 0.1, 1e-300, 0.333333333333333333, '9999-12-31 23:59:59.999999', repeat('é', 5000), 'a'",
                "2, false, -0.0, 0.1, -0.666666666666666667, '2020-01-01 00:00:00.000001', '', ''",
                "3, NULL, 'NaN', 'Infinity', 99.999999999999999999, NULL, NULL, NULL");
        project.set("target.max-rows-per-file", rowsPerFile)
                .table("writeMode: history")
                .land();

        assertThat(deltaRs("filters"))
                .contains("1 _is_current True", "1 n True")
                .allMatch(line -> line.endsWith("True"));
    }

    @Test
    void weGoOnAfterItsMaintenanceAndStopAfterItsChanges() throws IOException {
        project.land();
        Stream.of("compact", "vacuum", "checkpoint").forEach(this::deltaRs);
        ForeignChangesTest.cleanUpLog(table);
        for (int id = 1; id <= 11; id++) {
            db.execute("UPDATE t SET v = 'new' WHERE id = " + id);
            project.land();
        }
        long version = table.version();

        deltaRs("restore", "" + (version - 1));
        project.execute("run").fails(1, "RESTORE in version", "restore version " + version);
        deltaRs("restore", "" + version);
        project.land();

        deltaRs("delete", "id > 28");
        project.execute("run").fails(1, "DELETE in version");
        project.execute("compare", "--repair").ok();
        ForeignChangesTest.cleanUpLog(table);
        assertThat(deltaRs("rows")).containsExactlyInAnyOrderElementsOf(db.select("SELECT * FROM t"));
    }
}
