package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.DeltaReader;
import dev.landfall.support.OnPostgres;
import dev.landfall.support.Packaged;
import dev.landfall.support.Relay;
import dev.landfall.support.Result;
import dev.landfall.support.Served;
import dev.landfall.support.Unchecked;
import dev.landfall.util.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs the image that {@code .ci/image} has built. Containers share the host's network, to reach its loopback interface. */
@Tag("interop")
class ContainerCheck extends OnPostgres {
    private static final Path PODMAN = Path.of("target/containers/podman").toAbsolutePath();
    private static final Path KUSTOMIZE =
            Path.of("target/kubernetes/bin/kustomize").toAbsolutePath();

    @AfterEach
    void emptyOurOwnStore() {
        podman("pod rm --all --force --time 0").await().ok();
        podman("rm --all --force --time 0").await().ok();
    }

    @Test
    void theDemoRunsWithoutANetwork() {
        assertThat(container("--network none", "demo --config /tmp/demo")
                        .await()
                        .ok()
                        .all())
                .contains("20,002 mirrored, 0 missing, 0 extra, 0 different")
                .doesNotContain("This is done once");
    }

    @Test
    void aTableLandsInBothTargetsThoughSigtermStopsItsFirstLoad() {
        db.table("id int PRIMARY KEY, v text")
                .execute("INSERT INTO t SELECT n, md5(n::text) FROM generate_series(1, 100000) n");
        try (Relay relay = new Relay(db)) {
            project.set("connections.db.url", relay.url())
                    .set("target.url", "/data/zone")
                    .set("target.max-rows-per-file", 10_000)
                    .set("targets.lake.type", "delta")
                    .set("targets.lake.url", "/data/lake")
                    .table("parallelism: 1");
            start(List.of("sh", "-c", "chown -R 10001 .")).await().ok();
            String options =
                    "--network host --env QUARKUS_HTTP_HOST=127.0.0.1 --env QUARKUS_HTTP_PORT=0 --volume %1$s:/config:ro --volume %1$s:/data"
                            .formatted(project.folder);

            relay.stallAfter(2_500_000);
            try (Served service = new Served(container(options, "serve"))) {
                Unchecked.await(
                        () -> relay.isStalled() && !project.landed().files().isEmpty());
                assertThat(podman("exec landfall id -u").await().ok().out()).isEqualTo("10001\n");
                podman("exec landfall touch /var/tmp/file").await().fails(1, "Read-only file system");
                podman("kill --signal TERM landfall").await().ok();
                assertThat(service.app.await().status()).isEqualTo(143);
            }
            assertThat(project.everythingStored()).contains("\"claim\" : null");

            relay.heal();
            project.route("d", "table: t, target: lake");
            assertThat(container(options, "run --json").await().ok().passes())
                    .isEqualTo(Map.of("t", "resumed first load", "d", "first load"));
            container(options, "compare").await().ok();
        }

        assertMirrorHas("SELECT * FROM t");
        assertThat(new DeltaReader(project.folder.resolve("lake/t"))
                        .rows().stream().sorted().toList())
                .isEqualTo(db.select("SELECT * FROM t").stream().sorted().toList());
    }

    @Test
    void theDeploymentLandsItsTableAndAnswersItsProbes() {
        db.execute("""
                CREATE SCHEMA dw; CREATE TABLE dw.FactTrade (id int PRIMARY KEY, ModifiedAt timestamp);
                INSERT INTO dw.FactTrade VALUES (1, now()), (2, now())""");
        String manifests = render();
        project.write("rendered.yaml", manifests);

        podman("kube play --network host rendered.yaml").await().ok();

        try (Served service = new Served(podman("logs --follow landfall-pod-landfall"))) {
            service.awaitState("trades", "ok");
            assertThat(Pattern.compile("path: (/q/\\S+)")
                            .matcher(manifests)
                            .results()
                            .map(path -> service.get(path.group(1)).statusCode()))
                    .as("three probes and the metrics")
                    .containsExactly(200, 200, 200, 200);
            assertThat(service.log().lines())
                    .allSatisfy(line -> assertThat(Json.MAPPER.readTree(line).has("message"))
                            .isTrue());
            Result query = start(List.of(
                            PODMAN.toString(),
                            "exec",
                            "landfall-pod-landfall",
                            "landfall",
                            "query",
                            "--profile",
                            "dev",
                            "--format",
                            "csv",
                            "SELECT sum(id) AS n FROM dw.FactTrade"))
                    .await();
            assertThat(query.ok().out().lines()).containsExactly("n", "3");
        }
    }

    /** The dev overlay, with this test's image, database and target. */
    private String render() {
        project.write("application.yaml", """
                landfall:
                  pipeline: test
                  connections:
                    erp: {url: "%s", username: postgres, password-file: /secrets/erp-password}
                "%%dev": {landfall: {target: {url: /tmp/zone}}}
                quarkus: {http: {port: 0}}
                """.formatted(db.url()));
        project.write("kustomization.yaml", """
                resources: [%s]
                images: [{name: registry.example.com/landfall, newName: localhost/landfall, newTag: test}]
                configMapGenerator: [{name: landfall-settings, namespace: landfall-dev, behavior: replace, files: [application.yaml]}]
                secretGenerator: [{name: landfall, namespace: landfall-dev, literals: [erp-password=unused]}]
                patches:
                  - target: {kind: Deployment}
                    patch: |
                      - {op: add, path: /spec/template/spec/containers/0/env/-, value: {name: QUARKUS_HTTP_HOST, value: 127.0.0.1}}
                      # A kubelet makes the mount point /config/sources beforehand, and podman does not.
                      - {op: remove, path: /spec/template/spec/containers/0/volumeMounts/0/readOnly}
                """.formatted(project.folder.relativize(
                Path.of("deploy/kubernetes/overlays/dev").toAbsolutePath())));
        return start(List.of(KUSTOMIZE.toString(), "build", ".")).await().ok().out();
    }

    private Packaged container(String options, String command) {
        return podman(
                "run --rm --name landfall --read-only --read-only-tmpfs=false --volume /tmp --cap-drop all --security-opt no-new-privileges"
                        + " --memory 512m --memory-swap 512m %s localhost/landfall:test %s"
                                .formatted(options, command));
    }

    private Packaged podman(String arguments) {
        return start(Stream.concat(Stream.of(PODMAN.toString()), Stream.of(arguments.split(" ")))
                .toList());
    }

    private Packaged start(List<String> command) {
        return Packaged.start(command, project.folder, Map.of());
    }
}
