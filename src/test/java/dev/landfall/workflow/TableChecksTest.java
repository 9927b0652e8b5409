package dev.landfall.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.data.Watermark;
import dev.landfall.support.OnPostgres;
import dev.landfall.support.Webhook;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TableChecksTest extends OnPostgres {

    @AutoClose
    private final Webhook teams = new Webhook();

    @BeforeEach
    void createTable() {
        db.table(
                "id int PRIMARY KEY, v text, at timestamptz",
                "1, 'a', now() - interval '3 hours'",
                "2, 'b', now() - interval '2 hours'");
        project.set("teams.webhook-url", teams.url());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '`', textBlock = """
            mirroring § merge   § {notNull: [id, v]}                        § UPDATE t SET v = NULL          § 'notNull id, v' failed: 2 rows with a NULL.
            delta     § history § {unique: v}                               § UPDATE t SET v = 'a'           § 'unique v' failed: 1 repeated value.
            delta     § merge   § {minRows: 2}                              § DELETE FROM t WHERE id = 1     § 'minRows 2' failed: 1 row.
            mirroring § merge   § {name: known, sql: "FROM t WHERE v > 'b'"} § UPDATE t SET v = 'z'          § 'known' failed: 2 offending rows, such as id=
            """)
    void aFailedCheckAlertsAndHoldsBackWhatFollowsUntilItPasses(
            String type, String mode, String check, String damage, String message) {
        project.set("target.type", type)
                .table("writeMode: %s, checks: [%s]".formatted(mode, check))
                .write("a.sql", "SELECT 1")
                .task("sql-step", "a", "file: a.sql, after: t");
        assertThat(project.execute("run").ok().out()).contains("passed ");
        db.execute("CREATE TABLE before AS TABLE t", damage);

        project.execute("run").fails(1, message, "waiting a");
        project.execute("run").fails(1, message, "0 sent");
        project.execute("run", "a").fails(1, "It waits for t");
        project.execute("status").fails(1, message);

        assertThat(teams.text(0)).contains(message);
        db.execute("TRUNCATE t", "INSERT INTO t TABLE before");
        project.land();
        assertThat(project.execute("status", "--json").ok().json().findValuesAsText("passed"))
                .startsWith("true");
    }

    @Test
    void aCheckThatCannotBeMadeFailsAndOneThatIsMistypedIsRefused() {
        project.table("checks: [{notNull: w}]")
                .execute("run")
                .fails(1, "'notNull w' failed: it cannot be made", "not found");
        project.table("checks: [{notNull: v, unique: v}]").execute("run").fails(2, "t.yaml:5", "Each check has one of");
        project.table("checks: [{notNul: v}]").execute("run").fails(2, "Did you mean 'notNull'?");
        project.table("checks: [{name: compare, sql: FROM t}]").execute("run").fails(2, "no other kind of check");
        project.table("freshness: 1h").execute("run").fails(2, "freshness needs a watermarkColumn");
    }

    @Test
    void aCheckIsMadeAgainAfterRowsHaveLandedWithoutIt() {
        project.table("checks: [{notNull: v}]").land();
        db.execute("UPDATE t SET v = NULL");
        project.table("").land();

        project.table("checks: [{notNull: v}]").execute("run").fails(1, "2 rows with a NULL");
    }

    @Test
    void aCuratedTableHasChecksToo() {
        project.table("")
                .write(
                        "sources/c.yaml",
                        "- route: {id: c, from: {uri: 'kamelet:curated-table', parameters: {sql: 'SELECT v FROM t', after: t, checks: [{minRows: 3}]}, steps: [{to: 'direct:land'}]}}");

        project.execute("run").fails(1, "'minRows 3' failed: 2 rows");
        project.execute("run").fails(1, "'minRows 3' failed");
        db.insert("3, 'c', now()");
        project.land();
    }

    @Test
    void oldDataFailsATableThatLands() {
        project.table("watermarkColumn: at, freshness: 1h")
                .execute("run")
                .fails(1, "'freshness' failed: the newest data is from", "2 h ago");
        assertThat(project.rows()).hasSize(2);

        db.insert("3, 'c', now()");
        project.land();
    }

    @Test
    void aDateIsFreshUntilItsDayHasEnded() {
        Optional<Watermark> newest = Optional.of(Watermark.parse(Watermark.Kind.DATE, "2026-01-01"));

        assertThat(Stream.of("2026-01-02T01:00:00Z", "2026-01-02T01:00:01Z"))
                .map(now -> TableChecker.freshness(newest, Duration.ofHours(1), Instant.parse(now))
                        .passed())
                .containsExactly(true, false);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mirroring", "delta"})
    void aScheduledComparisonFailsEachRunUntilTheTableIsRepaired(String type) {
        project.set("target.type", type).table("watermarkColumn: at, compareEvery: 1d");
        assertThat(project.execute("run").ok().out()).contains("passed compare");
        db.execute("UPDATE t SET v = 'unseen' WHERE id = 1");
        assertThat(project.execute("run").ok().out()).doesNotContain("compare");

        project.table("watermarkColumn: at, compareEvery: 1ms")
                .execute("run")
                .fails(1, "0 missing, 0 extra, 1 different", "landfall compare t --repair");
        project.execute("run").fails(1, "1 different");

        assertThat(teams.cards).hasSize(1);
        project.execute("compare", "--repair").ok();
        project.land();
    }

    @Test
    void aChangeOfSchemaIsAnnouncedRefusedOrIgnored() {
        project.table("onSchemaChange: fail, auditColumns: true").land();
        project.land();
        db.execute("ALTER TABLE t ADD w int DEFAULT 1, ADD odd point", "UPDATE t SET v = 'new'");

        project.execute("run").fails(1, "'w' is new, 'odd' is new", "onSchemaChange: add");
        assertThat(project.table("onSchemaChange: ignore, auditColumns: true")
                        .execute("run")
                        .ok()
                        .out())
                .contains("2 sent", "ignore asks: w, odd.");
        assertThat(project.landed().columns()).doesNotContainKey("w");

        db.execute("ALTER TABLE t DROP odd, DROP v");
        project.table("onSchemaChange: fail, auditColumns: true").execute("run").fails(1, "'v' is gone");
        teams.cards.clear();
        project.table("auditColumns: true").land();
        project.land();
        assertThat(teams.cards).hasSize(1);
        assertThat(teams.text(0)).contains("The schema has changed: column 'w' is new, column 'v' is gone");
        db.execute("ALTER TABLE t ADD v text DEFAULT 'back'");
        project.table("onSchemaChange: ignore, auditColumns: true").land();
        assertThat(project.rows()).allMatch(row -> row.contains("back"));
    }

    @Test
    void theDeleteGuardTakesTheRoutesOwnLimitAtAnySize() {
        db.insertRange(3, 20, "#, 'v', now()");
        project.table("maxDeletePercent: 10%").land();
        db.execute("DELETE FROM t WHERE id <= 3");

        project.execute("run").fails(1, "3 of the table's 20 rows, which is over 10%");
        assertThat(project.table("maxDeletePercent: 15").land().count("deleted"))
                .isEqualTo(3);
    }

    @Test
    void checkTriesTheRightsToWriteBackAndToAudit() {
        String user = "reader" + Long.toHexString(System.nanoTime());
        db.execute(
                "CREATE TABLE control (source_name text, destination_table_name text, load_type text, enabled int, last_pipeline_runtime timestamp)",
                "INSERT INTO control VALUES ('t', 'one', 'full', 1)",
                "CREATE USER " + user,
                "GRANT SELECT ON t, control TO " + user);
        project.set("connections.db.username", user)
                .set("audit.connection", "db")
                .routeOfKind("control-table", "c", "table: control");

        project.execute("check").fails(1, "FAILED  write-back of c", "FAILED  audit trail", "permission denied");

        db.execute("GRANT UPDATE ON control TO " + user, "GRANT CREATE ON SCHEMA public TO " + user);
        project.execute("check").ok();
        assertThat(db.select("SELECT to_regclass('landfall_runs'), last_pipeline_runtime FROM control"))
                .containsExactly("NULL|NULL");
    }

    @Test
    void rejectedRowsDoNotMakeATableFresh() {
        db.execute("UPDATE t SET v = '1'");
        project.table("watermarkColumn: at, types: {v: int}, onBadRow: quarantine, freshness: 1h")
                .execute("run")
                .fails(1, "'freshness' failed");

        db.insert("3, 'bad', now()");
        project.execute("run").fails(1, "'freshness' failed", "1 rejected");
        db.execute("DELETE FROM t WHERE id = 3");
        project.execute("run").fails(1, "'freshness' failed");

        db.insert("4, '4', now()");
        project.land();
    }

    @Test
    void aWindowOfThePastDoesNotClearAFailure() {
        db.execute("UPDATE t SET v = '1', at = '2020-01-01Z'");
        project.table("watermarkColumn: at, types: {v: int}")
                .write("a.sql", "SELECT 1")
                .task("sql-step", "a", "file: a.sql, after: t")
                .land();
        db.insert("3, 'bad', now()");
        project.execute("run").fails(1);

        project.execute("reread", "t", "--from", "2019-01-01", "--to", "2021-01-01")
                .ok();

        project.execute("status").fails(1, "not a valid int");
        project.execute("run", "a").fails(1, "It waits for t");
    }

    @Test
    void statusShowsATableThatIsPastItsStaleAfter() {
        project.table("staleAfter: 1h").land();
        project.execute("status").ok();

        project.table("staleAfter: 0s").execute("status").fails(1, "stale", "No run has succeeded since");
    }
}
