package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Served;
import dev.landfall.support.Unchecked;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Control tables, curated tables and steps under {@code serve}. */
class ServeStepsIT extends OnPostgres {
    @BeforeEach
    void createTable() {
        db.table("id int PRIMARY KEY, v text", "1, 'a'");
    }

    @Test
    void followsAControlTableAndRunsStepsAfterItsRows() {
        db.execute(
                "CREATE TABLE control (source_name text, destination_table_name text, load_type text, enabled int, last_pipeline_runtime timestamp)",
                "INSERT INTO control VALUES ('t', 'one', 'full', 1)");
        project.set("audit.connection", "db")
                .routeOfKind("control-table", "c", "table: control, schedule: 2s")
                .write("a.sql", "CREATE OR REPLACE TABLE seen AS FROM one")
                .task("sql-step", "a", "file: a.sql, after: c");
        try (Served service = new Served(project)) {
            service.awaitState("a", "ok");
            db.execute("INSERT INTO control VALUES ('t', 'two', 'ful', 1)");
            service.awaitState("c.two", "failing");
            service.awaitState("a", "waiting");
            assertThat(service.get("/q/health/group/tables").body()).contains("c.two", "load_type");
            assertThat(service.get("/").body()).contains("c.one", "c.two", "a.sql");
            assertThat(service.get("/tables/a").body()).contains("It waits for c.two");

            db.execute("UPDATE control SET load_type = 'full'").insert("2, 'b'");
            service.awaitState("c.two", "ok");
            Unchecked.await(() ->
                    project.execute("query", "FROM seen WHERE id = 2").out().contains("b"));
            db.execute("UPDATE control SET enabled = 0 WHERE destination_table_name = 'two'");
            Unchecked.await(() -> service.table("c.two").isMissingNode());

            service.awaitState("(audit)", "ok");
            db.execute("ALTER TABLE landfall_runs ADD CONSTRAINT shut CHECK (false) NOT VALID");
            Unchecked.await(() -> service.get("/q/health/group/tables").body().contains("(audit)"));
            db.execute("ALTER TABLE landfall_runs DROP CONSTRAINT shut");
            service.stop();
        }
        assertThat(db.select("SELECT table_id FROM landfall_watermarks")).containsExactlyInAnyOrder("c.one", "c.two");
    }

    @Test
    void landsATableThatAppearsAndThenCuratesItAndRunsJobsInOrder() {
        db.execute("""
                CREATE SCHEMA s; CREATE TABLE s.one AS SELECT 1 AS id; CREATE TABLE log (n serial, step text);
                CREATE TABLE jobs (notebook_name text, notebook_level int, dependent_table_name text, enabled int, last_pipeline_runtime timestamp);
                INSERT INTO jobs VALUES ('b.sql', 2, 'total', 1), ('a.sql', 1, 'total', 1)""");
        project.delta()
                .route("w", "tables: ['s.*'], schedule: 2s")
                .write(
                        "sources/total.yaml",
                        "- route: {id: total, from: {uri: 'kamelet:curated-table', parameters: {sql: 'SELECT sum(id) AS n FROM one', after: w.one}, steps: [{to: 'direct:land'}]}}")
                .write("a.sql", "SELECT pg_sleep(0.5); INSERT INTO log (step) VALUES ('a')")
                .write("b.sql", "INSERT INTO log (step) VALUES ('b')")
                .task("job-control-table", "j", "connection: db, table: jobs, warehouse: db");

        try (Served service = new Served(project)) {
            service.awaitState("j.b.sql", "ok");
            db.execute("CREATE TABLE s.two AS SELECT 2 AS id", "INSERT INTO s.one VALUES (5)");
            service.awaitState("w.two", "ok");
            Unchecked.await(() -> db.select("SELECT step FROM log").size() == 4);
            db.execute("DROP TABLE s.two");
            Unchecked.await(() -> service.log().contains("s.two is gone from the source"));
            project.route(
                    "w",
                    "tables: ['s.*', {table: s.one, writeMode: overwrite, where: id > 1, allowMassDelete: true}], schedule: 2s");
            Unchecked.await(() -> db.select("SELECT step FROM log").size() == 6);
            service.stop();
        }

        assertThat(project.deltaTable("total").rows()).containsExactly("5");
        assertThat(db.select("SELECT step FROM log ORDER BY n")).containsExactly("a", "b", "a", "b", "a", "b");
    }

    @Test
    void aStepThatAServiceIsRunningIsNotRunByACommandToo() {
        db.execute("CREATE TABLE log ()", "SELECT pg_advisory_lock(7)");
        project.table("")
                .write("a.sql", "SELECT pg_advisory_xact_lock(7); INSERT INTO log DEFAULT VALUES")
                .task("sql-step", "a", "connection: db, file: a.sql, after: t");

        try (Served service = new Served(project)) {
            Unchecked.await(() -> !db.select(
                            "SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted AND database = (SELECT oid FROM pg_database WHERE datname = current_database())")
                    .isEmpty());
            assertThat(project.execute("run").ok().out())
                    .contains("a is held by process " + service.app.process().pid());
            db.execute("SELECT pg_advisory_unlock(7)");
            service.awaitState("a", "ok");
        }

        assertThat(project.land().passes().get("a")).startsWith("skipped");
        assertThat(db.select("SELECT count(*) FROM log")).containsExactly("1");
    }

    @Test
    void theLastLevelRunsThoughTheFirstIsAlwaysBusyAgain() {
        db.execute("""
                CREATE TABLE log (); CREATE TABLE jobs (notebook_name text, notebook_level int, enabled int);
                INSERT INTO jobs VALUES ('a.sql', 1, 1), ('b.sql', 2, 1), ('c.sql', 3, 1)""");
        project.write("a.sql", "SELECT pg_sleep(2.5)")
                .write("b.sql", "SELECT pg_sleep(1.2)")
                .write("c.sql", "INSERT INTO log DEFAULT VALUES")
                .task(
                        "job-control-table",
                        "j",
                        "connection: db, table: jobs, warehouse: db, writeBack: false, schedule: 1s");

        try (Served service = new Served(project)) {
            Unchecked.await(() -> db.select("SELECT 1 FROM log").size() > 1);
            assertThat(service.table("j.c.sql").path("state").asText()).isEqualTo("ok");
        }
    }
}
