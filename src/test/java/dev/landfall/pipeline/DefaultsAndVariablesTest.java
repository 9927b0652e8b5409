package dev.landfall.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DefaultsAndVariablesTest extends OnPostgres {
    @BeforeEach
    void create() {
        db.table("id int PRIMARY KEY, region text, n int", "1, 'eu', 1", "2, 'Côte d''Ivoire', 2");
    }

    private void settings(String yaml) throws IOException {
        project.write("application.yaml", Files.readString(project.folder.resolve("application.yaml")) + yaml);
    }

    @Test
    void eachRouteTakesTheDefaultsThatFitIt() throws IOException {
        project.set("connections.in.url", "./in").write("in/a.csv", "id,n\n1,2");
        settings("""
                  defaults:
                    connection: db
                    auditColumns: true
                    overlap: 5m
                    reconcileEvery: 1d
                    deletionVectors: true
                    settle: 0
                    keys: [id]
                    types: {n: string}
                """);
        project.write(
                        "sources/t.yaml",
                        "- route: {id: t, from: {uri: 'kamelet:jdbc-table', parameters: {table: t}, steps: [{to: 'direct:land'}]}}")
                .route("own", "table: t, targetTable: own, auditColumns: false, writeMode: append, watermarkColumn: id")
                .routeOfKind("file-drop", "files", "connection: in")
                .write("a.sql", "CREATE TABLE made AS FROM t")
                .task("sql-step", "a", "file: a.sql, after: t")
                .land();

        assertThat(project.landed().columns()).containsKey("_pipeline_run_id").containsEntry("n", "VARCHAR");
        assertThat(project.landed("own").columns()).containsOnlyKeys("id", "region", "n");
        assertThat(project.landed("files").columns()).containsKeys("_source_file", "__rowMarker__");
        assertThat(db.select("SELECT to_regclass('made')"))
                .as("a step stays off the source")
                .containsExactly("NULL");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "auditColums; true; Did you mean 'landfall.defaults.auditColumns'?",
                "schedule; often; schedule cannot be 'often'",
                "target; gold; application.yaml has no target 'gold'",
                "writeMode; history; writeMode: history needs a target of type delta",
                "targetTable; x; There is no setting"
            })
    void aBadDefaultIsRefusedAtItsOwnLine(String option, String value, String message) {
        project.set("defaults." + option, value).table("").execute("run").fails(2, "application.yaml:7: ", message);
    }

    @Test
    void aVariableReachesRoutesDefaultsAndSqlFilesAndAProfileChangesIt() throws IOException {
        settings("""
                  variables: {region: "${REGION:eu}", layer: raw}
                  defaults: {where: "region = '${region}'"}
                "%ci":
                  landfall.variables.layer: test
                """);
        db.execute("CREATE TABLE seen (region text)");
        project.table("targetTable: '${layer}_t'", "log: 'of ${routeId} into ${layer}'")
                .write("a.sql", "INSERT INTO seen VALUES ('${region}')")
                .task("sql-step", "a", "connection: db, file: a.sql, after: t");
        assertThat(project.land().err()).doesNotContain("stays as it is");
        project.environment.put("REGION", "Côte d'Ivoire");
        project.land("--profile", "ci");

        assertThat(project.landed("raw_t").rows()).containsExactly("1|eu|1");
        assertThat(project.landed("test_t").rows()).containsExactly("2|Côte d'Ivoire|2");
        assertThat(db.select("SELECT * FROM seen")).containsExactly("eu", "Côte d'Ivoire");
        project.table("where: 'region = ${region}'")
                .write("a.sql", "SELECT ${region}")
                .execute("run")
                .fails(2, "t.yaml:5: The value of ${region} is more than one", "a.sql: The value of ${region}");
    }

    @Test
    void aNameThatIsNotDeclaredStaysTextWithAWarning() {
        project.environment.put("REGION", "eu");
        project.set("variables.region", "eu").table("where: \"region <> '${REGION}'\"");

        assertThat(project.land().err())
                .contains("t.yaml:5: ${REGION} stays as it is written", "Did you mean ${region}?");
        assertThat(project.rows()).hasSize(2);
    }
}
