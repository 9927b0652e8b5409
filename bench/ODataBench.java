import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Locale;
import java.util.Random;
import java.util.StringJoiner;

/** Without arguments, serves a million rows and prints its URL. Given that URL, only fetches and tokenises them. */
public final class ODataBench {
    private static final int PAGES = 200;
    private static final int PAGE_ROWS = 5000;
    private static final String METADATA = """
            <Edmx Version="4.0"><DataServices><Schema Namespace="B"><EntityType Name="T"><Key><PropertyRef Name="TradeKey"/></Key>
            <Property Name="TradeKey" Type="Edm.Int64"/><Property Name="TradeRef" Type="Edm.String"/>
            <Property Name="TradeDate" Type="Edm.Date"/><Property Name="CounterpartyKey" Type="Edm.Int32"/>
            <Property Name="Metal" Type="Edm.String"/><Property Name="QuantityMt" Type="Edm.Decimal" Precision="18" Scale="3"/>
            <Property Name="PriceUsd" Type="Edm.Decimal" Precision="18" Scale="4"/><Property Name="IsHedged" Type="Edm.Boolean"/>
            <Property Name="Remark" Type="Edm.String"/><Property Name="ModifiedAt" Type="Edm.DateTimeOffset"/></EntityType>
            <EntityContainer Name="C"><EntitySet Name="Trades" EntityType="B.T"/></EntityContainer></Schema></DataServices></Edmx>""";

    public static void main(String[] args) throws IOException {
        if (args.length == 0) {
            serve();
        } else {
            tokenise(args[0]);
        }
    }

    private static void tokenise(String url) throws IOException {
        JsonFactory factory = new JsonFactory();
        long tokens = 0;
        for (int page = 0; page < PAGES; page++) {
            try (JsonParser json = factory.createParser(URI.create(url + "/Trades?page=" + page).toURL().openStream())) {
                while (json.nextToken() != null) {
                    tokens++;
                }
            }
        }
        System.out.println(tokens + " tokens");
    }

    private static void serve() throws IOException {
        byte[][] pages = new byte[PAGES][];
        java.util.Arrays.setAll(pages, ODataBench::page);
        System.setProperty("sun.net.httpserver.nodelay", "true");
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            String asked = exchange.getRequestURI().toString();
            byte[] body = asked.contains("$metadata")
                    ? METADATA.getBytes(StandardCharsets.UTF_8)
                    : pages[asked.contains("page=") ? Integer.parseInt(asked.replaceFirst(".*page=", "")) : 0];
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        System.out.println("http://127.0.0.1:" + server.getAddress().getPort());
    }

    private static byte[] page(int number) {
        Random random = new Random(number);
        String[] metals = {"Copper", "Aluminium", "Zinc", "Nickel", "Lead", "Tin"};
        String link = number + 1 < PAGES ? ",'@odata.nextLink':'Trades?after=" + ((number + 1) * PAGE_ROWS - 1) + "&page=" + (number + 1) + "'" : "";
        StringJoiner rows = new StringJoiner(",", "{'value':[", "]" + link + "}");
        for (long key = (long) number * PAGE_ROWS; key < (number + 1L) * PAGE_ROWS; key++) {
            rows.add(String.format(
                    Locale.ROOT,
                    "{'TradeKey':'%d','TradeRef':'TR-%010d','TradeDate':'%s','CounterpartyKey':%d,'Metal':'%s',"
                            + "'QuantityMt':'%.3f','PriceUsd':'%.4f','IsHedged':%b,'Remark':%s,'ModifiedAt':'%s'}",
                    key, key, LocalDate.ofEpochDay(18_000 + key / 5000), random.nextInt(2000), metals[random.nextInt(6)],
                    random.nextDouble() * 5000, random.nextDouble() * 30_000, random.nextBoolean(),
                    random.nextInt(3) == 0 ? "'Lot " + Long.toHexString(random.nextLong()) + "'" : "null",
                    Instant.ofEpochMilli(1_600_000_000_000L + key * 17_280)));
        }
        return rows.toString().replace('\'', '"').getBytes(StandardCharsets.UTF_8);
    }
}
