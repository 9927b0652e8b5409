package dev.landfall.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Project;
import dev.landfall.support.SshServer;
import dev.landfall.support.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** File drops: one large CSV or JSON Lines file, and very many files that have landed. */
record Drops(Bench bench) {
    private static final long LARGE_ROWS = 4_000_000;
    private static final int FILES = 100_000;

    /** As people have them: no declared types, quoted text with accents and commas, and keys in no order. */
    void large() throws Exception {
        long rows = Math.min(LARGE_ROWS, bench.rows);
        TestDatabase db = Trades.in(bench.database(), bench.rows);
        Path in = Files.createDirectory(bench.work.resolve("in"));
        String trades = """
                SELECT trade_key, trade_ref, trade_date, counterparty_key, metal, side, quantity_mt, price_usd, fx_rate::numeric(9,6),
                       is_hedged::text::json AS is_hedged, replace(remark, 'Lot', 'Lot, Malmö–Köln') AS remark, modified_at AT TIME ZONE 'UTC' AS modified_at
                FROM fact_trade WHERE trade_key <= %d ORDER BY hashint8(trade_key)""".formatted(rows);
        Trades.export(
                db,
                trades,
                "(FORMAT csv, HEADER, FORCE_QUOTE (trade_ref, metal, side, remark))",
                in.resolve("trades.csv"));
        Trades.export(db, "SELECT to_json(t) FROM (" + trades + ") t", "", in.resolve("trades.jsonl"));
        for (String name : List.of("trades.csv", "trades.jsonl")) {
            Path converted = bench.work.resolve("duckdb.parquet");
            Project appended = drop("appended", "appendOnly: true, include: " + name);
            Project keyed = drop("keyed", "keys: trade_key, include: " + name);
            System.out.printf("  %s has %d MB%n", name, Files.size(in.resolve(name)) / 1_000_000);
            new Race()
                    .add(
                            "DuckDB",
                            () -> Race.java(Convert.class, in.resolve(name).toString(), converted.toString()))
                    .add("Landfall, append-only", () -> Race.firstLoad(appended, rows))
                    .add("Landfall, with keys", () -> Race.firstLoad(keyed, rows))
                    .run(bench.rounds);
            assertThat(Stream.of(appended, keyed).map(Trades::files).map(Trades::digest))
                    .containsOnly(Trades.digest(converted.toString()));
        }
    }

    /** A million rows in one CSV file, from a local folder and from an SFTP server in this process. */
    void sftp() throws Exception {
        long rows = Math.min(1_000_000, bench.rows);
        Path in = Files.createDirectory(bench.work.resolve("in"));
        Trades.export(
                Trades.in(bench.database(), bench.rows),
                "SELECT * FROM fact_trade WHERE trade_key <= " + rows,
                "(FORMAT csv, HEADER)",
                in.resolve("trades.csv"));
        try (SshServer server = new SshServer(in)) {
            Project local = drop("local", "keys: trade_key");
            Project remote = drop("remote", "keys: trade_key")
                    .set("connections.db.url", server.origin() + "/")
                    .set("connections.db.username", "landfall")
                    .set("connections.db.password", SshServer.PASSWORD)
                    .set("connections.db.host-key", server.hostKey());
            new Race()
                    .add("A local folder", () -> Race.firstLoad(local, rows))
                    .add("SFTP", () -> Race.firstLoad(remote, rows))
                    .run(bench.rounds);
        }
    }

    /** Start-up is what each side takes for a folder of one file. */
    void idle() throws Exception {
        Path many = meters("many", FILES);
        Path one = meters("one", 1);
        Project large = drop("large", "appendOnly: true").set("connections.db.url", "../many");
        Project small = drop("small", "appendOnly: true").set("connections.db.url", "../one");
        Race.firstLoad(small, 1);
        new Race()
                .add("First load of 100,000 files", () -> Race.firstLoad(large, FILES))
                .run(1);
        new Race()
                .add(
                        "The listing alone",
                        () -> less(Race.java(Listing.class, many.toString()), Race.java(Listing.class, one.toString())))
                .add(
                        "Idle run",
                        () -> less(Race.landfall(large, "run", " 0 read"), Race.landfall(small, "run", " 0 read")))
                .run(bench.rounds);
    }

    private Path meters(String name, int count) throws IOException {
        Path folder = Files.createDirectory(bench.work.resolve(name));
        for (int n = 0; n < count; n++) {
            Files.writeString(folder.resolve("meter-" + n + ".csv"), "id,kwh\n" + n + ",1.5\n");
        }
        return folder;
    }

    private static Race.Lap less(Race.Lap lap, Race.Lap startUp) {
        return new Race.Lap(lap.seconds() - startUp.seconds(), lap.mebibytes(), lap.output());
    }

    private Project drop(String name, String options) {
        return bench.project(name)
                .set("connections.db.url", "../in")
                .routeOfKind("file-drop", "t", "settle: 0, " + options);
    }

    static final class Convert {
        public static void main(String... args) throws SQLException {
            try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
                duck.createStatement().execute("COPY (FROM '%s') TO '%s'".formatted(args[0], args[1]));
            }
        }
    }

    /** Names, sizes and times, as a blob listing has them. */
    static final class Listing {
        public static void main(String... args) throws IOException {

            try (Stream<Path> files = Files.find(
                    Path.of(args[0]),
                    1,
                    (file, facts) ->
                            facts.isRegularFile() && facts.lastModifiedTime().toMillis() + facts.size() > 0)) {
                long characters = files.mapToLong(
                                file -> file.getFileName().toString().length())
                        .sum();
                System.out.println(characters);
            }
        }
    }
}
