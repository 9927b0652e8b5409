package dev.landfall.support;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.support.fabric.Tls;
import dev.landfall.util.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.util.regex.Pattern;

/** The packaged application as a service, on a free port of the loopback interface. */
public final class Served implements AutoCloseable {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public final Packaged app;
    public final String origin;

    public Served(Project project, String... command) {
        this(start(project, command));
    }

    private static Packaged start(Project project, String... command) {
        project.environment.putIfAbsent("QUARKUS_HTTP_PORT", "0");
        return project.start(Tls.JVM_OPTIONS, command.length == 0 ? new String[] {"serve"} : command);
    }

    /** A process whose standard error is the service's log. */
    public Served(Packaged app) {
        this.app = app;
        Pattern port = Pattern.compile("status page is at http://localhost:(\\d+)");
        Unchecked.await(() -> port.matcher(log()).find() || !app.process().isAlive());
        origin = "http://127.0.0.1:"
                + port.matcher(log())
                        .results()
                        .findFirst()
                        .orElseThrow(() -> new AssertionError(log()))
                        .group(1);
        Unchecked.await(() -> get("/q/health/ready").statusCode() == 200);
    }

    public String log() {
        return Unchecked.get(() -> Files.readString(app.err()));
    }

    public HttpResponse<String> get(String path) {
        return send(HttpRequest.newBuilder(URI.create(origin + path)));
    }

    public int head(String path) {
        return send(HttpRequest.newBuilder(URI.create(origin + path))
                        .method("HEAD", HttpRequest.BodyPublishers.noBody()))
                .statusCode();
    }

    public int post(String path, String token) {
        return send(HttpRequest.newBuilder(URI.create(origin + path))
                        .header("Authorization", "Bearer " + token)
                        .POST(HttpRequest.BodyPublishers.noBody()))
                .statusCode();
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) {
        return Unchecked.get(() -> HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString()));
    }

    /** Missing if the service has no such table. */
    public JsonNode table(String id) {
        HttpResponse<String> answer = get("/api/tables/" + id);
        return answer.statusCode() == 200
                ? Unchecked.get(() -> Json.MAPPER.readTree(answer.body()))
                : Json.MAPPER.missingNode();
    }

    public void awaitState(String id, String state) {
        Unchecked.await(() -> table(id).path("state").asText().equals(state));
    }

    /** Sends SIGTERM, and waits for the end. */
    public Result stop() {
        app.process().destroy();
        return app.await();
    }

    @Override
    public void close() {
        app.close();
    }
}
