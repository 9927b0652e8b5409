package dev.landfall.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Project;
import dev.landfall.support.fabric.Jobs;
import dev.landfall.support.fabric.SimulatedFabric;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class JobControlTableTest extends OnPostgres {
    @BeforeEach
    void create() {
        db.table("id int PRIMARY KEY", "1").execute("""
                CREATE TABLE log (n serial, step text);
                CREATE TABLE jobs (notebook_name text, nb_id text, notebook_level numeric(3,1), dependent_notebook text,
                  dependent_table_name text, enabled int DEFAULT 1, last_pipeline_runtime timestamp)""");
        project.table("targetTable: raw.t");
        jobs("");
    }

    private Project jobs(String options) {
        return project.task("job-control-table", "j", "connection: db, table: jobs, warehouse: db, " + options);
    }

    /** {@code rest} begins with its level. */
    private void row(String name, String rest) {
        project.write("sql/" + name + ".sql", "INSERT INTO log (step) VALUES ('" + name + "')");
        db.execute("INSERT INTO jobs VALUES ('%1$s', 'sql/%1$s.sql', %2$s)".formatted(name, rest));
    }

    private List<String> ran() {
        List<String> steps = db.select("SELECT step FROM log ORDER BY n");
        db.execute("TRUNCATE log");
        return steps;
    }

    @Test
    void runsLevelsInOrderAfterTheirTableAndWritesBack() {
        row("z first", "1, NULL, 'RAW.T'");
        row("c", "10");
        row("b", "2");
        row("a", "2, 'B'");
        row("off", "5, 'nothing', 'nowhere', 0");
        project.write("sql/b.sql", "SELECT pg_sleep(0.2); INSERT INTO log (step) VALUES ('b')");

        project.land();

        assertThat(ran()).containsExactly("z first", "b", "a", "c");
        assertThat(db.select("SELECT notebook_name FROM jobs WHERE last_pipeline_runtime IS NULL"))
                .containsExactly("off");
        project.land();
        assertThat(ran()).isEmpty();
        db.insert("2");
        project.land();
        assertThat(ran()).hasSize(4);
        assertThat(project.execute("status").ok().out())
                .containsPattern("j.a +a.sql +ok")
                .containsPattern("j.off .* disabled");
    }

    @Test
    void aRowWithoutInputsRunsEachTime() {
        project.write("a.sql", "INSERT INTO log (step) VALUES ('a')");
        db.execute("INSERT INTO jobs VALUES ('a.sql', NULL, 1)");

        project.land();
        project.land("j.a.sql");

        assertThat(ran()).containsExactly("a", "a");
    }

    @Test
    void aFailureHoldsBackTheLevelsAboveItAndIsNotWrittenBack() {
        row("good", "1");
        row("bad", "1");
        row("next", "2");
        row("last", "3");
        project.write("sql/bad.sql", "SELECT 1/0");

        project.execute("run").fails(1, "division by zero", "It waits for j.bad", "It waits for j.next");

        assertThat(ran()).containsExactly("good");
        assertThat(db.select("SELECT notebook_name FROM jobs WHERE last_pipeline_runtime IS NOT NULL"))
                .containsExactly("good");
    }

    @Test
    void aBadRowFailsAloneWithinItsLevel() {
        row("good", "1");
        row("a", "1, 'nobody'");
        row("b", "1, NULL, 'nowhere'");
        row("twice", "1");
        row("twice", "1");
        row("x", "1, 'y'");
        row("y", "2");
        row("above", "3");
        db.execute(
                "INSERT INTO jobs VALUES ('out', '../secret.sql', 1), ('empty', NULL, 1), ('nb', '%s', 1), ('lost', 'lost.sql', 1)"
                        .formatted(Jobs.NOTEBOOK));

        project.execute("run")
                .fails(
                        1,
                        "'nobody', which is no other row",
                        "'nowhere', which no route lands",
                        "also that of another row",
                        "wait for each other: j.x, j.y, j.x",
                        "must be in the config folder",
                        "nb_id is empty",
                        "needs a target in Fabric",
                        "lost.sql: no such file",
                        "It waits for j.y");

        assertThat(ran()).containsExactly("good");
    }

    @Test
    void aRowWhoseLevelIsUnknownHoldsBackAll() {
        row("good", "1");
        row("unsure", "NULL");

        project.execute("run").fails(1, "notebook_level is empty", "It waits for j.unsure");

        assertThat(ran()).isEmpty();
    }

    @Test
    void followsATableOfAControlTableAndWaitsWhileThatCannotBeRead() {
        project.routeOfKind("control-table", "c", "table: control, writeBack: false");
        row("a", "1, NULL, 'one'");
        project.execute("run").fails(1, "It waits for c, which has not been read");

        db.execute(
                "CREATE TABLE control AS SELECT 't' AS source_name, 's.one' AS destination_table_name, 'full' AS load_type, 1 AS enabled");

        project.execute("run", "j.a").fails(1, "It waits for c.s.one");
        project.land();
        assertThat(ran()).containsExactly("a");
    }

    @Test
    void aWriteBackThatIsTriedAgainDoesNotRepeatTheStep() {
        row("a", "1");
        db.execute("""
                CREATE SEQUENCE tries;
                CREATE PROCEDURE done(name text, at timestamp) LANGUAGE plpgsql AS
                $$ BEGIN IF nextval('tries') = 1 THEN RAISE SQLSTATE '40001'; END IF; INSERT INTO log (step) VALUES ('done ' || name); END $$""");

        jobs("procedure: done").set("connections.db.retries", 1).land();

        assertThat(ran()).containsExactly("a", "done a");
    }

    @Test
    void startsNotebooksUnderOtherColumnNames() throws Exception {
        db.execute(
                "ALTER TABLE jobs RENAME nb_id TO item",
                "INSERT INTO jobs VALUES ('refine', '%s', 1, NULL, 't')".formatted(Jobs.NOTEBOOK));
        try (SimulatedFabric fabric = new SimulatedFabric()) {
            jobs("columns: {nb_id: item}, jobParameters: {a: b}").target(fabric);
            assertThat(project.execute("check").ok().out()).contains("step j.refine: runs 'Refine' after t");

            project.land();

            assertThat(fabric.jobs.started)
                    .singleElement()
                    .asString()
                    .startsWith("RunNotebook")
                    .contains("\"value\":\"b\"");
        }
    }

    @Test
    void anUndeclaredVariableInARowsFileIsPointedOut() {
        row("a", "1");
        project.write("sql/a.sql", "SELECT '${nope}'");

        assertThat(project.execute("run").ok().out()).contains("${nope}");
    }
}
