package dev.landfall.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Project;
import dev.landfall.support.Result;
import dev.landfall.support.Server;
import dev.landfall.support.TestDatabase;
import dev.landfall.util.Names;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class WildcardTest extends OnPostgres {
    @BeforeEach
    void create() {
        db.execute("""
                CREATE SCHEMA sales; CREATE SCHEMA hr;
                CREATE TABLE sales.orders (id int PRIMARY KEY, modified timestamp); INSERT INTO sales.orders VALUES (1, NULL);
                CREATE TABLE sales.codes (code text NOT NULL UNIQUE); INSERT INTO sales.codes VALUES ('a');
                CREATE TABLE sales.log (line text); INSERT INTO sales.log VALUES ('same'), ('same');
                CREATE TABLE sales.tmp_load (id int PRIMARY KEY);
                CREATE TABLE hr.orders (id int PRIMARY KEY); INSERT INTO hr.orders VALUES (7)""");
        project.delta();
    }

    private Project erp(String parameters) {
        return project.route("erp", parameters);
    }

    @Test
    void landsWhatMatchesAndWhatAppears() {
        erp("tables: ['SALES.*'], exclude: ['*.tmp_*'], targetSchema: erp");
        assertThat(project.land().passes()).containsOnlyKeys("erp", "erp.orders", "erp.codes", "erp.log");

        db.execute("CREATE TABLE sales.late (id int PRIMARY KEY); INSERT INTO sales.late VALUES (5)");

        assertThat(project.land().passes())
                .containsEntry("erp.late", "first load")
                .containsEntry("erp.codes", "snapshot")
                .containsEntry("erp.log", "overwrite");
        assertThat(project.deltaTable("erp/late").rows()).containsExactly("5");
        assertThat(project.deltaTable("erp/log").rows()).containsExactly("same", "same");
        assertThat(project.land("erp.late").passes()).containsOnlyKeys("erp", "erp.late");
        assertThat(project.execute("compare").ok().out()).contains("4 tables, 1 table list: 5 ok");
        project.execute("run", "erp.lat").fails(2, "Did you mean 'erp.late'");
    }

    @Test
    void reportsAVanishedTableUntilItIsBackOrExcluded() {
        erp("tables: ['sales.*']").land();
        db.execute("ALTER TABLE sales.codes SET SCHEMA hr");

        for (String command : List.of("run", "run", "status", "check")) {
            assertThat(project.execute(command).ok().out()).contains("sales.codes is gone from the source");
        }
        assertThat(project.deltaTable("sales/codes").rows()).containsExactly("a");
        assertThat(erp("tables: ['sales.*'], exclude: codes")
                        .execute("run")
                        .ok()
                        .out())
                .doesNotContain("gone");
    }

    @Test
    void anEntryOrARouteOfItsOwnWinsAndSoDoesALaterPattern() {
        erp("tables: ['sales.*']").land("erp.orders");
        project.route("own", "table: sales.codes, keys: code")
                .route("some", "table: sales.log, writeMode: overwrite, where: false, targetTable: mine");
        erp(
                "tables: ['sales.*', {table: 'sales.l?g', writeMode: append}, {table: sales.orders, where: id = 1}, {table: sales.tmp_load, enabled: false}]");

        Result result = project.land();

        assertThat(result.passes()).containsOnlyKeys("own", "some", "erp", "erp.orders", "erp.log");
        assertThat(result.out()).doesNotContain("gone");
        db.execute("DELETE FROM sales.log");
        project.land();
        assertThat(project.deltaTable("sales/log").rows()).hasSize(2);
    }

    @Test
    void aTableThatCannotLandFailsAlone() {
        db.execute("CREATE TABLE sales.\"a#b\" (id int PRIMARY KEY)");

        erp("tables: ['sales.*', 'hr.*'], targetSchema: erp")
                .execute("run")
                .fails(
                        1,
                        "erp.sales.a#b",
                        "cannot land under its own name",
                        "erp.hr.orders",
                        "would land where another table of its name does",
                        "4 ok, 3 failed");

        assertThat(project.zone().resolve("erp/orders")).doesNotExist();
    }

    @Test
    void matchingNothingIsNoGreenRun() {
        erp("tables: ['sale.*']").execute("run").fails(1, "No table matches sale.*");
        assertThat(erp("tables: ['sale.*', 'hr.*']").execute("run").ok().out()).contains("No table matches sale.*");
        erp("tables: ['hr.*', hr.orders]").land();
        erp("table: hr.orders, exclude: x").execute("run").fails(2, "exclude is for tables with a wildcard");
    }

    @Test
    void landsEachRowOfInheritedTablesOnce() {
        db.execute("""
                CREATE TABLE hr.wide (more int, PRIMARY KEY (id)) INHERITS (hr.orders); INSERT INTO hr.wide VALUES (8, 1);
                CREATE TABLE sales.apart (more int) INHERITS (hr.orders); INSERT INTO sales.apart VALUES (9, 1)""");

        erp("tables: ['hr.*'], where: id > 7").land();

        assertThat(project.deltaTable("hr/orders").rows()).containsExactly("9");
        assertThat(project.deltaTable("hr/wide").rows()).containsExactly("8|1");
    }

    @Test
    void aStepFollowsTheTablesOfAWildcard() {
        erp("tables: ['sales.*']")
                .write("a.sql", "CREATE OR REPLACE TABLE seen AS FROM sales.log")
                .task("sql-step", "a", "file: a.sql, after: erp.log");

        assertThat(project.land().passes()).containsEntry("a", "ran a.sql");
        project.task("sql-step", "a", "file: a.sql, after: erp.lg")
                .execute("run")
                .fails(1, "Did you mean 'erp.log'");
    }

    @ParameterizedTest
    @EnumSource(names = {"MARIADB", "H2"})
    void worksWhereSchemasAreOthers(Server server) {
        try (TestDatabase other =
                server.newDatabase().table("id int PRIMARY KEY", "1").execute("CREATE TABLE tmp_x (id int)")) {
            project.connection("db", other)
                    .write(
                            "sources/all.yaml",
                            project.execute("discover", "db", "--short", "--exclude", "tmp_*")
                                    .ok()
                                    .out());

            assertThat(project.land().passes().keySet())
                    .extracting(Names::fold)
                    .containsExactlyInAnyOrder("db", "db.t");
        }
    }

    @Test
    void discoverFiltersAndPrintsAShortFormThatLands() {
        assertThat(project.execute(
                                "discover",
                                "db",
                                "--json",
                                "--include",
                                "*.orders",
                                "--include",
                                "log",
                                "--exclude",
                                "hr.*")
                        .ok()
                        .json()
                        .findValuesAsText("name"))
                .containsExactly("sales.log", "sales.orders");

        String routes = project.execute("discover", "db", "--short", "--exclude", "*.tmp_*")
                .ok()
                .out();

        assertThat(routes)
                .contains("- \"hr.*\"", "- table: sales.orders", "watermarkColumn: modified")
                .doesNotContain("codes");
        assertThat(project.write("sources/all.yaml", routes).land().passes())
                .containsOnlyKeys("db", "db.sales.orders", "db.hr.orders", "db.sales.codes", "db.sales.log");
        assertThat(project.execute("discover", "db", "--new", "--json")
                        .ok()
                        .json()
                        .findValuesAsText("name"))
                .containsExactly("sales.tmp_load");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DROP TABLE sales.codes; CREATE TABLE hr.codes AS SELECT 'b' AS code",
                "ALTER TABLE sales.codes RENAME TO \"CODES\""
            })
    void noOtherTableTakesThePlaceOfOneThatHasVanished(String change) {
        erp("tables: ['sales.*', 'hr.c*'], targetSchema: erp")
                .write(
                        "sources/c.yaml",
                        "- route: {id: c, from: {uri: 'kamelet:curated-table', parameters: {sql: FROM codes, after: erp.sales.codes}, steps: [{to: 'direct:land'}]}}")
                .land();
        db.execute(change);

        project.execute("run", "--reconcile")
                .fails(
                        1,
                        "It would replace the rows of sales.codes, which has vanished",
                        "overwrite: 1 read",
                        "5 ok, 1 failed");

        assertThat(project.deltaTable("erp/codes").rows()).containsExactly("a");
    }

    @Test
    void aQueryDoesNotChooseBetweenTablesThatDifferInCase() {
        erp("table: hr.orders, targetTable: o").land();
        erp("table: hr.orders, targetTable: O").land();

        project.execute("query", "FROM o").fails(1, "differ only in case");
    }

    @Test
    void aTableCannotTakeThePlaceOfAnothersRejects() {
        db.execute("CREATE TABLE sales.orders_rejects (id int PRIMARY KEY)");

        erp("tables: ['sales.*'], onBadRow: quarantine").execute("run").fails(1, "the rejects table of 'erp.orders'");

        assertThat(project.deltaTable("sales/orders").rows()).hasSize(1);
    }
}
