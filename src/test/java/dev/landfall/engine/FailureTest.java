package dev.landfall.engine;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Relay;
import dev.landfall.support.Result;
import dev.landfall.support.TestDatabase;
import dev.landfall.support.Webhook;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What users see when the source, the target or Teams lets them down. */
class FailureTest extends OnPostgres {
    @AutoClose
    private final Webhook teams = new Webhook();

    @AutoClose
    private final Relay relay = new Relay(db);

    @BeforeEach
    void createTable() {
        db.table("id int PRIMARY KEY, v numeric, changed date", "1, 1, '2025-01-01'");
        project.set("teams.webhook-url", teams.url()).set("connections.db.url", relay.url());
    }

    @Test
    void failureIsPostedOnceAndStillFailsTheRun() {
        project.table("watermarkColumn: changed")
                .route("good", "table: t, targetTable: good, types: {v: string}")
                .land();
        db.insert("2, 'NaN', '2025-01-02'");
        Result result = project.execute("run", "--json").fails(1, "at key id=2");

        assertThat(project.landed("good").rows()).hasSize(2);
        assertThat(teams.requests).containsExactly("POST /workflows/1/invoke?" + Webhook.QUERY + " application/json");
        assertThat(teams.cards.get(0).at("/attachments/0/content/type").asText())
                .isEqualTo("AdaptiveCard");
        assertThat(teams.text(0))
                .contains(
                        "t failed",
                        "at key id=2",
                        "from 2024-12-31 to 2025-01-02",
                        result.json().get("runId").asText());
        assertThat(project.execute("status").fails(1).out()).contains("t: Column 'v' at key id=2");
    }

    @Test
    void errorTextStaysPlainInTheCard() {
        project.route("t", "table: '[click](http://example/) **now** {{DATE(2025)}}', targetTable: t")
                .execute("run")
                .fails(1);
        assertThat(teams.cards.get(0).findValuesAsText("type"))
                .contains("TextRun")
                .doesNotContain("TextBlock", "FactSet");
        assertThat(teams.text(0)).contains("[click](http://example/) **now**").doesNotContain("{{DATE");
    }

    @Test
    void brokenWebhookNeverHidesTheCause() {
        project.route("t", "table: missing");
        teams.answer(401);
        assertThat(project.execute("run")
                        .fails(1, "no table or view 'missing'", "Teams was not told: the webhook answered 401")
                        .all())
                .doesNotContain("SIGNATURE");
        teams.close();
        assertThat(project.execute("run", "--verbose").all())
                .contains("no table or view 'missing'", "could not be reached", "\tat ")
                .doesNotContain("SIGNATURE");
    }

    @Test
    void throttledCardIsSentAgain() {
        teams.answer(429, 503);
        assertThat(project.route("t", "table: missing").execute("run").fails(1).all())
                .doesNotContain("Teams was not told");
        assertThat(teams.cards).hasSize(3);
    }

    @Test
    void repeatedRunsPostTheFailureAndTheRecoveryOnce() {
        project.route(
                "t",
                IntStream.range(0, 14).mapToObj(number -> "gone" + number).collect(joining(", ", "tables: [", "]")));
        teams.answer(400);
        for (int run = 0; run < 3; run++) {
            project.execute("run").fails(1, "14 failed");
        }
        assertThat(teams.cards).as("one refused, one taken").hasSize(2);
        assertThat(teams.text(1)).contains("14 tables failed", "gone0", "gone9");
        IntStream.range(0, 14).forEach(number -> db.execute("CREATE TABLE gone" + number + " (id int PRIMARY KEY)"));
        project.land();
        project.land();
        assertThat(teams.cards).hasSize(3);
        assertThat(teams.text(2)).contains("14 tables recovered");
    }

    @Test
    void checkAndDryRunPostOnlyTheTestCard() {
        project.route("t", "table: missing").execute("run", "--dry-run").fails(1);
        project.execute("check", "--test-alert").fails(1, "FAILED  table t", "ok      teams");
        assertThat(teams.cards).hasSize(1);
        assertThat(teams.text(0)).contains("This is a test");
    }

