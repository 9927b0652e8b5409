package dev.landfall.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.stream.Stream;

/** File drops: one large CSV, and very many files that have landed. */
record Drops(Bench bench) {
    private static final long CSV_ROWS = 4_950_000;
    private static final int FILES = 100_000;

    void csv() throws Exception {
        long rows = Math.min(CSV_ROWS, bench.rows);
        Path csv = Files.createDirectory(bench.work.resolve("in")).resolve("trades.csv");
        Path converted = bench.work.resolve("duckdb.parquet");
        Trades.export(
                Trades.in(bench.database(), bench.rows),
                "SELECT * FROM fact_trade WHERE trade_key <= " + rows + " ORDER BY 1",
                "(FORMAT csv, HEADER)",
                csv);
        Project appended = drop("appended", "appendOnly: true, types: " + Trades.TYPES);
        Project keyed = drop("keyed", "keys: trade_key, types: " + Trades.TYPES);
        System.out.printf("  The file has %d MB%n", Files.size(csv) / 1_000_000);
        new Race()
                .add("DuckDB", () -> Race.java(Convert.class, csv.toString(), converted.toString()))
                .add("Landfall, append-only", () -> Race.firstLoad(appended, rows))
                .add("Landfall, with keys", () -> Race.firstLoad(keyed, rows))
                .run(bench.rounds);
        assertThat(Stream.of(appended, keyed).map(Trades::files).map(Trades::digest))
                .containsOnly(Trades.digest(converted.toString()));
    }

    /** Each side times itself, so that neither's start-up counts. */
    void idle() throws Exception {
        Path folder = Files.createDirectory(bench.work.resolve("in"));
        for (int n = 0; n < FILES; n++) {
            Files.writeString(folder.resolve("meter-" + n + ".csv"), "id,kwh\n" + n + ",1.5\n");
        }
        Project project = drop("idle", "appendOnly: true");
        new Race()
                .add("First load of 100,000 files", () -> Race.firstLoad(project, FILES))
                .run(1);
        new Race()
                .add("The listing alone", () -> ownTime(Race.java(Listing.class, folder.toString())))
                .add("Idle run", () -> ownTime(Race.landfall(project, "run --json", "\"read\" : 0")))
                .run(bench.rounds);
    }

    private static Race.Lap ownTime(Race.Lap lap) {
        return new Race.Lap(
                Long.parseLong(lap.output().replaceFirst("(?s).*millis\" : (\\d+).*", "$1")) / 1000.0,
                lap.mebibytes(),
                lap.output());
    }

    private Project drop(String name, String options) {
        return bench.project(name)
                .set("connections.db.url", "../in")
                .routeOfKind("file-drop", "t", "settle: 0, " + options);
    }

    static final class Convert {
        public static void main(String... args) throws SQLException {
            String columns = Trades.TYPES.replaceAll(": (\\w+)", ": '$1'").replace("'timestamp'", "'timestamptz'");
            try (Connection duck = DriverManager.getConnection("jdbc:duckdb:")) {
                duck.createStatement()
                        .execute("COPY (FROM read_csv('%s', header = true, columns = %s)) TO '%s'"
                                .formatted(args[0], columns, args[1]));
            }
        }
    }

    /** Names, sizes and times, as a blob listing has them. */
    static final class Listing {
        public static void main(String... args) throws IOException {
            long began = System.nanoTime();
            try (Stream<Path> files = Files.find(
                    Path.of(args[0]),
                    1,
                    (file, facts) ->
                            facts.isRegularFile() && facts.lastModifiedTime().toMillis() + facts.size() > 0)) {
                long characters = files.mapToLong(
                                file -> file.getFileName().toString().length())
                        .sum();
                System.out.println(characters + " \"millis\" : " + (System.nanoTime() - began) / 1_000_000);
            }
        }
    }
}
