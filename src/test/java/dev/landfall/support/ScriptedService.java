package dev.landfall.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpServer;
import com.sun.net.httpserver.HttpsServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;

/** An OData service whose every answer a test decides. */
public final class ScriptedService implements AutoCloseable {
    public record Reply(int status, String body, Map<String, String> headers) {
        public static Reply json(String body) {
            return new Reply(200, body.replace('`', '"'), Map.of("Content-Type", "application/json"));
        }

        public Reply withStatus(int other) {
            return new Reply(other, body, headers);
        }

        public Reply with(String header, String value) {
            Map<String, String> all = new HashMap<>(headers);
            all.put(header, value);
            return new Reply(status, body, all);
        }
    }

    /** {@code raw} is the path and query as they were sent. */
    public record Asked(String raw, Function<String, String> header, String body) {
        public String option(String name) {
            return Stream.of(raw.split("[?&]"))
                    .filter(part -> part.startsWith(name + "="))
                    .map(part -> URLDecoder.decode(part.substring(name.length() + 1), UTF_8))
                    .findFirst()
                    .orElse("");
        }

        public int number(String name, int byDefault) {
            return option(name).isEmpty() ? byDefault : Integer.parseInt(option(name));
        }
    }

    public final List<Asked> requests = new CopyOnWriteArrayList<>();
    public volatile String metadata;
    public volatile Function<Asked, Reply> script;
    private final HttpServer server;

    public ScriptedService() {
        this(Unchecked.get(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0)));
    }

    public ScriptedService(HttpServer server) {
        this.server = server;
        server.createContext("/", exchange -> {
            Asked asked = new Asked(
                    exchange.getRequestURI().toString(),
                    exchange.getRequestHeaders()::getFirst,
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            requests.add(asked);
            Reply reply = asked.raw.contains("/$metadata")
                    ? new Reply(200, metadata, Map.of("Content-Type", "application/xml"))
                    : script.apply(asked);
            reply.headers.forEach(exchange.getResponseHeaders()::add);
            exchange.sendResponseHeaders(reply.status, 0);
            exchange.getResponseBody().write(reply.body.getBytes(UTF_8));
            exchange.close();
        });
        server.start();
    }

    public String origin() {
        return (server instanceof HttpsServer ? "https" : "http") + "://127.0.0.1:"
                + server.getAddress().getPort();
    }

    /** One entity set, {@code t}, with the key {@code id}. A property is its name, its type and any attributes. */
    public void declare(String version, String otherElements, String... properties) {
        metadata = """
                <edmx:Edmx Version="%s" xmlns:edmx="urn:edmx" xmlns:sap="urn:sap"><edmx:DataServices><Schema Namespace="Some.Name" Alias="S">
                <EntityType Name="T"><Key><PropertyRef Name="id"/></Key>%s</EntityType>%s
                <EntityContainer Name="C"><EntitySet Name="t" EntityType="S.T"/></EntityContainer></Schema></edmx:DataServices></edmx:Edmx>""".formatted(
                version,
                Stream.of(properties)
                        .map(text -> text.replaceFirst("(\\S+) (\\S+)(.*)", "<Property Name='$1' Type='$2'$3/>"))
                        .collect(joining()),
                otherElements);
    }

    public long count(String text) {
        return requests.stream().filter(asked -> asked.raw.contains(text)).count();
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
