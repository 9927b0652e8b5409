package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.support.OnPostgres;
import dev.landfall.support.Project;
import dev.landfall.support.Relay;
import dev.landfall.support.Served;
import dev.landfall.support.Unchecked;
import dev.landfall.support.Webhook;
import dev.landfall.support.fabric.SimulatedFabric;
import dev.landfall.util.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ServeIT extends OnPostgres {
    @AutoClose
    private final Relay relay = new Relay(db);

    @AutoClose
    private final Webhook teams = new Webhook();

    @BeforeEach
    void createTable() {
        db.table("id int PRIMARY KEY, v text", "1, 'a'");
        project.set("connections.db.url", relay.url()).set("teams.webhook-url", teams.url());
    }

    @Test
    void databaseGoesAwayAndComesBack() throws IOException {
        IntStream.range(0, 5).forEach(n -> project.route("t" + n, "table: t, targetTable: t" + n + ", schedule: 2s"));
        project.environment.put("QUARKUS_LOG_CONSOLE_JSON_ENABLED", "true");
        try (Served service = new Served(project)) {
            IntStream.range(0, 5).forEach(n -> service.awaitState("t" + n, "ok"));
            assertThat(service.get("/q/health/started").statusCode()).isEqualTo(200);
            assertThat(service.get("/q/health/group/tables").statusCode()).isEqualTo(200);

            relay.goDown();
            db.insert("2, 'b'");
            Unchecked.await(() -> teams.cards.size() == 1);
            HttpResponse<String> tables = service.get("/q/health/group/tables");
            assertThat(tables.statusCode()).isEqualTo(503);
            assertThat(tables.body()).contains("\"t3\"", "failing: Cannot connect to 'db'");
            assertThat(Stream.of("live", "ready"))
                    .allMatch(probe -> service.get("/q/health/" + probe).statusCode() == 200);
            assertThat(service.get("/q/metrics").body()).contains("landfall_failing{table=\"t3\"} 1");

            relay.heal();
            Unchecked.await(() -> service.get("/q/health/group/tables").statusCode() == 200);
            assertThat(service.get("/q/metrics").body())
                    .contains(
                            "landfall_rows_sent_total{table=\"t3\"} 2",
                            "landfall_run_duration_seconds_count{table=\"t3\"}",
                            "landfall_bytes_total",
                            "landfall_fabric_lag_seconds")
                    .containsPattern("landfall_failures_total\\{table=\"t3\"} [1-9]")
                    .containsPattern("landfall_last_success_timestamp_seconds\\{table=\"t3\"} 1");
            assertThat(service.post("/api/tables/t0/run", "any")).isEqualTo(404);
            service.stop();
            for (String line : service.log().lines().toList()) {
                JsonNode entry = Json.MAPPER.readTree(line);
                if (entry.path("level").asText().equals("ERROR")) {
                    assertThat(entry.path("mdc").fieldNames()).toIterable().containsExactlyInAnyOrder("table", "runId");
                }
            }
            assertThat(service.log()).contains("\"ERROR\"").doesNotContain("SIGNATURE");
        }
        assertThat(teams.cards).hasSize(2);
        assertThat(teams.text(0)).contains("5 tables failed");
        assertThat(teams.text(1)).contains("5 tables recovered");
        assertThat(project.landed("t3").rows()).containsExactly("1|a", "2|b");
    }

    /** The source is stalled, which is the hard case: the table never gets to its next batch. */
    @Test
    void sigtermMidLoadReleasesTheClaimAndTheNextRunGoesOn() {
        db.execute("INSERT INTO t SELECT n, md5(n::text) FROM generate_series(2, 50000) n");
        project.set("target.max-rows-per-file", 5000).route("t", "table: t, parallelism: 1");
        relay.stallAfter(1_200_000);
        try (Served service = new Served(project)) {
            Unchecked.await(relay::isStalled);
            Unchecked.await(() -> !project.landed().files().isEmpty());
            assertThat(service.stop().status()).isEqualTo(143);
        }
        assertThat(project.everythingStored()).contains("\"claim\" : null").doesNotContain("\"holder\"");
        assertThat(teams.cards).isEmpty();
        relay.heal();
        assertThat(project.land().pass()).isEqualTo("resumed first load");
        assertThat(project.landed().select("SELECT count(*), count(DISTINCT id) FROM landed"))
                .containsExactly("50000|50000");
    }

    @Test
    void fabricsTroubleShowsBetweenRuns() throws Exception {
        try (SimulatedFabric fabric = new SimulatedFabric();
                Served service = new Served(project.target(fabric).table("schedule: 1d"))) {
            service.awaitState("t", "ok");
            Unchecked.await(() -> service.table("t").path("lagSeconds").isNumber());
            fabric.mirroring.status = "Paused";
            service.awaitState("t", "fabric error");
            assertThat(service.get("/q/health/group/tables").body())
                    .contains("DOWN", "fabric error: Mirroring is paused");
            assertThat(service.get("/q/health/live").statusCode()).isEqualTo(200);
            assertThat(service.get("/q/metrics").body())
                    .contains("landfall_fabric_error{table=\"t\"} 1", "landfall_fabric_status_ok 1");
        }
    }

    @Test
    void twoServicesOnOneLandingZoneLoseAndRepeatNothing() {
        project.table("appendOnly: true, watermarkColumn: id, schedule: 1s");
        try (Served one = new Served(project);
                Served other = new Served(project)) {
            int rows = 1;
            while (project.landed().files().size() < 8) {
                db.insertRange(rows + 1, rows + 20, "#, 'v'");
                rows += 20;
                Unchecked.run(() -> Thread.sleep(10));
            }
            assertThat(Stream.of(one, other))
                    .allSatisfy(service -> assertThat(service.stop().err()).doesNotContain("ERROR"));
        }
        project.land();
        assertMirrorHas("SELECT * FROM t");
        assertThat(teams.cards).isEmpty();
    }

    @Test
    void routesChangeWithoutARestartAndOnlyTheTokenSteers() throws IOException {
        Files.createDirectory(project.folder.resolve("in"));
        project.set("admin-token", "open-sesame")
                .set("connections.drops.url", "in")
                .table("schedule: '0 0 1 1 *'");
        try (Served service = new Served(project)) {
            service.awaitState("t", "ok");
            assertThat(service.table("t").path("nextRun").asText()).endsWith("-01-01T00:00:00Z");
            assertThat(service.table("t").at("/schema/columns").findValuesAsText("name"))
                    .containsExactly("id", "v");

            project.table("", "to: nowhere:x");
            Unchecked.await(() -> service.get("/").body().contains("Camel cannot load route"));
            assertThat(service.get("/q/metrics").body()).contains("landfall_config_ok 0");
            db.insert("2, 'b'");
            assertThat(service.post("/api/tables/t/run", "wrong")).isEqualTo(401);
            assertThat(service.post("/api/tables/t/run", "open-sesame")).isEqualTo(202);
            Unchecked.await(() -> service.table("t").path("runs").size() == 2);
            assertThat(project.rows()).containsExactly("1|a", "2|b");

            Files.delete(project.folder.resolve("sources/t.yaml"));
            project.routeOfKind(
                    "file-drop",
                    "f",
                    "connection: drops, appendOnly: true, settle: 0, schedule: on-arrival, staleAfter: 2s",
                    Project.step("rename-columns", "columns: {n: m}"));
            service.awaitState("f", "stale");
            assertThat(service.table("t").isMissingNode()).isTrue();
            assertThat(service.get("/q/health/group/tables").body()).contains("stale: No run has succeeded since");
            project.write("in/a.tmp", "n\n1");
            Files.move(project.folder.resolve("in/a.tmp"), project.folder.resolve("in/a.csv"));
            Unchecked.await(() -> !project.landed("f").files().isEmpty());
            assertThat(project.landed("f").columns()).containsOnlyKeys("m");
            assertThat(service.post("/api/tables/f/pause", "open-sesame")).isEqualTo(202);
            service.awaitState("f", "paused");
            assertThat(service.get("/q/metrics").body())
                    .contains("landfall_config_ok 1")
                    .doesNotContain("table=\"t\"");
            assertThat(service.stop().err()).doesNotContain("open-sesame", "\tat ");
        }
    }

    @Test
    void portThatIsTakenEndsTheProcess() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            project.environment.put("QUARKUS_HTTP_PORT", "" + taken.getLocalPort());
            project.table("").start(List.of(), "serve").await().fails(1, "port is taken", "" + taken.getLocalPort());
        }
    }

    @Test
    void afterAKillAllViewsAgreeAndAPauseHolds() {
        project.set("admin-token", "open-sesame").set("audit.connection", "db").table("schedule: 1d");
        List<String> shown;
        try (Served service = new Served(project)) {
            service.awaitState("t", "ok");
            db.execute("DROP TABLE t");
            service.post("/api/tables/t/run", "open-sesame");
            service.awaitState("t", "failing");
            service.post("/api/tables/t/pause", "open-sesame");
            shown = service.table("t").findValuesAsText("runId");
        }

        assertThat(project.execute("status", "--json").fails(1).json().findValuesAsText("runId"))
                .hasSize(2)
                .isEqualTo(shown);
        assertThat(project.execute("history", "t", "--json").json().findValuesAsText("runId"))
                .containsExactly(shown.get(1), shown.get(0));
        db.table("id int PRIMARY KEY, v text", "2, 'b'");
        try (Served service = new Served(project)) {
            Unchecked.await(() ->
                    service.table("t").path("days").findValuesAsText("failures").contains("1"));
            assertThat(service.table("t").findValuesAsText("runId")).isEqualTo(shown);
            assertThat(service.get("/q/health/group/tables").statusCode()).isEqualTo(503);
            assertThat(service.get("/q/metrics").body())
                    .contains("landfall_failing{table=\"t\"} 1", "landfall_paused{table=\"t\"} 1");

            service.post("/api/tables/t/resume", "open-sesame");
            service.awaitState("t", "ok");
            String last = service.table("t").at("/runs/0/runId").asText();
            service.stop();
            assertThat(db.select("SELECT run_id FROM landfall_runs")).contains(last);
        }
    }

    @Test
    void filesThatArriveInAPauseLandAtResumeAndASwitchedOffTableKeepsItsPast() throws IOException {
        String options =
                "connection: drops, appendOnly: true, settle: 0, schedule: on-arrival, onBadRow: quarantine, types: {n: int}";
        project.write("in/a.csv", "n\n1\nx")
                .set("admin-token", "open-sesame")
                .set("connections.drops.url", "in")
                .table("")
                .routeOfKind("file-drop", "f", options);
        try (Served service = new Served(project)) {
            service.awaitState("f", "ok");
            service.post("/api/tables/f/pause", "open-sesame");
            Unchecked.await(() -> !service.table("f").path("running").asBoolean());
            project.write("in/b.tmp", "n\n2");
            Files.move(project.folder.resolve("in/b.tmp"), project.folder.resolve("in/b.csv"));
            Unchecked.run(() -> Thread.sleep(2500));
            assertThat(project.landed("f").rows()).containsExactly("1");

            service.post("/api/tables/f/resume", "open-sesame");
            Unchecked.await(() -> service.table("f").path("rows").asInt() == 2);
            assertThat(service.table("f").path("rejects").asInt()).isOne();
            assertThat(service.get("/q/metrics").body()).contains("landfall_rows_rejected_total{table=\"f\"} 1");
            assertThat(Stream.of("/", "/tables/f", "/tables/f/", "/api/tables/", "/api/tables/f/", "/style.css"))
                    .allSatisfy(path -> assertThat(List.of(service.get(path).statusCode(), service.head(path)))
                            .containsOnly(200));

            project.routeOfKind("file-drop", "f", options + ", enabled: false");
            Unchecked.await(() -> !service.get("/q/metrics").body().contains("table=\"f\""));
            service.stop();
        }
        assertThat(project.execute("status", "f", "--json").json().at("/0/runs").findValuesAsText("sent"))
                .containsSubsequence("1", "1");
    }
}
