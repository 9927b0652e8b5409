package dev.landfall.target.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.DeltaReader;
import dev.landfall.support.Landed;
import dev.landfall.support.OnPostgres;
import dev.landfall.support.fabric.Answer;
import dev.landfall.support.fabric.SimulatedFabric;
import java.util.Set;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OneLakeTest extends OnPostgres {
    @AutoClose
    private final SimulatedFabric fabric = new SimulatedFabric();

    private final DeltaReader table = new DeltaReader(fabric.lakehouseTables.resolve("t"));

    @BeforeEach
    void aim() {
        db.table("id int PRIMARY KEY, v text").insertRange(1, 30, "#, 'v#'");
        project.target(fabric).set("target.url", fabric.tablesUrl()).table("");
    }

    @Test
    void landsMergesAndQueriesWithOnlyTablesAmongTheTables() {
        db.insertRange(31, 9000, "#, md5('#')");
        project.table("archive: '" + fabric.origin() + "/" + SimulatedFabric.WORKSPACE + "/" + SimulatedFabric.LAKEHOUSE
                + "/Files/kept'");
        assertThat(project.execute("check").ok().out()).contains("'Bronze' is a Lakehouse without schemas");
        project.land("--wait");
        db.execute("UPDATE t SET v = 'new' WHERE id = 2", "DELETE FROM t WHERE id = 3");

        project.land();

        assertThat(Set.copyOf(table.rows())).isEqualTo(Set.copyOf(db.select("SELECT * FROM t")));
        assertThat(new Landed(fabric.lakehouseTables).names()).containsExactly("t");
        assertThat(new Landed(fabric.lakehouseFiles.resolve("_landfall")).names())
                .contains("_landfall_status_test.json")
                .allMatch(name -> name.matches("_landfall_(status|runs)_test.*"));
        assertThat(fabric.lakehouseFiles.resolve("kept/test/t/_archived.json")).exists();
        assertThat(project.execute("query", "SELECT v FROM t WHERE id = 2", "--as-of", "0")
                        .ok()
                        .out())
                .contains("v2");
        assertThat(project.execute("query", "SHOW TABLES").ok().out().lines()).contains("t");
        assertThat(project.execute("status").ok().out()).contains("version").doesNotContain("in fabric");
        project.execute("compare").ok();
        assertThat(project.execute("inspect", fabric.tablesUrl()).ok().out()).contains("1 table, 2 files: 0 faults");
    }

    @Test
    void checkKnowsWhetherTheLakehouseHasSchemas() {
        fabric.lakehouses.defaultSchema = "dbo";
        project.execute("check").fails(1, "Set default-schema: dbo");

        project.set("target.default-schema", "dbo").land();
        assertThat(project.execute("maintain", "--v-order").ok().out()).contains("applied V-Order");

        assertThat(new DeltaReader(fabric.lakehouseTables.resolve("dbo/t")).rows())
                .hasSize(30);
        assertThat(fabric.jobs.started)
                .singleElement()
                .asString()
                .contains(
                        "TableMaintenance",
                        "\"tableName\":\"t\"",
                        "\"schemaName\":\"dbo\"",
                        "\"optimizeSettings\":{\"vOrder\":true}");
        fabric.lakehouses.defaultSchema = null;
        project.execute("check").fails(1, "a Lakehouse without schemas, and dbo.t has one");
    }

    /** The first rename makes the claim, and the second the commit. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCommitWhoseAnswerIsLostCountsOnce(boolean otherHabits) {
        fabric.lake.otherHabits = otherHabits;
        fabric.at(2, "rename", (request, service) -> {
            assertThat(request.path()).endsWith("0.json");
            service.get();
            return Answer.CUT;
        });

        project.table("writeMode: append").land();

        assertThat(table.version()).isZero();
        assertThat(table.rows()).hasSize(30);
    }

    @Test
    void aStepRefreshesTheLakehousesSqlEndpointFirst() {
        project.write("step.sql", "CREATE TABLE done (n int)")
                .task("sql-step", "step", "connection: db, file: step.sql, after: t")
                .land();

        assertThat(fabric.lakehouses.refreshes).hasValue(1);
    }
}
