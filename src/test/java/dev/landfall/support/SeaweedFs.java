package dev.landfall.support;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.source.http.ApiClient;
import dev.landfall.util.Delays;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** SeaweedFS on loopback, which .ci/run installs. It serves S3, and lists the same files as JSON through its filer. */
public final class SeaweedFs implements AutoCloseable {

    public static final String ACCESS_KEY = "landfall";
    public static final String SECRET_KEY = "the-s3-secret-key";

    public final String s3;
    public final String filer;
    private final Process process;
    private final HttpClient http = HttpClient.newHttpClient();

    public SeaweedFs(Path folder) throws IOException {
        Path identities = Files.writeString(folder.resolve("s3.json"), """
                {"identities": [{"name": "reader", "credentials": [{"accessKey": "%s", "secretKey": "%s"}], "actions": ["Read", "List"]}]}""".formatted(ACCESS_KEY, SECRET_KEY));
        List<String> command = new ArrayList<>(List.of(
                "target/seaweedfs/bin/weed",
                "server",
                "-s3",
                "-ip=127.0.0.1",
                "-dir=" + folder,
                "-s3.config=" + identities,
                "-s3.port.iceberg=0",
                "-master.telemetry=false",
                "-master.volumeSizeLimitMB=64",
                "-volume.max=100",
                "-volume.minFreeSpace=1MiB",
                "-filer.localSocket=" + folder.resolve("filer.sock"),
                "-s3.localSocket=" + folder.resolve("s3.sock")));
        Map<String, ServerSocket> ports = new HashMap<>();
        for (String part : List.of("master", "volume", "filer", "s3")) {
            for (String option : List.of(part + ".port", part + ".port.grpc")) {
                ports.put(option, new ServerSocket(0, 1, InetAddress.getLoopbackAddress()));
                command.add("-" + option + "=" + ports.get(option).getLocalPort());
            }
        }
        ports.values().forEach(socket -> Unchecked.run(socket::close));
        s3 = "http://127.0.0.1:" + ports.get("s3.port").getLocalPort();
        filer = "http://127.0.0.1:" + ports.get("filer.port").getLocalPort();
        process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile())
                .start();
        Instant deadline = Instant.now().plusSeconds(120);
        while (status("/ready.txt", "x") != 201 || !answers()) {
            if (!process.isAlive() || Instant.now().isAfter(deadline)) {
                process.destroyForcibly();
                throw new IOException("SeaweedFS did not start: " + Files.readString(folder.resolve("log")));
            }
            Delays.of(Duration.ofMillis(200));
        }
    }

    private boolean answers() {
        return send(HttpRequest.newBuilder(URI.create(s3 + "/status"))) > 0;
    }

    /** Through the filer, so that the client under test is not the one that wrote it. */
    public void put(String bucket, String key, String text) {
        assertThat(status("/buckets/" + bucket + "/" + ApiClient.escape(key).replace("%2F", "/"), text))
                .isEqualTo(201);
    }

    private int status(String path, String text) {
        return send(HttpRequest.newBuilder(URI.create(filer + path)).PUT(HttpRequest.BodyPublishers.ofString(text)));
    }

    private int send(HttpRequest.Builder request) {
        try {
            return http.send(
                            request.version(HttpClient.Version.HTTP_1_1).build(),
                            HttpResponse.BodyHandlers.discarding())
                    .statusCode();
        } catch (IOException | InterruptedException e) {
            return 0;
        }
    }

    @Override
    public void close() throws InterruptedException {
        process.destroyForcibly().waitFor();
    }
}
