package dev.landfall.workflow;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Project;
import dev.landfall.support.Result;
import dev.landfall.support.Unchecked;
import dev.landfall.support.fabric.SimulatedFabric;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CuratedTableTest extends OnPostgres {
    private static final String TOTALS = "sql: 'SELECT region, sum(n) AS total FROM t GROUP BY region', after: t";
    private static final String SKIPPED = "skipped, since no input has changed";

    @BeforeEach
    void create() {
        db.table("id int PRIMARY KEY, region text, n int", "1, 'eu', 10", "2, 'eu', 20", "3, 'us', 5", "4, 'za', 1");
        project.table("");
    }

    private Project curated(String id, String parameters, String... steps) {
        return project.write(
                "sources/" + id + ".yaml",
                "- route: {id: %s, from: {uri: 'kamelet:curated-table', parameters: {%s}, steps: [%s{to: 'direct:land'}]}}"
                        .formatted(
                                id,
                                parameters,
                                Stream.of(steps).map("{%s}, "::formatted).collect(joining())));
    }

    private Project selecting(String sql, String parameters) {
        project.write("c.sql", sql);
        return curated("c", "file: c.sql, after: t, " + parameters);
    }

    private List<String> rows(String type, String table) {
        return type.equals("delta")
                ? project.deltaTable(table).rows()
                : project.landed(table).rows();
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "mirroring"})
    void writesOnlyDifferencesAndFollowsDeletes(String type) {
        curated("c", TOTALS + ", keys: region").set("target.type", type).land();
        assertThat(rows(type, "c")).containsExactlyInAnyOrder("eu|30", "us|5", "za|1");
        assertThat(project.land().passes()).containsEntry("c", SKIPPED);

        db.execute("DELETE FROM t WHERE id IN (2, 3)");

        assertThat(project.execute("run").ok().out()).containsPattern("c +snapshot: 2 read, 1 sent, 1 deleted");
        assertThat(rows(type, "c")).containsExactlyInAnyOrder("eu|10", "za|1");
        assertThat(project.execute("compare").ok().out()).contains("2 tables: 2 ok");
        project.execute("inspect", project.zone().toString()).ok();
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "mirroring"})
    void isOverwrittenWithoutKeys(String type) {
        selecting("SELECT region FROM t; -- one for each row", "")
                .set("target.type", type)
                .land();
        db.execute("DELETE FROM t WHERE id = 1");

        project.land();

        assertThat(project.execute("query", "--format", "csv", "SELECT region FROM c ORDER BY 1")
                        .out()
                        .lines())
                .containsExactly("region", "eu", "us", "za");
    }

    @Test
    void followsAnotherOnlyWhenThatHasChanged() {
        project.delta().set("targets.gold.type", "delta").set("targets.gold.url", "./gold");
        curated("c", TOTALS + ", keys: region, target: gold");
        curated("d", "sql: 'SELECT max(total) AS most FROM gold.c', after: c").land();

        db.execute("UPDATE t SET id = 9 WHERE id = 1");
        assertThat(project.land().passes()).containsEntry("c", "snapshot").containsEntry("d", SKIPPED);
        db.execute("UPDATE t SET n = 99 WHERE id = 3");
        project.land();

        assertThat(project.deltaTable("d").rows()).containsExactly("99");
    }

    @Test
    void isMadeAgainWhenAnythingThatShapesItHasChanged() throws IOException {
        selecting("SELECT id, n FROM t", "keys: id").delta().land();

        assertThat(selecting("SELECT id, n + 1 AS n FROM t", "keys: id")
                        .land("c")
                        .count("sent"))
                .isEqualTo(4);
        assertThat(curated("c", "file: c.sql, after: t, keys: id", Project.step("rename-columns", "columns: {n: m}"))
                        .land("c")
                        .count("sent"))
                .isEqualTo(4);
        assertThat(project.land("c").pass()).isEqualTo(SKIPPED);
        assertThat(project.land("c", "--reconcile").count("read")).isEqualTo(4);
        Files.move(project.zone().resolve("c"), project.folder.resolve("gone"));
        assertThat(project.land("c").pass()).isEqualTo("first load");
        assertThat(project.execute("reseed", "c", "--yes").ok().out()).contains("The table was rebuilt");
        project.execute("maintain").ok();
    }

    @Test
    void waitsForAnInputThatFailedAndRecoversWithIt() {
        curated("c", TOTALS + ", keys: region").land();
        db.execute("UPDATE t SET n = 0", "ALTER TABLE t RENAME TO away");

        project.execute("run").fails(1, "It waits for t, which has failed");
        project.execute("run", "c").fails(1, "It waits for t");
        db.execute("ALTER TABLE away RENAME TO t");
        project.land();

        assertThat(project.landed("c").rows()).containsExactly("eu|0", "us|0", "za|0");
    }

    @Test
    void aFailureLeavesTheTableAndIsNotTakenForASuccess() {
        selecting("SELECT id, region::int AS r FROM t WHERE n > 50 UNION ALL SELECT 0, 0", "keys: id")
                .delta()
                .land();
        db.execute("UPDATE t SET n = 51 WHERE id = 4");

        project.execute("run").fails(1, "c.sql failed in DuckDB: Conversion Error");
        project.execute("run").fails(1, "Conversion Error");

        assertThat(project.deltaTable("c").rows()).containsExactly("0|0");
    }

    @Test
    void guardsAgainstAMassDelete() {
        db.insertRange(5, 2000, "#, 'eu', 1");
        selecting("FROM t", "keys: id").land();

        selecting("FROM t WHERE id = 1", "keys: id").execute("run").fails(1, "--allow-mass-delete");
        project.land("--allow-mass-delete");

        assertThat(project.landed("c").rows()).hasSize(1);
    }

    @Test
    void keepsHistoryAndReplacesAnInputsAuditColumns() {
        project.delta().set("defaults.auditColumns", true).set("defaults.connection", "db");
        selecting("SELECT * FROM t WHERE id = 1", "keys: id, writeMode: history")
                .land();
        db.execute("UPDATE t SET n = n + 1");

        project.land();

        assertThat(project.execute(
                                "query",
                                "--format",
                                "csv",
                                "SELECT n, _is_current, _source_table FROM c ORDER BY _valid_from")
                        .out()
                        .lines()
                        .skip(1))
                .containsExactly("10,false,c", "11,true,c");
    }

    @Test
    void landsEveryTypeOfDuckDbExactly() {
        selecting("""
                SELECT true AS a, 1::TINYINT AS b, 4294967295::UINTEGER AS c, 18446744073709551615::UBIGINT AS d, sum(n) AS e,
                  1.5::FLOAT AS f, 'nan'::DOUBLE AS g, -1.25::DECIMAL(4,2) AS h, 12345678901234567890123456789012.345678::DECIMAL(38,6) AS i,
                  'é' AS "j k", '\\x00\\xFF'::BLOB AS l, DATE '0001-01-01' AS m, TIMESTAMPTZ '2026-01-01 01:00:00.000001+01' AS n,
                  [1, 2] AS o, {'x': 1} AS p, TIME '01:02:03' AS q, INTERVAL 1 DAY AS r, NULL::VARCHAR AS s FROM t""", "").delta().land();

        assertThat(project.deltaTable("c").columns())
                .extracting(column -> column.replaceFirst(".* ", ""))
                .containsExactly(
                        "boolean",
                        "integer",
                        "long",
                        "decimal(20,0)",
                        "long",
                        "float",
                        "double",
                        "decimal(4,2)",
                        "decimal(38,6)",
                        "string",
                        "binary",
                        "date",
                        "timestamp",
                        "string",
                        "string",
                        "string",
                        "string",
                        "string");
        assertThat(project.deltaTable("c").rows())
                .containsExactly(
                        "true|1|4294967295|18446744073709551615|36|1.5|NaN|-1.25|12345678901234567890123456789012.345678|é|00ff|0001-01-01|2026-01-01T00:00:00.000001Z|[1,2]|{\"x\":1}|01:02:03|1 day|NULL");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT region AS id FROM t                           | id=eu
            SELECT nullif(id, 2) AS id FROM t                    | Key column 'id' is NULL
            SELECT n FROM t                                      | keys names column 'id'
            SELECT id, n AS x, region AS x FROM t                | two columns the name 'x'
            SELECT id, n AS x, region AS X FROM t                | two columns the name 'X'
            SELECT id FROM t; DROP VIEW t                        | must be one SELECT
            CREATE TABLE x AS FROM t                             | c.sql failed in DuckDB
            SELECT id FROM t WHERE now() > :last_success         | :last_success is for a sql-step
            SELECT id FROM other                                 | only the tables in after: t
            SELECT id, 'infinity'::DATE AS d FROM t              | Column 'd' at key id=1
            SELECT id, 9223372036854775808::HUGEINT AS h FROM t  | types: {h: "decimal(38,0)"}
            """)
    void refuses(String sql, String words) {
        project.route("other", "table: t, targetTable: other");

        selecting(sql, "keys: id").execute("run").fails(1, words);

        assertThat(project.landed("c").files()).isEmpty();
    }

    @Test
    void refusesANameThatTwoInputsHave() {
        project.route("other", "table: t, targetTable: s.t, where: id = 1");
        curated("c", "sql: 'SELECT id FROM t', after: [t, other]")
                .execute("run")
                .fails(1, "Several inputs have the name t. Write", "s.t", "dbo.t");

        curated("c", "sql: 'SELECT count(*) AS n FROM s.t, dbo.t AS u', after: [t, other]")
                .land();

        assertThat(project.landed("c").select("SELECT n FROM landed")).containsExactly("4");
    }

    @ParameterizedTest
    @ValueSource(strings = {"check", "run --dry-run"})
    void isCheckedBeforeAnythingHasLanded(String command) {
        curated("c", TOTALS + ", keys: region");
        curated("d", "sql: 'SELECT total FROM c', after: c")
                .execute(command.split(" "))
                .ok();

        curated("d", "sql: 'SELECT totl FROM c', after: c")
                .execute(command.split(" "))
                .fails(1, "totl", "Binder Error");

        assertThat(project.landed("c").names()).isEmpty();
    }

    @Test
    void aDryRunSeesAColumnThatAnInputIsAboutToGet() {
        selecting("SELECT id FROM t", "keys: id").land();
        db.execute("ALTER TABLE t ADD more int");

        assertThat(selecting("SELECT id, more FROM t", "keys: id")
                        .execute("run", "--dry-run")
                        .ok()
                        .out())
                .containsPattern("c +snapshot: 4 read");
    }

    @Test
    void refusesOptionsThatCannotWorkWhenTheRoutesLoad() {
        curated("a", "sql: 'FROM t', after: t, writeMode: merge");
        curated("b", "after: t, watermarkColumn: n");
        curated("c", "sql: 'FROM d', after: d");
        curated("d", "sql: 'FROM c', after: c");

        project.execute("run")
                .fails(
                        2,
                        "A SELECT has no primary key",
                        "either sql or file",
                        "no option 'watermarkColumn'",
                        "wait for each other: c, d, c");
    }

    /** PostgreSQL stands in for the SQL endpoint. */
    @Test
    void runsOnAConnectionOnceTheEndpointIsCurrent() throws Exception {
        try (SimulatedFabric fabric = new SimulatedFabric()) {
            project.target(fabric);
            curated("c", TOTALS).execute("run").fails(1, "t is in a mirrored database", "connection");
            fabric.mirroring.refreshEndsAs = "Failure";
            curated("c", TOTALS + ", keys: region, connection: db")
                    .execute("run")
                    .fails(1, "could not refresh t");
            fabric.mirroring.refreshEndsAs = "Success";

            project.land();

            assertThat(fabric.applied("c").rows()).containsExactlyInAnyOrder("eu|30", "us|5", "za|1");
            assertThat(project.land().passes()).containsEntry("c", SKIPPED);
            curated("c", "sql: 'SELECT totl FROM t', after: t, connection: db")
                    .execute("check")
                    .fails(1, "totl");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "mirroring"})
    void gainsAColumnOfItsInputThatHasNoValueYet(String type) {
        selecting("FROM t", "keys: id").set("target.type", type).land();
        db.execute("ALTER TABLE t ADD more int");

        project.land();

        project.execute("query", "SELECT more FROM c").ok();
    }

    @Test
    void landsNothingThatWasReadWhileAnInputWasRebuilt() {
        curated(
                        "c",
                        "sql: 'SELECT id FROM t WHERE pg_advisory_xact_lock_shared(7) IS NOT NULL', after: t, connection: db")
                .delta()
                .land("t");
        db.execute("SELECT pg_advisory_lock(7)");
        CompletableFuture<Result> reading = CompletableFuture.supplyAsync(() -> project.execute("run", "c"));
        Unchecked.await(() -> !db.select(
                        "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'advisory'")
                .isEmpty());

        project.execute("reseed", "t", "--yes").ok();
        db.execute("SELECT pg_advisory_unlock(7)");

        reading.join().fails(1, "It waits for t, which is being rebuilt");
        assertThat(project.land("c").pass()).isEqualTo("first load");
    }

    @Test
    void leavesOutTheSyntheticKeyOfAnOverwrittenInput() {
        project.table("writeMode: overwrite");

        selecting("FROM t", "").land();

        assertThat(project.landed("c").select("SELECT count(*) FROM landed")).containsExactly("4");
    }

    @Test
    void aDefaultOfAppendDoesNotPileUpResults() {
        project.set("defaults.writeMode", "append").table("keys: id");
        selecting("SELECT count(*) AS n FROM t", "").delta().land();

        db.execute("DELETE FROM t WHERE id = 1");
        project.land();

        assertThat(rows("delta", "c")).containsExactly("3");
    }

    @Test
    void aSkippedTableStillMakesItsChecks() {
        db.execute("CREATE TABLE lim (id int PRIMARY KEY, n int)", "INSERT INTO lim VALUES (1, 9)");
        project.route("lim", "table: lim").land();
        selecting("SELECT count(*) AS n FROM t", "checks: [{name: small, sql: 'FROM c, lim WHERE c.n > lim.n'}]")
                .land();
        db.execute("UPDATE lim SET n = 1");
        project.land("lim");

        project.execute("run").fails(1, "The check 'small' failed");
    }

    @Test
    void anotherSaltIsNoticed() {
        project.environment.put("SALT", "sixteen-letters-or-more");
        curated("c", TOTALS + ", keys: region", Project.step("hash-columns", "columns: [total], salt: '${SALT}'"))
                .land();

        project.environment.put("SALT", "sixteen-other-letters");

        project.execute("run").fails(1, "no longer hashed as it was");
    }

    @Test
    void statusShowsThatItWaits() {
        selecting("FROM t", "").land();
        db.execute("DROP TABLE t");
        project.execute("run").fails(1);

        assertThat(project.execute("status", "c").ok().out()).contains("waiting", "It waits for t");
    }
}
