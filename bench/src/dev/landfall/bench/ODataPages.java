package dev.landfall.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.sun.net.httpserver.HttpServer;
import dev.landfall.support.Project;
import dev.landfall.support.ScriptedService;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A million v4 rows of ten properties from a loopback server, whose links name the last key. */
record ODataPages(Bench bench) {
    private static final int PAGES = 200;
    private static final int PAGE_ROWS = 5000;
    private static final List<String> METALS = List.of("Copper", "Aluminium", "Zinc", "Nickel", "Lead", "Tin");

    void run() throws Exception {
        race(project -> project.entity(""));
    }

    /** The same pages, from an API that declares no columns. */
    void rest() throws Exception {
        race(project -> project.set("connections.db.type", "rest")
                .set("connections.db.metadata-cache", null)
                .routeOfKind(
                        "rest-endpoint",
                        "t",
                        "path: t, recordsPath: value, keys: id, paging: {type: next-link, path: '@odata.nextLink'}"));
    }

    private void race(UnaryOperator<Project> route) throws Exception {
        System.setProperty("sun.net.httpserver.nodelay", "true");
        List<byte[]> pages =
                IntStream.range(0, PAGES).mapToObj(ODataPages::page).toList();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        try (ScriptedService service = new ScriptedService(server)) {
            service.declare(
                    "4.0",
                    "",
                    "id Edm.Int64",
                    "TradeRef Edm.String",
                    "TradeDate Edm.Date",
                    "CounterpartyKey Edm.Int32",
                    "Metal Edm.String",
                    "QuantityMt Edm.Decimal Precision='18' Scale='3'",
                    "PriceUsd Edm.Decimal Precision='18' Scale='4'",
                    "IsHedged Edm.Boolean",
                    "Remark Edm.String",
                    "ModifiedAt Edm.DateTimeOffset");
            server.createContext("/t", exchange -> {
                String asked = exchange.getRequestURI().toString();
                byte[] body = pages.get(
                        asked.contains("after=")
                                ? (Integer.parseInt(asked.replaceFirst(".*after=", "")) + 1) / PAGE_ROWS
                                : 0);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
                exchange.close();
            });
            Project project = route.apply(bench.project("pages").service(service.origin()));
            new Race()
                    .add("Only fetching and tokenising", () -> Race.java(Tokenise.class, service.origin()))
                    .add("Landfall", () -> Race.firstLoad(project, (long) PAGES * PAGE_ROWS))
                    .run(bench.rounds);
        }
    }

    private static byte[] page(int number) {
        Random random = new Random(number);
        long end = (number + 1L) * PAGE_ROWS;
        return LongStream.range(end - PAGE_ROWS, end)
                .mapToObj(key -> String.format(
                        Locale.ROOT,
                        "{'id':'%d','TradeRef':'TR-%010d','TradeDate':'%s','CounterpartyKey':%d,'Metal':'%s','QuantityMt':'%.3f','PriceUsd':'%.4f','IsHedged':%b,'Remark':%s,'ModifiedAt':'%s'}",
                        key,
                        key,
                        LocalDate.ofEpochDay(18_000 + key / 5000),
                        random.nextInt(2000),
                        METALS.get(random.nextInt(METALS.size())),
                        random.nextDouble() * 5000,
                        random.nextDouble() * 30_000,
                        random.nextBoolean(),
                        random.nextInt(3) == 0 ? "'Lot " + Long.toHexString(random.nextLong()) + "'" : "null",
                        Instant.ofEpochMilli(1_600_000_000_000L + key * 17_280)))
                .collect(joining(
                        ",",
                        "{'value':[",
                        number + 1 < PAGES ? "],'@odata.nextLink':'t?after=" + (end - 1) + "'}" : "]}"))
                .replace('\'', '"')
                .getBytes(UTF_8);
    }

    static final class Tokenise {
        public static void main(String... args) throws IOException {
            JsonFactory factory = new JsonFactory();
            long tokens = 0;
            for (int page = 0; page < PAGES; page++) {
                try (JsonParser json = factory.createParser(URI.create(args[0] + "/t?after=" + (page * PAGE_ROWS - 1))
                        .toURL()
                        .openStream())) {
                    while (json.nextToken() != null) {
                        tokens++;
                    }
                }
            }
            System.out.println(tokens + " tokens");
        }
    }
}
