package dev.landfall.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Project;
import dev.landfall.support.Server;
import dev.landfall.support.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class StepCheckTest extends OnPostgres {
    @BeforeEach
    void create() {
        db.table("id int PRIMARY KEY", "1");
        project.table("");
    }

    private Project step(String id, String sql, String parameters) {
        return project.write(id + ".sql", sql).task("sql-step", id, "file: " + id + ".sql, " + parameters);
    }

    @Test
    void theBuiltInWarehouseChecksNamesBeforeAnythingHasRun() {
        step("a", "CREATE TABLE kept AS FROM t", "after: t");
        step(
                "b",
                "CREATE TABLE IF NOT EXISTS more (id int); INSERT INTO more SELECT id FROM kept WHERE now() > :last_success",
                "after: a");
        assertThat(project.execute("check").ok().out()).containsPattern("step b: .* names are sound");

        step("b", "SELECT 1;\nSELECT idd FROM kept", "after: a")
                .execute("check")
                .fails(1, "b.sql, line 2", "idd");
        step("b", "SELEC 1", "after: a").execute("check").fails(1, "syntax error");

        assertThat(project.everythingStored()).doesNotContain("duckdb");
    }

    @Test
    void theBuiltInWarehouseIsLeftAsItWasAndNoFileIsWritten() {
        Path export = project.folder.resolve("export.csv");
        step("a", "CREATE TABLE kept AS FROM t; CREATE VIEW seen AS FROM dbo.t", "after: t")
                .land();
        step("b", "DELETE FROM kept USING seen; COPY kept TO '" + export + "'", "after: t");

        assertThat(project.execute("check").ok().out()).containsPattern("step b: .* only by a run");

        assertThat(export).doesNotExist();
        assertThat(project.execute("query", "--format", "csv", "FROM kept")
                        .out()
                        .lines())
                .containsExactly("id", "1");
        step("b", "DELETE FROM kept WHERE idd = 1", "after: t").execute("check").fails(1, "idd");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB", "H2"})
    void aDatabaseChecksWithoutRunning(Server server) {
        try (TestDatabase warehouse = server.newDatabase().table("id int, at timestamp", "1, NULL")) {
            project.connection("w", warehouse).land();
            String on = "after: t, connection: w";

            assertThat(step("a", "INSERT INTO t VALUES (2, :last_success)", on)
                            .execute("check")
                            .ok()
                            .out())
                    .contains("names are sound");
            step("a", "DELETE FROM t; CREATE TABLE made (id int); INSERT INTO made SELECT id FROM t; DROP TABLE t", on)
                    .execute("check")
                    .ok();
            step("a", "DELETE FROM t;\nDELETE FROM absent", on).execute("check").fails(1, "a.sql, line 2");
            step("a", "CREATE TABLE made (id int); DELETE FROM made;\n\nDELET FROM t", on)
                    .execute("check")
                    .fails(1, "a.sql, line 3");

            assertThat(warehouse.select("SELECT id FROM t")).containsExactly("1");
            warehouse.execute("CREATE TABLE made (id int)");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            db        | ALTER TABLE t ADD n int; INSERT INTO t VALUES (2, 3)
            db        | CREATE TEMP TABLE w (id int); INSERT INTO w VALUES (1);~GO
            warehouse | CREATE TABLE p AS PIVOT t ON id USING count(*); SELECT "1" FROM p
            """)
    void passesWhatOnlyARunCanJudge(String connection, String sql) {
        project.land();

        step("a", sql.replace('~', '\n'), "after: t, connection: " + connection)
                .execute("check")
                .ok();

        project.land();
    }
}