    @Test
    void cutConnectionIsRetriedFromTheLastCommit() {
        db.execute("INSERT INTO t SELECT n, n FROM generate_series(2, 20000) n");
        project.set("target.max-rows-per-file", 2000)
                .set("connections.db.retries", 1)
                .table("appendOnly: true, splitColumn: id, parallelism: 1");
        relay.cutAfter(300_000);
        Result result = project.land();
        assertThat(result.err()).contains("Trying t again");
        assertThat(result.pass()).isEqualTo("resumed first load");
        assertThat(project.landed().select("SELECT count(*), count(DISTINCT id) FROM landed"))
                .containsExactly("20000|20000");
        assertThat(teams.cards).isEmpty();
    }

    @Test
    void databaseThatIsDownIsRetriedThenReported() {
        relay.close();
        Result result = project.set("connections.db.retries", 2)
                .table("")
                .execute("run")
                .fails(1, "Cannot connect to 'db'", "landfall.connections.db.url");
        assertThat(result.err().lines().filter(line -> line.startsWith("Trying t again")))
                .hasSize(2);
        assertThat(teams.cards).hasSize(1);
    }

    @Test
    void rejectedPasswordIsTriedOnceAndShownNowhere() {
        db.execute("DROP ROLE IF EXISTS guarded", "CREATE ROLE guarded SUPERUSER LOGIN PASSWORD 'right-password'");
        project.set("connections.db.url", relay.url() + "?sslmode=disable")
                .set("connections.db.username", "guarded")
                .set("connections.db.password-file", "password")
                .set("connections.db.retries", 3)
                .write("password", "wrong-password\n")
                .table("")
                .route("u", "table: t, targetTable: u");
        Result result = project.execute("run", "--verbose");
        assertThat(result.out()).contains("was refused a login", "2 failed");
        assertThat(relay.connections).hasValue(1);

        project.write("password", "right-password\n").land();
        assertThat(result.all() + teams.cards + project.everythingStored())
                .doesNotContain("wrong-password", "right-password", "SIGNATURE");
    }

    @Test
    void passwordInAUrlIsMasked() {
        project.set("connections.db.url", "jdbc:postgresql://127.0.0.1:notaport/x?password=hu;nter2-in-url")
                .table("");
        Result result = project.execute("run", "--verbose");
        assertThat(result.out()).contains("URL ***");
        assertThat(result.all() + teams.cards + project.everythingStored()).doesNotContain("nter2");
    }

    @Test
    void lockedTableTimesOutWithoutBlockingOthers() {
        db.execute("CREATE TABLE free AS SELECT 1 AS id");
        project.set("connections.db.timeout", "1s")
                .set("connections.db.max-concurrent", 1)
                .table("")
                .route("u", "table: free, keys: id");
        try (TestDatabase locker = db.begin()) {
            locker.execute("LOCK TABLE t");
            project.execute("run").fails(1, "timed out (1 s)", "1 ok, 1 failed");
        }
    }

    @Test
    void tablesRunSideBySideWithinMaxConcurrent() {
        project.set("connections.db.max-concurrent", 3);
        IntStream.range(0, 7)
                .forEach(number -> project.route(
                        "r" + number, "table: t, targetTable: t" + number + ", where: 'pg_sleep(0.1) IS NOT NULL'"));
        project.land();
        assertThat(relay.mostAtOnce).hasValueBetween(2, 3);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "table: tt; Did you mean 't'?",
                "table: t, watermarkColumn: chnged; Did you mean 'changed'?",
                "table: t, keys: [nope]; keys names column 'nope'",
                "table: t, where: 'id >'; refused the query: syntax error",
                "table: t, keys: 'id, v'; in brackets: [id, v]",
                "table: keyless; no primary key"
            })
    void sourceMistakeIsNamedAndWritesNothing(String parameters, String message) {
        db.execute("CREATE TABLE keyless (id int)");
        project.route("t", parameters).execute("check").fails(1, message);
        assertThat(project.execute("run").fails(1, message).out().lines()).hasSize(2);
        assertThat(project.zone().toFile().list()).allMatch(name -> name.matches("_landfall_(status|runs)_test.*"));
    }
}
