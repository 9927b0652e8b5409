package dev.landfall.target.delta;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.storage.LocalStorage;
import dev.landfall.support.DeltaReader;
import dev.landfall.support.EveryType;
import dev.landfall.support.Landed;
import dev.landfall.support.OnDelta;
import dev.landfall.target.delta.log.DeltaLog;
import io.delta.kernel.expressions.Literal;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WriteModesTest extends OnDelta {
    @ParameterizedTest
    @ValueSource(strings = {"", "deletionVectors: true", "writeMode: append", "writeMode: overwrite"})
    void everyTypeComesBackThroughAChangeAndACompaction(String mode) {
        EveryType.create(db);
        project.set("target.max-rows-per-file", null).table(mode).land();
        assertThat(table.columns()).isEqualTo(EveryType.COLUMNS);
        assertThat(table.rows()).isEqualTo(EveryType.ROWS);

        db.execute("INSERT INTO t (id) VALUES (5)");
        project.land();
        project.execute("maintain").ok();
        db.execute("DELETE FROM t WHERE id = 5");
        project.land();

        assertThat(table.rows())
                .filteredOn(row -> !mode.contains("append") || !row.startsWith("5|"))
                .containsExactlyInAnyOrderElementsOf(EveryType.ROWS);
        assertThat(query("SELECT wide, day, \"at\" FROM t WHERE id IN (2, 4) ORDER BY id"))
                .containsExactly(
                        "-0.0000000001,0001-01-01,0001-01-01 00:00:00",
                        "-1.0000000000,1582-10-10,1899-12-31 23:59:59.000001");
        assertThat(project.execute("compare").all()).contains("0 missing", "0 different");
        project.execute("inspect", project.zone().toString()).ok();
    }

    @Test
    void aMergeRewritesOnlyTheFilesThatHoldItsKeys() {
        project.land();
        List<String> before = table.files();
        long first = table.version();
        db.execute("UPDATE t SET v = 'new' WHERE id = 2", "DELETE FROM t WHERE id = 29")
                .insert("31, 'v31'");

        assertThat(project.execute("run").ok().out()).contains("2 sent, 1 deleted");

        assertTableEqualsSource();
        assertThat(table.version()).isEqualTo(first + 1);
        assertThat(table.files()).filteredOn(before::contains).hasSize(1);
        assertThat(table.rowsAt(first)).contains("2|v2", "29|v29");
        assertThat(query("SELECT v FROM t WHERE id = 2", "--as-of", "" + first)).containsExactly("v2");
        assertThat(query("SELECT v FROM t WHERE id = 2", "--as-of", "2999-01-01"))
                .containsExactly("new");
        project.execute("query", "FROM t", "--as-of", "2001-01-01").fails(1, "has only the versions from 0");
        project.execute("query", "FROM t", "--as-of", "yesterday").fails(2, "Write a version such as 12");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            quoteCharacter = '"',
            value = {
                "text; repeat('é', 40) || #",
                "text; chr(65530 + # * 2)",
                "uuid; md5('#')::uuid",
                "numeric(38,2); 1e30 + # / 100.0",
                "numeric(9,2); # / 100.0 - 0.1",
                "bigint; 9223372036854775807 - #",
                "date; DATE '1500-01-01' + #",
                "timestamptz; TIMESTAMPTZ '1969-12-31 23:59:59.99999Z' + # * INTERVAL '1 microsecond'",
                "bytea; int4send(#)"
            })
    void boundsNeverHideAKey(String type, String key) {
        db.table("k " + type + ", part int, v int, PRIMARY KEY (k, part)").insertRange(1, 20, key + ", # % 2, #");
        project.land();
        db.execute("UPDATE t SET v = -v WHERE v IN (1, 10, 11, 20)");

        project.land();

        assertThat(table.rows())
                .hasSize(20)
                .filteredOn(row -> row.matches(".*\\|-\\d+"))
                .hasSize(4);
    }

    @Test
    void statisticsLetAReaderSkipFilesAndNeverARow() {
        db.table("id int PRIMARY KEY, at timestamptz")
                .insertRange(1, 20, "#, TIMESTAMPTZ 'epoch' + # * INTERVAL '1.0005 second'");
        project.land();

        assertThat(table.rowsOfFilesAdmitting(filter("id", Literal.ofInt(11))))
                .hasSize(10)
                .allMatch(row -> row.matches("(1\\d|20)\\|.*"));
        assertThat(table.rowsOfFilesAdmitting(filter("at", Literal.ofTimestamp(19_009_500))))
                .hasSize(10)
                .anyMatch(row -> row.startsWith("19|"));
    }

    private static io.delta.kernel.expressions.Predicate filter(String column, Literal value) {
        return new io.delta.kernel.expressions.Predicate("=", new io.delta.kernel.expressions.Column(column), value);
    }

    @Test
    void deletionVectorsLeaveFilesAloneUntilMostOfOneIsGone() {
        project.table("deletionVectors: true").land();
        List<String> before = table.files();

        for (int id : List.of(1, 2, 15)) {
            db.execute("UPDATE t SET v = 'new' WHERE id = " + id);
            project.land();
        }
        assertTableEqualsSource();
        assertThat(table.files()).containsAll(before);
        assertThat(query("SELECT count(*), count(*) FILTER (v = 'new') FROM t")).containsExactly("30,3");
        project.execute("compare").ok();

        db.execute("DELETE FROM t WHERE id BETWEEN 3 AND 6");
        project.land();
        assertThat(table.files()).filteredOn(before::contains).hasSize(2);

        project.table("").execute("maintain").ok();
        assertTableEqualsSource();
        assertThat(project.execute("inspect", project.zone().toString()).ok().out())
                .doesNotContain("cannot read");
    }

    @Test
    void aNewColumnIsAddedInPlaceAndOddNamesAreRenamed() {
        project.land();
        List<String> before = table.files();
        db.execute("ALTER TABLE t ADD \"Price (USD)\" int");

        assertThat(project.execute("run").ok().out()).contains("'Price (USD)' as Price__USD_");
        assertThat(table.columns()).containsExactly("id integer", "v string", "Price__USD_ integer");
        assertThat(table.files()).isEqualTo(before);

        db.execute("UPDATE t SET \"Price (USD)\" = 7 WHERE id = 3");
        assertThat(project.execute("run").ok().out()).doesNotContain("renamed");
        assertTableEqualsSource();
        project.execute("compare").ok();

        db.execute("ALTER TABLE t ADD \"Price__USD_\" int");
        project.execute("check").fails(1, "'Price (USD)' and 'Price__USD_' would both be");
    }

    @Test
    void anIdleRunADryRunAndAFailedOneLeaveTheTablesFolderAlone() {
        project.table("auditColumns: true").land();
        String stored = project.everythingIn(table.folder());

        project.land();
        db.execute("UPDATE t SET v = 'new'");
        assertThat(project.execute("run", "--dry-run").ok().out()).contains("30 to send");
        db.execute("UPDATE t SET v = repeat('x', 99) WHERE id = 30");
        project.set("target.max-value-bytes", 50).execute("run").fails(1, "max-value-bytes");

        assertThat(project.everythingIn(table.folder())).isEqualTo(stored);
    }

    @Test
    void aReseedIsOneNewVersionOrNone() {
        project.land();
        long before = table.version();
        db.execute("ALTER TABLE t ALTER v TYPE int USING id * 2", "DELETE FROM t WHERE id > 25");
        project.execute("run").ok();
        project.table("types: {v: boolean}").execute("reseed", "t", "--yes").fails(1, "does not fit");
        assertThat(table.version()).isEqualTo(++before);

        project.table("writeMode: append")
                .execute("run")
                .fails(1, "landed with writeMode: merge", "landfall reseed t --yes");
        project.execute("reseed", "t").fails(2, "Earlier versions stay readable");
        assertThat(project.execute("reseed", "t", "--yes").ok().out()).contains("query --as-of " + before);

        assertThat(table.version()).isEqualTo(before + 1);
        assertThat(table.columns()).containsExactly("id integer", "v integer");
        assertTableEqualsSource();
        assertThat(table.rowsAt(before - 1)).contains("30|v30");
        assertThat(project.land().count("files")).isZero();
    }

    @Test
    void aReseedEpochRebuildsOnceAndRereadSendsWhatDiffers() {
        project.table("watermarkColumn: id").land();
        project.table("watermarkColumn: id, reseedEpoch: a");
        assertThat(project.land().count("sent")).isEqualTo(30);
        assertThat(project.land().count("sent")).isZero();

        db.execute("UPDATE t SET v = 'new' WHERE id = 7");
        project.execute("reread", "t", "--from", "5").ok();

        assertTableEqualsSource();
        assertThat(project.execute("status", "--json")
                        .ok()
                        .json()
                        .at("/0/version")
                        .asLong())
                .isEqualTo(table.version());
    }

    @Test
    void namedTargetsHaveTheirOwnTablesAndAStepReadsBoth() {
        project.set("target.type", null)
                .set("targets.gold.type", "delta")
                .set("targets.gold.url", "./gold")
                .set("targets.gold.default-schema", "erp");
        project.route("g", "table: t, target: gold, where: id < 4")
                .write(
                        "both.sql",
                        "CREATE OR REPLACE TABLE counts AS SELECT (SELECT count(*) FROM t) AS a, (SELECT count(*) FROM gold.erp.t) AS b")
                .task("sql-step", "both", "file: both.sql, after: [t, g]");

        assertThat(project.execute("check").ok().out()).contains("target gold storage", "lands in gold:t");
        project.land();

        assertThat(project.rows()).hasSize(30);
        assertThat(new DeltaReader(project.folder.resolve("gold/erp/t")).rows()).hasSize(3);
        assertThat(query("FROM counts")).containsExactly("30,3");
        assertThat(query("SELECT count(*) FROM t", "--target", "gold")).containsExactly("3");
        assertThat(project.land().passes().get("both")).startsWith("skipped");
        project.execute("query", "FROM t", "--as-of", "0").fails(2, "needs a target of type delta");
        project.execute("query", "FROM t", "--target", "gild").fails(2, "Did you mean 'gold'?");
        project.route("h", "table: t, target: gold, targetTable: erp.T")
                .execute("run")
                .fails(2, "would both land in");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "target.type; mirroring; deletionVectors: true; deletionVectors needs a target of type delta",
                "target.strict-update; true; ; strict-update is for targets of type mirroring only",
                "targets.gold.url; ./zone/gold; ; one is inside the other",
                "targets.default.url; ./other; ; A target cannot be called 'default'",
                "target.url; https://127.0.0.1/w/Bronze/Tables; ; needs two names",
                "target.retention; 7d; target: gold; has no target 'gold'",
                "target.retention; 7d; writeMode: overwrite, watermarkColumn: id; watermarkColumn does not go with writeMode: overwrite",
                "target.retention; 7d; writeMode: overwrite, appendOnly: true; appendOnly disagrees with writeMode"
            })
    void aMistakeIsRefusedWhenTheConfigLoads(String setting, String value, String options, String message) {
        project.set(setting, value)
                .table(requireNonNullElse(options, ""))
                .execute("check", "--offline")
                .fails(2, message);
    }

    @Test
    void theArchiveHasEachVersionsChanges() {
        project.set("target.max-rows-per-file", null).table("archive: ./kept").land();
        db.execute("UPDATE t SET v = 'new' WHERE id = 2", "DELETE FROM t WHERE id = 3");
        project.table("").land();

        project.table("archive: ./kept").land();

        assertThat(Landed.query(
                        ("SELECT regexp_extract(filename, '(\\d_\\d+_[a-z]+)\\.parquet$', 1) AS file, min(id) AS id, count(*) AS n"
                                        + " FROM read_parquet('%s/kept/test/t/*/*.parquet', union_by_name = true) GROUP BY 1 ORDER BY 1")
                                .formatted(project.folder)))
                .map(row -> String.join(" ", row.values()))
                .containsExactly("0_00001_rows 1 30", "1_00001_deletes 3 1", "1_00002_rows 2 1");

        db.execute("DELETE FROM t WHERE id = 4");
        project.table("").land();
        project.set("target.retention", "0").execute("maintain").ok();
        project.table("archive: ./kept").execute("run").fails(1, "1 of its versions were vacuumed");
        project.land();
    }

    @Test
    void keysThatBecomeOneAreNoticedAcrossSlices() {
        db.table("id text PRIMARY KEY, at int", "'01', 1", "'02', 1", "'1', 1", "'3', 99999");

        project.set("target.max-rows-per-file", 2)
                .table("watermarkColumn: at, types: {id: int}, parallelism: 1")
                .execute("run")
                .fails(1, "Two rows have the key id=1");
    }

    @Test
    void aFileWithANanHasNoBoundsThatWouldHideIt() {
        db.table("id int PRIMARY KEY, d float8", "1, 1", "2, 'NaN'", "3, 2");

        project.land();

        assertThat(new DeltaLog(new LocalStorage(project.zone()), "t").latest().files())
                .singleElement()
                .matches(file -> file.stats() == null);
    }
}
