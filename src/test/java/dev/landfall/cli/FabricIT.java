package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnFabric;
import dev.landfall.support.Result;
import dev.landfall.support.fabric.Tls;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** The packaged application against the simulated Fabric. */
class FabricIT extends OnFabric {
    private Result run(String... args) {
        return project.start(
                        Stream.concat(Tls.JVM_OPTIONS.stream(), Stream.of("-Xmx96m", "-Dquarkus.log.level=DEBUG"))
                                .toList(),
                        args)
                .await()
                .ok();
    }

    @Test
    void fileLargerThanTheHeapLandsAndNoSecretIsLogged() {
        db.execute("CREATE EXTENSION pgcrypto")
                .table("id int PRIMARY KEY, v bytea")
                .execute("INSERT INTO t SELECT n, gen_random_bytes(1000) FROM generate_series(1, 110000) n");
        project.set("target.max-rows-per-file", null).set("target.status-poll", "1s");
        Result result = run("run", "--wait");
        assertThat(result.out()).contains("110,000 sent, 0 deleted, 1 file", "in Fabric after");
        assertThat(result.all()).contains("DEBUG").doesNotContain("TOKEN-", fabric.entra.secret);
        assertThat(fabric.applied("t").select("SELECT md5(string_agg(md5(v), '' ORDER BY id)) FROM landed"))
                .isEqualTo(db.select("SELECT md5(string_agg(md5(v), '' ORDER BY id)) FROM t"));
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void azureCliIsAskedForTheToken() {
        project.write(
                "bin/az",
                "#!/bin/sh\necho '{\"accessToken\": \"%s\", \"expires_on\": %d, \"expiresOn\": \"2999-01-01 00:00:00.000000\"}'\n"
                        .formatted(
                                fabric.entra.issue("https://storage.azure.com/.default"),
                                Instant.now().plusSeconds(3600).getEpochSecond()));
        assertThat(project.folder.resolve("bin/az").toFile().setExecutable(true))
                .isTrue();
        project.environment.put("PATH", project.folder.resolve("bin") + ":" + System.getenv("PATH"));
        Stream.of("authority", "client-id", "client-secret").forEach(name -> project.set("target.auth." + name, null));
        project.set("target.auth.type", "azure-cli").set("target.status-poll", 0);
        run("run");
        assertFabricHasTheTable();
    }
}
