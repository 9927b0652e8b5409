package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.DeltaReader;
import dev.landfall.support.Landed;
import dev.landfall.support.OnPostgres;
import dev.landfall.support.Packaged;
import dev.landfall.support.Relay;
import dev.landfall.support.Result;
import dev.landfall.support.Server;
import dev.landfall.support.TestDatabase;
import dev.landfall.support.Unchecked;
import dev.landfall.support.Webhook;
import dev.landfall.support.fabric.Tls;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledIfSystemProperty;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What only a real process can show. */
class PackagedIT extends OnPostgres {
    @Test
    void demoRunsTwice(@TempDir Path elsewhere) {
        List<String> demo = Packaged.command(List.of(), List.of("demo"));
        Result first = Packaged.start(demo, elsewhere, Map.of("LANDFALL_TARGET_URL", "not-for-the-demo"))
                .await()
                .ok();
        assertThat(first.out())
                .contains(
                        "first load: 20,000 read",
                        "5 sent, 1 deleted",
                        "20,002 mirrored, 0 missing, 0 extra, 0 different",
                        "Copper");
        assertThat(first.out()).as("the Lakehouse then, and now").containsPattern("(?s)\\n 20000 .*\\n 20002 ");
        assertThat(first.err()).contains("Try next").doesNotContain("WARN", "INFO");
        assertThat(Packaged.start(demo, elsewhere, Map.of()).await().ok().out())
                .contains("5 sent, 1 deleted")
                .doesNotContain("first load");
        assertThat(new Landed(elsewhere.resolve("config/landing-zone/dw.schema/FactTrade")).rows())
                .hasSize(20_004);
    }

    @Test
    void loadThatIsKilledGoesOnWithoutStartingOver() {
        db.table("id int, v text").execute("INSERT INTO t SELECT n, md5(n::text) FROM generate_series(1, 100000) n");
        try (Relay relay = new Relay(db)) {
            project.set("connections.db.url", relay.url())
                    .set("target.max-rows-per-file", 10_000)
                    .table("appendOnly: true, splitColumn: id");
            relay.stallAfter(2_500_000);
            try (Packaged killed = project.start(List.of("-Djava.io.tmpdir=" + project.folder), "run")) {
                Unchecked.await(
                        () -> relay.isStalled() && project.landed().files().size() >= 2);
                assertThat(killed.process().isAlive()).isTrue();
            }
            int landed = project.landed().files().size();
            relay.heal();
            Result result = project.start(List.of(), "run", "--json").await().ok();
            assertThat(result.pass()).isEqualTo("resumed first load");
            assertThat(result.count("sent")).isPositive().isLessThanOrEqualTo(100_000 - landed * 10_000L);
        }
        assertMirrorHas("SELECT * FROM t");
    }

