package dev.landfall.bench;

import dev.landfall.support.Project;
import dev.landfall.support.TestDatabase;
import java.util.List;
import java.util.Locale;

/** Curated tables over the trades, in DuckDB. The wide one sorts and joins more than fits in its memory. */
record CuratedTables(Bench bench) {
    private static final String TOTALS = "SELECT metal, trade_date, sum(quantity_mt) AS tonnes FROM t GROUP BY ALL";
    private static final String WIDE = """
            SELECT t.*, before.price_usd AS price_before,
                   row_number() OVER (PARTITION BY t.counterparty_key ORDER BY t.trade_key) AS nth
            FROM t LEFT JOIN t AS before ON before.trade_key = t.trade_key - 1""";

    void run() throws Exception {
        TestDatabase db = Trades.in(bench.database(), bench.rows);
        String all = String.format(Locale.ROOT, " %,d", bench.rows);
        for (String type : List.of("delta", "mirroring")) {
            Project project = bench.project(type, db)
                    .set("target.type", type)
                    .route("t", "table: fact_trade, targetTable: t, watermarkColumn: modified_at");
            Race.firstLoad(project, bench.rows);
            curated(project, "totals", TOTALS, "[metal, trade_date]");
            curated(project, "wide", WIDE, "trade_key");
            new Race()
                    .add(type + ", totals", () -> afresh(project, "totals", "first load"))
                    .add(type + ", wide", () -> afresh(project, "wide", all + " sent"))
                    .add(
                            type + ", wide, unchanged",
                            () -> Race.landfall(project, "run wide --reconcile", all + " read, 0 sent"))
                    .add(type + ", skipped", () -> Race.landfall(project, "run wide", "skipped"))
                    .run(bench.rounds);
        }
    }

    private static void curated(Project project, String id, String sql, String keys) {
        project.write(id + ".sql", sql)
                .write(
                        "sources/" + id + ".yaml",
                        "- route: {id: %1$s, from: {uri: 'kamelet:curated-table', parameters: {file: %1$s.sql, after: t, keys: %2$s}, steps: [{to: 'direct:land'}]}}"
                                .formatted(id, keys));
    }

    private static Race.Lap afresh(Project project, String id, String says) throws Exception {
        Race.process(List.of("rm", "-rf", project.zone().resolve(id).toString()));
        return Race.landfall(project, "run " + id, says);
    }
}
