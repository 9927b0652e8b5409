package dev.landfall.support.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpsServer;
import dev.landfall.support.Landed;
import dev.landfall.support.Unchecked;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Entra, OneLake and Fabric's API on one loopback port, written from Microsoft's documentation and the traffic that
 * microsoft/fabric-cli has recorded. Whatever breaks their contract fails the test when this is closed. The
 * consumer runs after every call, so it sees every passing state.
 */
public final class SimulatedFabric implements AutoCloseable {
    public static final String WORKSPACE = "aaaaaaaa-0000-0000-0000-000000000001";
    public static final String ITEM = "bbbbbbbb-0000-0000-0000-000000000002";

    public static final String LAKEHOUSE = "eeeeeeee-0000-0000-0000-000000000005";

    /** Stands between a request and the service. */
    public interface Meddler {
        Answer answer(Call request, Supplier<Answer> service) throws Exception;
    }

    public final Entra entra = new Entra();
    public final DataLake lake;
    public final Mirroring mirroring;
    public final Jobs jobs = new Jobs();
    public final Path zone;
    public final Path lakehouseFiles;
    public final Path lakehouseTables;
    public final Lakehouses lakehouses = new Lakehouses();
    public final List<String> operations = new CopyOnWriteArrayList<>();
    public volatile Meddler meddler = (request, service) -> service.get();

    private final Path root = Unchecked.get(() -> Files.createTempDirectory("landfall-fabric"));
    private final List<Throwable> violations = new CopyOnWriteArrayList<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final HttpsServer server = Tls.newServer();

    public SimulatedFabric() {
        zone = Unchecked.get(() -> Files.createDirectories(root.resolve(ITEM + "/Files/LandingZone")));
        lakehouseFiles = Unchecked.get(() -> Files.createDirectories(root.resolve(LAKEHOUSE + "/Files")));
        lakehouseTables = Unchecked.get(() -> Files.createDirectories(root.resolve(LAKEHOUSE + "/Tables")));
        lake = new DataLake(root);
        mirroring = new Mirroring(zone, root.resolve("Tables"), lake);

        server.setExecutor(threads);
        server.createContext("/", this::serve);
        server.start();
    }

    public String origin() {
        return "https://127.0.0.1:" + server.getAddress().getPort();
    }

    public String zoneUrl() {
        return origin() + "/" + WORKSPACE + "/" + ITEM + "/Files/LandingZone";
    }

    /** By names, as the portal shows it. */
    public String tablesUrl() {
        return origin() + "/Metals%20Desk/Bronze.Lakehouse/Tables";
    }

    /** OneLake takes names in place of ids. */
    private static String byIds(String path) {
        return path.replaceFirst("^/Metals( |%20)Desk", "/" + WORKSPACE).replace("Bronze.Lakehouse", LAKEHOUSE);
    }

    /** The files that Fabric has applied to a table, in the order that it did. */
    public synchronized Landed applied(String folder) {
        Unchecked.run(mirroring::consume);
        return new Landed(root.resolve("Tables").resolve(folder));
    }

    /** Meddles with the {@code nth} call of one kind from now on, counted from 1. */
    public void at(int nth, String operation, Meddler once) {
        Meddler others = meddler;
        AtomicInteger seen = new AtomicInteger();
        meddler = (request, service) -> (request.operation().equals(operation) && seen.incrementAndGet() == nth
                        ? once
                        : others)
                .answer(request, service);
    }

    public long count(String operation) {
        return operations.stream().filter(operation::equals).count();
    }

    private void serve(HttpExchange exchange) throws IOException {
        URI uri = exchange.getRequestURI();
        Headers headers = new Headers();
        headers.putAll(exchange.getRequestHeaders());
        headers.computeIfPresent("X-ms-rename-source", (name, source) -> List.of(byIds(source.get(0))));
        Map<String, String> query = new HashMap<>(Call.form(uri.getRawQuery()));
        query.computeIfPresent("directory", (name, path) -> byIds(path));
        Call request = new Call(
                exchange.getRequestMethod(),
                byIds(uri.getPath()),
                query,
                headers,
                exchange.getRequestBody().readAllBytes());
        operations.add(request.operation());
        Answer answer = Unchecked.get(() -> meddler.answer(request, () -> handle(request, uri)));
        if (answer.status() == 0) {
            throw new IOException("Cut on purpose");
        }
        answer.headers().forEach(exchange.getResponseHeaders()::add);
        int length = request.method().equals("HEAD") ? 0 : answer.body().length;
        exchange.sendResponseHeaders(answer.status(), length == 0 ? -1 : length);
        if (length > 0) {
            exchange.getResponseBody()
                    .write(answer.body(), 0, answer.headers().containsKey("cut") ? length / 2 : length);
            exchange.getResponseBody().flush();
        }
        if (answer.headers().containsKey("cut")) {
            throw new IOException("Cut on purpose");
        }
        exchange.close();
    }

    private synchronized Answer handle(Call request, URI uri) {
        try {
            assertThat(uri.getRawPath()).doesNotContain("%2F");
            if (request.operation().equals("token")) {
                return entra.token(request);
            }
            boolean api = request.path().startsWith("/v1/");
            if (!entra.admits(request, (api ? origin() : "https://storage.azure.com") + "/.default")) {
                return Answer.error(401, "InvalidAuthenticationInfo");
            }
            if (api && request.path().contains("/items/")) {
                return jobs.handle(request);
            }
            if (api && Lakehouses.serves(request)) {
                return lakehouses.handle(request);
            }
            Answer answer = api ? mirroring.handle(request) : lake.handle(request);
            if (api || request.method().equals("PUT")) {
                mirroring.consume();
            }
            return answer;
        } catch (Exception | AssertionError e) {
            violations.add(e);
            return Answer.error(400, "ContractBroken");
        }
    }

    @Override
    public void close() throws IOException, InterruptedException {
        server.stop(0);
        threads.shutdownNow();
        threads.awaitTermination(10, TimeUnit.SECONDS);
        DataLake.remove(root);
        assertThat(violations).isEmpty();
    }
}