    @Test
    void deltaLoadThatIsKilledGoesOnAndTwoMergesAtOnceCountOnce() {
        db.table("id int PRIMARY KEY, v text")
                .execute("INSERT INTO t SELECT n, md5(n::text) FROM generate_series(1, 60000) n");
        DeltaReader table = project.delta()
                .set("target.max-rows-per-file", 10_000)
                .table("")
                .deltaTable("t");
        try (Relay relay = new Relay(db)) {
            project.set("connections.db.url", relay.url());
            relay.stallAfter(2_000_000);
            try (Packaged killed = project.start(List.of("-Djava.io.tmpdir=" + project.folder), "run")) {
                Unchecked.await(() -> relay.isStalled()
                        && !new Landed(table.folder().resolve("_delta_log"))
                                .names()
                                .isEmpty());
                assertThat(killed.process().isAlive()).isTrue();
            }
            relay.heal();
            assertThat(project.start(List.of(), "run", "--json").await().ok().pass())
                    .isEqualTo("resumed first load");

            db.execute("UPDATE t SET v = 'new' WHERE id % 100 = 0");
            List.of(project.start(List.of(), "run"), project.start(List.of(), "run"))
                    .forEach(run -> run.await().ok());
        }

        assertThat(table.rows().stream().sorted().toList())
                .isEqualTo(db.select("SELECT * FROM t").stream().sorted().toList());
        assertThat(project.execute("status", "--json").json().at("/0/rowsSent").asLong())
                .isEqualTo(60_600);
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void signalStopsTheRunAndGivesUpItsClaim() {
        db.table("id int PRIMARY KEY").execute("INSERT INTO t SELECT generate_series(1, 3000000)");
        project.set("target.max-rows-per-file", 10_000).table("");
        Packaged run = project.start(List.of(), "run");
        Unchecked.await(() -> !project.landed().files().isEmpty());
        run.process().destroy();
        assertThat(run.await().fails(143, "The run was stopped").err()).doesNotContain("WARN", "ERROR");
        assertThat(project.everythingStored()).contains("\"claim\" : null");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void wideRowsAfterNarrowOnesLandInAQuarterOfTheirSize(Server server) {
        try (TestDatabase wide = server.newDatabase()) {
            boolean postgres = server == Server.POSTGRESQL;
            String numbers = postgres ? "generate_series(1, 20320) seq" : "seq_1_to_20320";
            wide.table("id int PRIMARY KEY, v " + (postgres ? "text" : "longtext"))
                    .execute(
                            "INSERT INTO t SELECT seq, repeat(md5(concat(seq)), CASE WHEN seq > 20000 THEN 32768 ELSE 1 END) FROM "
                                    + numbers);
            project.connection("db", wide)
                    .table("")
                    .start(List.of("-Xmx80m"), "run")
                    .await()
                    .ok();
            assertThat(
                            project.landed()
                                    .select(
                                            "SELECT count(*), sum(length(v)) FROM landed WHERE v = repeat(md5(id::VARCHAR), length(v) // 32)"))
                    .containsExactly("20320|" + (20_000 * 32 + 320 * 1024 * 1024));
            wide.execute("DROP TABLE t");
        }
    }

    @Test
    void valueLargerThanTheHeapIsRefusedByKey() {
        db.table("v text, id int PRIMARY KEY", "'short', 1", "repeat('x', 200000000), 2")
                .execute(
                        "CREATE FUNCTION noisy() RETURNS bool LANGUAGE plpgsql AS 'BEGIN RAISE NOTICE ''row''; RETURN true; END'");
        project.table("where: noisy()")
                .start(List.of("-Xmx128m"), "run")
                .await()
                .fails(1, "longer than max-value-bytes", "at key id=2");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void diskThatTakesNoMoreLeavesNothingHalfWritten() {
        db.table("id int PRIMARY KEY, v text", "0, 'a'");
        project.table("").land();
        List<String> before = project.landed().names();
        db.execute("INSERT INTO t SELECT n, md5(n::text) FROM generate_series(1, 100000) n");
        List<String> command = new ArrayList<>(List.of("sh", "-c", "ulimit -f 4000; exec \"$@\"", "sh"));
        command.addAll(Packaged.command(List.of(), project.arguments("run")));
        Packaged.start(command, project.folder, Map.of()).await().fails(1, "File too large", "Free space");
        assertThat(project.landed().names()).isEqualTo(before);
    }

    @Test
    void debugLoggingShowsNoSecretAndAnotherConfigDoesNotLeakIn() {
        try (Webhook teams = new Webhook(Tls.newServer())) {
            project.set("teams.webhook-url", teams.url())
                    .set("connections.db.password", "unused-password")
                    .route("t", "table: missing", "log: said by the route");
            project.write("config/application.yaml", "landfall: {pipeline: leaked}");
            Result result = project.start(
                            Stream.concat(Tls.JVM_OPTIONS.stream(), Stream.of("-Dquarkus.log.level=DEBUG"))
                                    .toList(),
                            "run",
                            "--verbose")
                    .await();
            assertThat(result.status()).isEqualTo(1);
            assertThat(result.err()).contains("DEBUG").doesNotContain("SIGNATURE", "unused-password");
            assertThat(result.out().lines()).hasSize(2);
            assertThat(teams.requests).singleElement().asString().contains(Webhook.QUERY);
            assertThat(teams.text(0)).contains("Pipeline: test");
        }
    }

    @Test
    void failureAndARoutesOwnLogAreAllThatIsPrinted() {
        db.table("id int PRIMARY KEY, v numeric", "1, 'NaN'");
        Result result = project.table("", "log: said by the route")
                .start(List.of(), "run")
                .await()
                .fails(1, "at key id=1");
        assertThat(result.err().lines()).hasSize(2).last().asString().endsWith("said by the route");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    @DisabledIfSystemProperty(named = "native.image.path", matches = ".+")
    void launcherReadsNamesThatAnAsciiLocaleCannot() {
        db.table("id int PRIMARY KEY", "7");
        project.table("targetTable: größe").write("query.sql", "SELECT id FROM größe");
        String script = "\"$0\" run --config . && \"$0\" query \"$(cat query.sql)\" --format csv --config .";
        List<String> command =
                List.of("sh", "-c", script, Path.of("landfall").toAbsolutePath().toString());

        Result result = Packaged.start(command, project.folder, Map.of("LC_ALL", "C"))
                .await()
                .ok();

        assertThat(result.out().lines()).endsWith("id", "7");
    }
}
