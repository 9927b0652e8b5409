package dev.landfall.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Server;
import dev.landfall.support.TestDatabase;
import dev.landfall.support.Webhook;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ControlTableTest extends OnPostgres {
    @BeforeEach
    void create() {
        db.table("id int PRIMARY KEY, at timestamptz", "1, now() - interval '30 days'", "2, now() - interval '1 day'")
                .execute("""
                        CREATE TABLE control (source_schema text, source_name text, destination_table_name text, load_type char(12),
                        incremental_field text, prune_days numeric(5,1), enabled boolean, last_pipeline_runtime timestamp, key_columns text)""");
        control("table: control");
    }

    private void control(String options) {
        project.routeOfKind("control-table", "c", options);
    }

    private void row(String source, String destination, String rest) {
        db.execute("INSERT INTO control VALUES ('public', '%s', '%s', %s)"
                .formatted(source.replace("'", "''"), destination, rest));
    }

    private void full(String source, String destination) {
        row(source, destination, "'Full', NULL, NULL, true");
    }

    private List<String> writtenBack() {
        return db.select("SELECT destination_table_name FROM control WHERE last_pipeline_runtime"
                + " AT TIME ZONE 'UTC' BETWEEN now() - interval '5 minutes' AND now() ORDER BY 1");
    }

    @Test
    void landsEnabledRowsAndOnesThatAreAddedLater() {
        full("t", "s.one");
        row("t", "s.off", "'full', NULL, NULL, false");
        row("gone", "", "'nonsense', NULL, NULL, false");
        assertThat(project.land().passes()).containsOnlyKeys("c", "c.s.one");
        assertThat(writtenBack()).containsExactly("s.one");

        row("t", "s.recent", "'incremental', 'AT', 7, true");
        assertThat(project.land("c.s.recent").passes()).containsOnlyKeys("c", "c.s.recent");

        assertThat(project.landed("s.schema/one").rows()).hasSize(2);
        assertThat(project.landed("s.schema/recent").select("SELECT id FROM landed"))
                .containsExactly("2");
        assertThat(project.landed("s.schema/off").names()).isEmpty();
        assertThat(project.execute("status").ok().out()).containsPattern("c.s.off +s.off +disabled");
        project.execute("run", "c.s.onee").fails(2, "Did you mean 'c.s.one'");
    }

    @Test
    void takesEveryCellForANameAndNeverForSql() {
        db.execute(
                "CREATE TABLE \"a'b\"\"; DROP TABLE t; --\" (\"k;\"\"\" int)",
                "INSERT INTO \"a'b\"\"; DROP TABLE t; --\" VALUES (7)");
        row("a'b\"; DROP TABLE t; --", "odd;name", "'incremental', 'k;\"', NULL, true, NULL, 'k;\"'");
        project.land();
        assertThat(project.landed("odd;name").rows()).containsExactly("7");
        assertThat(writtenBack()).containsExactly("odd;name");
        assertThat(db.select("SELECT count(*) FROM t")).containsExactly("2");
    }

    @Test
    void aBadRowFailsAlone() {
        project.table("");
        full("t", "good");
        full("missing", "a");
        full("t", "b");
        row("t", "b", "'delta', NULL, NULL, true");
        row("t", "c", "'incremental', NULL, NULL, true");
        full("t", "../d");
        row("t", "e", "'full', NULL, NULL, NULL");
        full("t", "twice");
        full("t", "dbo.TWICE");
        full("t", "t");
        try (Webhook teams = new Webhook()) {
            project.set("teams.webhook-url", teams.url())
                    .execute("run")
                    .fails(
                            1,
                            "no table or view 'public.missing'",
                            "load_type cannot be 'delta'",
                            "incremental_field is empty",
                            "destination_table_name cannot be '../d'",
                            "enabled is empty",
                            "also that of another row",
                            "also that of 't'",
                            "3 ok, 8 failed");
            assertThat(teams.text(0)).contains("8 tables failed");
        }
        assertThat(writtenBack()).containsExactly("good");
        assertThat(project.rows()).hasSize(2);
        project.execute("status").fails(1, "c.b: Its row");
        project.execute("check").fails(1, "FAILED  table c.b", "ok      table c.good");
    }

    @Test
    void aControlTableThatCannotBeReadFailsTheRunAndNothingElse() {
        project.table("");
        project.execute("run").fails(1, "has no rows", "1 ok, 1 failed");
        full("t", "one");
        db.execute("ALTER TABLE control RENAME enabled TO is_active");
        project.execute("run", "c.one").fails(1, "no column 'enabled'");
        control("table: control, columns: {enabled: is_active}");
        project.land("c.one");
    }

    @Test
    void aFailedWriteBackLosesNothingAndIsTriedAgain() {
        row("t", "one", "'incremental', 'at', NULL, true");
        db.execute("ALTER TABLE control ADD CONSTRAINT frozen CHECK (last_pipeline_runtime IS NULL)");
        try (Webhook teams = new Webhook()) {
            project.set("teams.webhook-url", teams.url())
                    .execute("run")
                    .fails(1, "Writing back last_pipeline_runtime failed", "2 sent");
            assertThat(teams.text(0)).contains("c.one failed", "frozen");
            db.execute("ALTER TABLE control DROP CONSTRAINT frozen");
            assertThat(project.execute("run").ok().out()).contains("0 sent");
        }
        assertThat(writtenBack()).containsExactly("one");
        assertThat(project.landed("one").files()).hasSize(1);
    }

    @Test
    void startsFromTheRowsValueOnlyIfToldToAndOnlyOnce() throws IOException {
        String weekAgo = "'incremental', 'at', NULL, true, now() - interval '7 days'";
        row("t", "whole", weekAgo);
        project.land();
        db.execute("CREATE TABLE u (LIKE t INCLUDING ALL)", "INSERT INTO u TABLE t");
        row("u", "adopted", weekAgo);
        control("table: control, adoptWatermarks: true");
        assertThat(project.execute("run").ok().out()).contains("Rows from before the control table's");
        assertThat(project.landed("whole").rows()).hasSize(2);
        assertThat(project.landed("adopted").rows()).hasSize(1);

        // As after a reseed that was killed between its drop and its load.
        Files.move(project.landed("adopted").folder(), project.folder.resolve("dropped"));
        project.land();
        assertThat(project.landed("adopted").rows()).hasSize(2);

        db.execute("UPDATE control SET destination_table_name = 'renamed' WHERE source_name = 'u'");
        project.land();
        assertThat(project.landed("renamed").rows()).hasSize(2);
    }

    @Test
    void readsAQueryOnOneConnectionAndLandsFromAnother() {
        try (TestDatabase source = Server.MARIADB.newDatabase().table("id int PRIMARY KEY", "5")) {
            db.execute(
                    "CREATE TABLE calls (name text, at timestamp)",
                    "CREATE PROCEDURE Landed(name text, at timestamp) LANGUAGE sql AS 'INSERT INTO calls VALUES (name, at)'");
            project.connection("maria", source);
            control(
                    "source: maria, procedure: Landed, query: \"SELECT 't' AS source_name, 't' AS destination_table_name, 'full' AS load_type, 1 AS enabled\"");
            project.land();
        }
        assertThat(project.rows()).containsExactly("5");
        assertThat(db.select("SELECT name FROM calls")).containsExactly("t");
    }

    @Test
    void aRowSetsAFilterTypesAndAModeOnlyInColumnsThatTheRouteNames() {
        db.execute("ALTER TABLE control ADD \"where\" text, ADD types text, ADD mode text");
        String rest = "'full', NULL, NULL, true, NULL, NULL, ";
        row("t", "one", rest + "'id = ${n}', '{id: \"decimal(12,2)\", at: string}', 'History'");
        project.delta().set("variables.n", 2).land();
        assertThat(project.deltaTable("one").rows()).hasSize(2);

        db.execute("UPDATE control SET destination_table_name = 'two'");
        row("t", "three", rest + "NULL, 'id: decimal(12, 2)'");
        row("t", "typo", rest + "'id = ${m}'");
        row("t", "bad", rest + "NULL, 'id long'");
        row("t", "worse", "'append', NULL, NULL, true, NULL, NULL, NULL, NULL, 'merge'");
        control("table: control, columns: {where: where, types: types, write_mode: mode}");

        project.execute("run")
                .fails(
                        1,
                        "types cannot be 'id long'",
                        "mode cannot be 'merge': it does not go with the load type append",
                        "does not declare",
                        "3 ok, 3 failed");
        assertThat(project.deltaTable("two").rows())
                .singleElement()
                .asString()
                .startsWith("2.00|")
                .endsWith("|true");
        assertThat(project.deltaTable("two").columns()).startsWith("id decimal(12,2)", "at string");
        assertThat(project.deltaTable("three").columns()).startsWith("id decimal(12,2)");
    }

    @Test
    void itsAuditRowHasTheIdOfTheRun() {
        full("t", "one");

        String run =
                project.set("audit.connection", "db").land().json().get("runId").asText();

        assertThat(db.select("SELECT table_id, run_id FROM landfall_runs"))
                .containsExactlyInAnyOrder("c|" + run, "c.one|" + run);
    }

    @Test
    void itsTablesTakeTheDefaultSafeguardsAndSchema() {
        project.set("defaults.maxDeletePercent", 10)
                .set("defaults.freshness", "7d")
                .set("defaults.targetSchema", "raw");
        full("t", "one");
        project.land();
        assertThat(project.landed("raw.schema/one").rows()).hasSize(2);

        db.execute("DELETE FROM t WHERE id = 1", "UPDATE t SET at = at - interval '9 days'");
        row("t", "s.recent", "'incremental', 'at', NULL, true");

        project.execute("run").fails(1, "allow-mass-delete", "'freshness' failed");
    }
}
