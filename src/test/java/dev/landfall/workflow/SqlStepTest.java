package dev.landfall.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.storage.LocalStorage;
import dev.landfall.support.Crashes;
import dev.landfall.support.OnPostgres;
import dev.landfall.support.Result;
import dev.landfall.support.Server;
import dev.landfall.support.TestDatabase;
import dev.landfall.support.Unchecked;
import dev.landfall.support.Webhook;
import dev.landfall.target.ClaimHolder;
import dev.landfall.target.StoredFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Clock;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The warehouse is the source's own database, which is enough to see what runs when. */
class SqlStepTest extends OnPostgres {
    @BeforeEach
    void create() {
        db.table("id int PRIMARY KEY", "1")
                .execute("CREATE TABLE log (n serial, step text, since timestamp, run text)");
        project.table("auditColumns: true");
    }

    private void step(String id, String after, String more) {
        project.write(
                        id + ".sql",
                        "INSERT INTO log (step, since, run) VALUES ('" + id + "', :last_success, :run_id);\n" + more)
                .task("sql-step", id, "connection: db, file: " + id + ".sql, after: " + after);
    }

    private List<String> ran() {
        return db.select("SELECT step FROM log ORDER BY n");
    }

    @Test
    void runsInOrderAndOnlyAfterAChange() {
        step("a", "b", "");
        step("b", "t", "SELECT pg_sleep(0.2)");
        JsonNode first = project.land().json();
        project.land();
        assertThat(ran()).containsExactly("b", "a");

        db.insert("2");
        project.land();
        assertThat(db.select("SELECT since, run FROM log WHERE n = 1"))
                .containsExactly("1900-01-01 00:00:00|" + first.get("runId").asText());
        assertThat(project.landed()
                        .select("SELECT id FROM landed WHERE _ingested_at_utc > '"
                                + since("a").get(1) + "Z'"))
                .containsExactly("2");

        step("a", "b", "-- changed");
        project.land();
        project.execute("reseed", "t", "--yes").ok();
        project.land("b");
        project.execute("reseed", "a", "--yes").ok();
        assertThat(ran()).containsExactly("b", "a", "b", "a", "a", "b", "a");
        assertThat(db.select("SELECT since FROM log WHERE n = 7")).containsExactly("1900-01-01 00:00:00");
    }

    @Test
    void runsIndependentStepsSideBySide() {
        // Each waits until the other has begun. A sequence is seen across transactions.
        db.execute("CREATE SEQUENCE begun");
        String meet = "SET LOCAL statement_timeout = '30s'; SELECT nextval('begun');"
                + " DO $$ BEGIN WHILE (SELECT last_value FROM begun) < 2 LOOP PERFORM pg_sleep(0.01); END LOOP; END $$";
        step("a", "t", meet);
        step("b", "t", meet);
        project.land();
        assertThat(ran()).containsExactlyInAnyOrder("a", "b");
    }

    @Test
    void aFailureUndoesItsStepAndHoldsBackOnlyItsDependants() {
        step("first", "t", "\nSELECT * FROM absent");
        step("second", "first", "");
        step("third", "second", "");
        step("beside", "t", "");
        try (Webhook teams = new Webhook()) {
            project.set("teams.webhook-url", teams.url())
                    .execute("run")
                    .fails(
                            1,
                            "first.sql, line 3 failed on connection 'db'",
                            "It waits for first, which has failed",
                            "It waits for second");
            assertThat(teams.text(0)).contains("first failed").doesNotContain("second");
            assertThat(ran()).containsExactly("beside");
            project.execute("run", "second").fails(1, "It waits for first");
            assertThat(project.execute("status").fails(1).out()).containsPattern("second +second.sql +waiting");

            db.execute("CREATE TABLE absent ()");
            project.land();
            assertThat(teams.text(1)).contains("first recovered");
        }
        assertThat(ran()).containsExactly("beside", "first", "second", "third");
    }

    @Test
    void catchesUpAfterACrashBetweenLandingAndStep() throws IOException {
        step("a", "t", "");
        project.land();
        db.insert("2");
        project.land("t");
        Crashes.undoLastReveal(project.landed());
        project.execute("run", "a").fails(1, "t, which has not landed in full");

        assertThat(project.land().passes()).containsEntry("a", "ran a.sql");
        assertThat(project.landed()
                        .select("SELECT id FROM landed WHERE _ingested_at_utc > '"
                                + db.select("SELECT max(since) FROM log").get(0) + "Z'"))
                .containsExactly("2");
    }

    @Test
    void givesADependantNoLaterTimeThanItsInputHasComeTo() {
        project.route("other", "table: t, targetTable: other");
        step("a", "t", "");
        step("b", "[a, other]", "");
        project.land();
        db.insert("2");
        project.land("t", "other");
        project.land("b");
        project.land();
        assertThat(since("b").subList(1, 3)).containsOnly(since("a").get(1));
    }

