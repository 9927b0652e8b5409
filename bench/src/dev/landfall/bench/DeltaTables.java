package dev.landfall.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Project;
import dev.landfall.support.TestDatabase;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;

/** A first load into a Delta table, and a merge of scattered changes, beside ConnectorX with delta-rs. */
record DeltaTables(Bench bench) {
    private static final String ROUTE = "table: fact_trade, targetTable: t, watermarkColumn: modified_at, overlap: 0";

    /** One row in this many is changed. */
    private static final int STRIDE = 100;

    void run() throws Exception {
        TestDatabase db = Trades.in(bench.database(), bench.rows);
        Project rewriting = bench.project("rewriting", db).delta().route("t", ROUTE);
        Project marking = bench.project("marking", db).delta().route("t", ROUTE + ", deletionVectors: true");
        Path theirs = bench.work.resolve("delta-rs");
        String url = db.url().replace("jdbc:postgresql://", "postgresql://postgres@");

        Race loads = new Race().add("Landfall, first load", () -> Race.firstLoad(rewriting, bench.rows));
        if (bench.python != null) {
            loads.add("ConnectorX and delta-rs", () -> {
                Race.process(List.of("rm", "-rf", theirs.toString()));
                return peer("load", url, theirs, "");
            });
        }
        loads.run(bench.rounds);
        Race.firstLoad(marking, bench.rows);

        String since = db.select("SELECT now()").get(0);
        String changed = " WHERE trade_key % " + STRIDE + " = 7";
        db.execute(
                "CREATE TEMPORARY TABLE before AS SELECT trade_key, price_usd, modified_at FROM fact_trade" + changed);
        try {
            db.execute(
                    "UPDATE fact_trade SET price_usd = price_usd + 1, modified_at = now()" + changed,
                    "VACUUM ANALYZE fact_trade");
            String says = String.format(Locale.ROOT, " %,d sent", bench.rows / STRIDE);
            Race merges = new Race()
                    .add("Landfall, merge", fromSaved(rewriting.zone(), () -> Race.landfall(rewriting, "run", says)))
                    .add(
                            "Landfall, deletion vectors",
                            fromSaved(marking.zone(), () -> Race.landfall(marking, "run", says)));
            if (bench.python != null) {
                merges.add("ConnectorX and delta-rs MERGE", fromSaved(theirs, () -> peer("merge", url, theirs, since)));
            }
            merges.run(bench.rounds);
            for (Project ours : List.of(rewriting, marking)) {
                Race.landfall(ours, "compare", "0 missing, 0 extra, 0 different, 0 pending");
            }
        } finally {
            db.execute(
                    "UPDATE fact_trade t SET price_usd = b.price_usd, modified_at = b.modified_at FROM before b WHERE b.trade_key = t.trade_key",
                    "VACUUM (FREEZE, ANALYZE) fact_trade");
        }
    }

    /** Each round starts from the table as it is now. */
    private static Callable<Race.Lap> fromSaved(Path folder, Callable<Race.Lap> merge) throws Exception {
        String saved = folder + ".saved";
        Race.process(List.of("cp", "-a", folder.toString(), saved));
        return () -> {
            Race.process(List.of("rm", "-rf", folder.toString()));
            Race.process(List.of("cp", "-a", saved, folder.toString()));
            return merge.call();
        };
    }

    private Race.Lap peer(String command, String url, Path table, String since) throws Exception {
        Race.Lap lap =
                Race.process(List.of(bench.python, "bench/delta_peer.py", command, url, table.toString(), since));
        assertThat(lap.output()).startsWith((command.equals("load") ? bench.rows : bench.rows / STRIDE) + " rows");
        return lap;
    }
}
