package dev.landfall.bench;

import dev.landfall.support.Project;
import dev.landfall.support.TestDatabase;
import java.util.List;

/** Runs after the first, which is what most runs are. */
record Reruns(Bench bench) {
    private static final int CHANGED = 10_000;
    private static final int TABLES = 200;

    void snapshot() throws Exception {
        Project project = bench.project("snapshot", Trades.in(bench.database(), bench.rows))
                .route("t", "table: fact_trade");
        new Race()
                .add("First load, with the whole ledger", () -> Race.firstLoad(project, bench.rows))
                .add("Snapshot, nothing changed", () -> Race.landfall(project, "run", " 0 sent"))
                .run(bench.rounds);
    }

    void compare() throws Exception {
        TestDatabase db = Trades.in(bench.database(), bench.rows);
        for (String type : List.of("mirroring", "delta")) {
            Project project = bench.project(type, db)
                    .set("target.type", type)
                    .route("t", "table: fact_trade, watermarkColumn: trade_key");
            new Race()
                    .add("First load, " + type, () -> Race.firstLoad(project, bench.rows))
                    .add("compare", () -> Race.landfall(project, "compare", "0 missing, 0 extra, 0 different"))
                    .run(bench.rounds);
        }
    }

    /** Without an overlap, so that the idle run does not read the changed rows again. */
    void increment() throws Exception {
        TestDatabase db = Trades.in(bench.database(), bench.rows);
        Project project = bench.project("increment", db)
                .route("t", "table: fact_trade, watermarkColumn: modified_at, overlap: 0");
        Race.firstLoad(project, bench.rows);
        new Race()
                .add("Idle run", () -> {
                    Race.landfall(project, "run", " 0 sent");
                    return Race.landfall(project, "run", " 0 read");
                })
                .add("10,000 changed rows", () -> {
                    db.execute(
                            "UPDATE fact_trade SET modified_at = now() WHERE trade_key IN (SELECT generate_series(1, %d, %d))"
                                    .formatted(bench.rows, bench.rows / CHANGED));
                    return Race.landfall(project, "run", "10,000 sent");
                })
                .run(bench.rounds);
    }

    /** A table is idle once its overlap has closed, which without one takes a second run. */
    void manyTables() throws Exception {
        Project one = smallTables(bench, "one", 1, "overlap: 0");
        Project many = smallTables(bench, "many", TABLES, "overlap: 0");
        for (Project project : List.of(one, many)) {
            Race.firstLoad(project, 100);
            Race.landfall(project, "run", " 0 sent");
        }
        new Race()
                .add("One idle table", () -> Race.landfall(one, "run", " 0 read"))
                .add("200 idle tables", () -> Race.landfall(many, "run", "200 ok"))
                .run(bench.rounds);
    }

    /** Incremental tables of 100 rows in a schema of their own, with a route each. */
    static Project smallTables(Bench bench, String schema, int count, String options) {
        TestDatabase db = bench.database()
                .execute("DROP SCHEMA IF EXISTS bench_" + schema + " CASCADE", "CREATE SCHEMA bench_" + schema);
        Project project = bench.project(schema, db);
        for (int n = 0; n < count; n++) {
            String table = "bench_" + schema + ".t" + n;
            db.execute(
                    "CREATE TABLE " + table + " (id serial PRIMARY KEY, name text, at timestamptz)",
                    "INSERT INTO " + table
                            + " (name, at) SELECT md5(k::text), now() - k * interval '1 day' FROM generate_series(1, 100) k");
            project.route("t" + n, "table: " + table + ", watermarkColumn: at, " + options);
        }
        return project;
    }
}