    private List<String> since(String step) {
        return db.select("SELECT since FROM log WHERE step = '" + step + "' ORDER BY n");
    }

    @Test
    void startsFromNothingWhereOldRowsMayBeUnseen() {
        project.route("other", "table: t, targetTable: other");
        step("a", "t", "");
        step("b", "a", "");
        project.land();
        step("a", "[t, other]", "");
        project.land();
        try (TestDatabase elsewhere = Server.POSTGRESQL.newDatabase()) {
            elsewhere.execute("CREATE TABLE log (step text, since timestamp, run text)");
            project.connection("new", elsewhere)
                    .task("sql-step", "b", "connection: new, file: b.sql, after: a")
                    .land();
            assertThat(elsewhere.select("SELECT since FROM log")).containsExactly("1900-01-01 00:00:00");
        }
        assertThat(db.select("SELECT since FROM log")).hasSize(4).containsOnly("1900-01-01 00:00:00");
    }

    @Test
    void missesNoRowThatAnotherRunIsLandingMeanwhile() {
        db.execute("CREATE VIEW slow AS SELECT id, pg_advisory_xact_lock_shared(7)::text AS waited FROM t");
        project.route("slow", "table: slow, keys: id, auditColumns: true");
        step("a", "[t, slow]", "");
        project.land();
        db.insert("2").execute("SELECT pg_advisory_lock(7)");

        CompletableFuture<Result> landing = CompletableFuture.supplyAsync(() -> project.land("slow"));
        Unchecked.await(() -> !db.select("SELECT 1 FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")
                .isEmpty());
        project.land("t", "a");
        db.execute("SELECT pg_advisory_unlock(7)");
        landing.join();
        project.land();
        assertThat(project.landed("slow")
                        .select("SELECT id FROM landed WHERE _ingested_at_utc > '"
                                + since("a").get(2) + "Z'"))
                .containsExactly("2");
    }

    @Test
    void refusesCyclesAndUnknownNamesAtLoad() {
        step("a", "[c, tt]", "");
        step("b", "a", "");
        step("c", "b", "");
        project.task("sql-step", "d", "file: nowhere.sql, after: d")
                .routeOfKind("fabric-job", "e", "notebook: x, after: t");
        project.execute("run")
                .fails(
                        2,
                        "wait for each other: a, c, b, a",
                        "'tt', which is no table or step. Did you mean 't'",
                        "nowhere.sql: no such file",
                        "cannot come after itself",
                        "notebook cannot be 'x'",
                        "this target is a folder",
                        "has no rows to land");
        assertThat(project.zone()).doesNotExist();
    }

    @Test
    void theBuiltInWarehouseKeepsAllOfAStepOrNothing() throws IOException {
        project.task("sql-step", "a", "file: a.sql, after: t")
                .write("a.sql", "CREATE TABLE kept AS FROM t; SELECT nothing");
        project.execute("run").fails(1, "a.sql, line 1 failed in the built-in warehouse");
        project.write("a.sql", "CREATE TABLE dbo.kept AS FROM t").execute("run").fails(1, "would not be kept");
        project.write("a.sql", "CREATE TABLE kept AS SELECT id FROM t; CREATE VIEW seen AS SELECT id FROM dbo.t")
                .land();
        assertThat(project.execute("query", "--format", "csv", "FROM kept UNION ALL FROM seen")
                        .ok()
                        .out()
                        .lines())
                .containsExactly("id", "1", "1");
        project.execute("inspect", project.zone().toString()).ok();
        Files.delete(project.zone().resolve("_landfall_warehouse.duckdb"));
        assertThat(project.land().passes()).containsEntry("a", "ran a.sql");
        project.write("a.sql", "CREATE VIEW dbo.v AS FROM t")
                .execute("run")
                .fails(1, "dbo.v is in a schema of the mirror");
    }

    @Test
    void keepsStepsAndTheirInputsOnOneShard() {
        IntStream.range(0, 6).forEach(n -> project.route("u" + n, "table: t, targetTable: u" + n));
        step("a", "'u*'", "");
        assertThat(project.land("--shard", "0/4").passes()).containsKeys("a", "u0", "u1", "u2", "u3", "u4", "u5");
    }

    @Test
    void isHeldWhileAnotherProcessRunsIt() {
        step("a", "t", "");
        step("b", "a", "");
        project.land("t");

        try (StepClaims other = new StepClaims(
                new StoredFiles(new LocalStorage(project.zone()), ""),
                "test",
                new ClaimHolder("elsewhere", 7, 1),
                Clock.systemUTC())) {
            other.take("a");
            project.execute("run").fails(1, "a is held by process 7 on elsewhere", "It waits for a, which is held");
            project.execute("reseed", "a", "--yes").fails(1, "FAILED");
            assertThat(ran()).isEmpty();
        }

        project.land();
        assertThat(ran()).containsExactly("a", "b");
        assertThat(project.everythingStored()).doesNotContain("_landfall_claim_");
    }
}
