package dev.landfall.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Project;
import dev.landfall.support.Server;
import dev.landfall.support.TestDatabase;
import dev.landfall.support.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** First loads of the trade table, beside any peers. */
record Loads(Bench bench) {
    private static final String INCREMENTAL = "table: fact_trade, targetTable: t, watermarkColumn: trade_key";
    private static final int AT_ONCE = 20;

    void postgres() throws Exception {
        TestDatabase db = Trades.in(bench.database(), bench.rows);
        long tenth = bench.rows / 10;
        Project copy = bench.project("copy", db).route("t", INCREMENTAL);
        Project jdbc = bench.project("jdbc", db)
                .set("connections.db.binary-copy", false)
                .route("t", INCREMENTAL);
        Project small = bench.project("small", db).route("t", INCREMENTAL + ", where: trade_key <= " + tenth);
        Race race = new Race()
                .add("Landfall", () -> Race.firstLoad(copy, bench.rows))
                .add("Landfall, plain JDBC", () -> Race.firstLoad(jdbc, bench.rows))
                .add("Landfall, a tenth of the rows", () -> Race.firstLoad(small, tenth))
                .add("Two COPY streams thrown away", () -> limit(db));
        bench.others.forEach((name, program) -> {
            Project theirs = bench.project(name, db).route("t", INCREMENTAL);
            race.add(name, () -> Race.firstLoad(program, theirs, bench.rows));
        });
        runWithPeers(race, copy, db.url().replace("jdbc:postgresql://", "postgresql://postgres@"));
        assertThat(Trades.digest(Trades.files(jdbc))).isEqualTo(Trades.digest(Trades.files(copy)));

        Project many = bench.project("many", db).set("connections.db.max-concurrent", AT_ONCE);
        IntStream.range(0, AT_ONCE)
                .forEach(n -> many.route(
                        "t" + n,
                        "table: fact_trade, watermarkColumn: trade_key, targetTable: t" + n + ", where: trade_key <= "
                                + tenth));
        new Race()
                .add("20 such tenths at once", () -> Race.firstLoad(many, tenth))
                .run(1);
    }

    /** Every row passes the filter, so that each load writes as many. */
    void rowSteps() throws Exception {
        TestDatabase db = Trades.in(bench.database(), bench.rows);
        String filter = Project.step("filter-rows", "where: \"price_usd > 0 AND metal <> 'Gold'\"");
        String add = Project.step(
                "add-columns",
                "columns: {value_usd: (quantity_mt * fx_rate)::double, year: year(trade_date), code: upper(metal)}");
        Project plain = bench.project("plain", db).route("t", INCREMENTAL);
        Project filtered = bench.project("filtered", db).route("t", INCREMENTAL, filter);
        Project computed = bench.project("computed", db).route("t", INCREMENTAL, add);
        new Race()
                .add("No step", () -> Race.firstLoad(plain, bench.rows))
                .add("filter-rows", () -> Race.firstLoad(filtered, bench.rows))
                .add("add-columns", () -> Race.firstLoad(computed, bench.rows))
                .run(bench.rounds);
    }

    private Race.Lap limit(TestDatabase db) {
        long began = System.nanoTime();
        Stream.of("<=", ">")
                .parallel()
                .forEach(half -> Unchecked.run(() -> Trades.export(
                        db,
                        "SELECT * FROM fact_trade WHERE trade_key " + half + bench.rows / 2,
                        "(FORMAT binary)",
                        Path.of("/dev/null"))));
        return new Race.Lap((System.nanoTime() - began) / 1e9, 0, "");
    }

    void mariaDb() throws Exception {
        Path text = bench.work.resolve("trades.txt");
        Trades.export(
                Trades.in(bench.database(), bench.rows),
                "SELECT trade_key, trade_ref, trade_date, counterparty_key, metal, side, quantity_mt, price_usd, fx_rate,"
                        + " is_hedged::int, remark, modified_at AT TIME ZONE 'UTC' FROM fact_trade ORDER BY 1",
                "",
                text);
        try (TestDatabase db = Server.MARIADB.newDatabase()) {
            db.execute(
                    "CREATE TABLE fact_trade (" + Trades.COLUMNS.formatted("datetime(6)") + ")",
                    "SET unique_checks = 0, foreign_key_checks = 0",
                    "LOAD DATA LOCAL INFILE '" + text + "' INTO TABLE fact_trade",
                    "ANALYZE TABLE fact_trade");
            Project ours = bench.project("ours", db).route("t", INCREMENTAL);
            runWithPeers(
                    new Race().add("Landfall", () -> Race.firstLoad(ours, bench.rows)),
                    ours,
                    db.url().replace("jdbc:mariadb://", "mysql://root@"));
        }
    }

    private void runWithPeers(Race race, Project ours, String url) throws Exception {
        bench.peers.forEach((name, command) -> race.add(
                name,
                () -> Race.process(List.of(
                        "sh",
                        "-c",
                        command.replace("{url}", url)
                                .replace("{out}", output(name).toString())))));
        race.run(bench.rounds);
        System.out.printf(
                "  Landfall wrote %d MiB%n",
                ours.landed().files().stream()
                                .mapToLong(file -> file.toFile().length())
                                .sum()
                        >> 20);
        for (String name : bench.peers.keySet()) {
            Map<String, String> own = Trades.digest(Trades.files(ours));
            Map<String, String> theirs = Trades.digest(output(name).toString());
            List<String> differing = own.keySet().stream()
                    .filter(column -> !own.get(column).equals(theirs.get(column)))
                    .toList();
            System.out.printf(
                    "  %s wrote %d MiB, %s%n",
                    name,
                    Files.size(output(name)) >> 20,
                    differing.isEmpty() ? "with the same rows" : "and DIFFERS in " + differing);
        }
    }

    private Path output(String peer) {
        return bench.work.resolve(peer + ".parquet");
    }
}
