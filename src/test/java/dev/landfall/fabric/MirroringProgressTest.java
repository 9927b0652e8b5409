package dev.landfall.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import dev.landfall.support.Landed;
import dev.landfall.support.OnFabric;
import dev.landfall.support.Server;
import dev.landfall.support.TestDatabase;
import dev.landfall.support.Webhook;
import dev.landfall.support.fabric.Answer;
import dev.landfall.util.Secret;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A file in the landing zone is not yet a row in Fabric. */
class MirroringProgressTest extends OnFabric {
    @AutoClose
    private final Webhook teams = new Webhook();

    @BeforeEach
    void alert() {
        project.set("teams.webhook-url", teams.url());
    }

    private List<Path> waiting() {
        return new Landed(fabric.zone.resolve("t")).files();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void statusShowsEveryPageOfFabricsTables(boolean withUri) {
        fabric.mirroring.givesContinuationUri = withUri;
        IntStream.range(0, 4)
                .forEach(number -> project.route(
                        "r" + number, "table: t, where: id <= " + number + ", targetTable: s.t" + number));
        project.land("--wait");
        assertThat(project.execute("status", "--json").ok().json().findValuesAsText("processedRows"))
                .containsExactly("0", "1", "2", "3", "100");
        fabric.mirroring.errors.put("t", "SchemaMergeFailure");
        assertThat(project.execute("status")
                        .fails(
                                1,
                                "in fabric",
                                "t: Fabric reports the table as Replicating (InputValidationError: SchemaMergeFailure)")
                        .out()
                        .lines())
                .filteredOn(line -> line.contains(" failed "))
                .hasSize(1);
    }

    @Test
    void tableInErrorFailsAlertsAndGetsNoMoreFilesUntilReseeded() {
        project.route("u", "table: t, targetTable: u").land();
        fabric.mirroring.errors.put("t", "SchemaMergeFailure");
        List<Path> before = waiting();
        db.insert("101, 'x'");
        project.execute("run").fails(1, "SchemaMergeFailure", "landfall reseed t --yes", "1 ok, 1 failed");
        assertThat(waiting()).isEqualTo(before);
        assertThat(teams.text(0)).contains("SchemaMergeFailure");

        project.execute("reseed", "t", "--yes").ok();
        assertFabricHasTheTable();
    }

    @Test
    void errorThatIsGoneBeforeTheLimitStopsNothing() {
        project.set("target.status-fail-after", 3).land();
        fabric.mirroring.errors.put("t", "A passing fault");
        fabric.at(3, "getTablesMirroringStatus", (request, service) -> {
            fabric.mirroring.errors.clear();
            return service.get();
        });
        db.insert("101, 'x'");
        project.land();
        assertFabricHasTheTable();
    }

    @Test
    void errorDuringALongLoadStopsIt() {
        fabric.at(3, "rename", (request, service) -> {
            fabric.mirroring.errors.put("t", "SchemaMergeFailure");
            return service.get();
        });
        project.set("target.status-poll", "1ms")
                .table("parallelism: 1")
                .execute("run")
                .fails(1, "SchemaMergeFailure");
        assertThat(waiting()).hasSizeBetween(1, 3);
    }

    @Test
    void pausedDatabaseGetsNoFilesAndLosesNoTable() {
        project.land();
        fabric.mirroring.status = "Paused";
        db.insert("101, 'x'");
        project.execute("run").fails(1, "Mirroring is paused");
        project.execute("reseed", "t", "--yes").fails(1, "Nothing was dropped", "paused");
        assertThat(waiting()).hasSize(1);
        assertThat(teams.cards).hasSize(1);
    }

    @Test
    void filesThatAreNotPickedUpStopTheTable() {
        fabric.mirroring.consumes = false;
        project.land();
        project.set("target.pickup-timeout", "1s")
                .execute("run", "--wait")
                .fails(1, "has not picked up the table's files");
        db.insert("101, 'x'");
        project.execute("run").fails(1, "has not picked up");
        assertThat(waiting()).hasSize(5);

        fabric.mirroring.consumes = true;
        fabric.applied("t");
        project.land();
        assertFabricHasTheTable();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void waitReturnsOnlyOnceFabricHasTheRowsEvenIfItsCountIsOff(boolean answersAtFirst) {
        project.land();
        fabric.mirroring.countsOffBy = 500;
        fabric.mirroring.consumes = false;
        db.insert("101, 'x'");
        AtomicInteger pollsWithAFileWaiting = new AtomicInteger();
        fabric.meddler = (request, service) -> {
            if (request.operation().equals("getMirroringStatus")
                    && !answersAtFirst
                    && waiting().size() == 1
                    && pollsWithAFileWaiting.get() == 0) {
                return Answer.error(403, "NotNow");
            }
            if (request.operation().equals("getMirroringStatus")
                    && waiting().size() > 1
                    && pollsWithAFileWaiting.incrementAndGet() == 5) {
                fabric.mirroring.consumes = true;
            }
            return service.get();
        };

        assertThat(project.execute("run", "--wait").ok().out()).contains("; in Fabric after ");
        assertThat(pollsWithAFileWaiting).hasValue(5);
    }

    @Test
    void shortfallFailsEveryWaitAndStatusAndStopsNoFiles() {
        project.land();
        fabric.mirroring.countsOffBy = -30;
        project.set("target.pickup-timeout", "1s");
        project.execute("run", "--wait").fails(1, "processed 70 of the 100 rows sent", "landfall reseed t --yes");
        assertThat(project.land().err()).contains("Table t: Fabric has processed 70 of the 100 rows sent");
        project.execute("status").fails(1, "processed 70 of the 100 rows sent");
        db.insert("101, 'x'");
        project.execute("run", "--wait").fails(1, "processed 71 of the 101 rows sent");

        assertThat(project.set("target.require-row-count", false).land("--wait").err())
                .doesNotContain("rows sent");
        project.execute("status").ok();
    }

    @Test
    void reportThatIsOlderThanTheFolderRaisesNoAlarm() {
        project.set("target.status-poll", "60s").land();
        fabric.at(1, "getTablesMirroringStatus", (request, service) -> {
            fabric.mirroring.countsOffBy = -20;
            Answer stale = service.get();
            fabric.mirroring.countsOffBy = 0;
            return stale;
        });
        long before = fabric.count("getTablesMirroringStatus");
        assertThat(project.land().err()).doesNotContain("rows sent");
        assertThat(fabric.count("getTablesMirroringStatus")).isEqualTo(before + 2);
    }

    @Test
    void apiThatCannotBeAskedWarnsAndFailsOnlyAWait() {
        fabric.meddler = (request, service) ->
                request.path().startsWith("/v1/") ? Answer.error(403, "InsufficientPrivileges") : service.get();
        assertThat(project.land().err())
                .contains("Fabric's status is unknown", "Service principals can call Fabric public APIs");
        project.execute("run", "--wait").fails(1, "InsufficientPrivileges");
        fabric.operations.clear();
        assertThat(project.set("target.status-poll", 0).land().err()).doesNotContain("unknown");
        assertThat(fabric.count("getMirroringStatus")).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"delete", "getTablesMirroringStatus"})
    void reseedThatIsInterruptedCanBeRunAgain(String failing) {
        project.set("target.retries", 0).land();
        AtomicBoolean dropping = new AtomicBoolean();
        fabric.meddler = (request, service) -> {
            dropping.compareAndSet(false, request.header("If-Match") != null);
            return dropping.get() && request.operation().equals(failing) ? Answer.CUT : service.get();
        };
        project.execute("reseed", "t", "--yes").fails(1, "No answer");
        fabric.meddler = (request, service) -> service.get();
        if (failing.equals("delete")) {
            project.execute("run").fails(1, "A reseed of t was interrupted");
        }
        db.execute("ALTER TABLE t ALTER v TYPE int USING 1");
        project.execute(failing.equals("delete") ? new String[] {"reseed", "t", "--yes"} : new String[] {"run"})
                .ok();
        assertFabricHasTheTable();
    }

    @Test
    void eachNewEpochReseedsOnce() {
        project.table("reseedEpoch: 1").land();
        assertThat(project.land().pass()).isEqualTo("snapshot");
        db.execute("ALTER TABLE t ALTER v TYPE int USING 1");
        assertThat(project.table("reseedEpoch: 2").land("--dry-run").out()).contains("A reseed is due");
        assertThat(project.land().out()).contains("first load", "dropped and rebuilt");
        assertThat(project.land().pass()).isEqualTo("snapshot");
        assertThat(project.table("reseedEpoch: 1").land().pass())
                .as("after a rollback")
                .isEqualTo("snapshot");
        assertFabricHasTheTable();
    }

    @Test
    void compareAndQueryUseTheSqlEndpoint() {
        try (TestDatabase endpoint = Server.POSTGRESQL.newDatabase()) {
            project.connection("endpoint", endpoint).land();
            project.execute("query", "SELECT 1").fails(1, "names no SQL endpoint", "landfall.target.sql-endpoint");
            endpoint.execute("CREATE SCHEMA dbo", "SET search_path = dbo")
                    .table("v varchar(8000), id bigint")
                    .insert(fabric.applied("t").rows().stream()
                            .map(row -> row.replaceFirst("(.*)\\|(.*)", "'$2', $1"))
                            .toArray(String[]::new));
            // A shortfall must not block the command that tells whether it is real.
            fabric.mirroring.countsOffBy = -1;
            project.set("target.sql-endpoint", "endpoint").execute("compare").ok();
            endpoint.execute("UPDATE t SET v = 'wrong' WHERE id = 7");
            project.execute("compare").fails(1, "different: id=7 in v");
            assertThat(project.execute("query", "SELECT id, v = 'wrong' AS bad FROM dbo.t WHERE id = 7", "--json")
                            .ok()
                            .out())
                    .contains("{\"id\": 7, \"bad\": true}");
            project.execute("compare", "--repair").ok();
            assertThat(fabric.applied("t").file(6)).containsExactly("7|v7|4");
        }
    }

    @Test
    void appendOnlyTableIsNotRepairedFromAnEndpointThatIsBehind() {
        try (TestDatabase endpoint = Server.POSTGRESQL.newDatabase()) {
            endpoint.execute("CREATE SCHEMA dbo", "SET search_path = dbo")
                    .table("id int, v text")
                    .insertRange(1, 80, "#, 'v#'");
            project.connection("endpoint", endpoint)
                    .set("target.sql-endpoint", "endpoint")
                    .table("appendOnly: true")
                    .land();
            project.execute("compare", "--repair").fails(1, "may only be behind");
            assertFabricHasTheTable();
        }
    }

    @Test
    void compareExplainsASchemaThatFabricDidNotKeep() {
        fabric.mirroring.defaultSchema = null;
        project.set("target.sql-endpoint", "db").table("targetTable: s.t").land();
        project.execute("compare").fails(1, "has no defaultSchema");
    }

    @Test
    void sqlEndpointsAddressSurvivesAnyName() throws SQLException {
        String url = SqlEndpoint.of(
                        new FabricItem("MirroredDatabase", "a};user=b", "dbo", null, "x.example"), Secret.of("a-token"))
                .url();
        assertThat(new SQLServerDriver().getPropertyInfo(url, new Properties()))
                .anyMatch(property -> property.name.equals("databaseName") && property.value.equals("a};user=b"));
    }

    @Test
    void inspectReadsOneLakeAndSendsNoTokenElsewhere() {
        project.land();
        assertThat(project.execute("inspect", fabric.zoneUrl()).ok().out())
                .contains("1 table, 5 files: 0 faults, 0 notes");
        project.execute("inspect", fabric.zoneUrl().replace("127.0.0.1", "localhost"))
                .fails(2, "signs in as the config's target does");
    }
}
