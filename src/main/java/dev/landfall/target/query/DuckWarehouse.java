package dev.landfall.target.query;

import static dev.landfall.util.duckdb.DuckDb.identifier;
import static dev.landfall.util.duckdb.DuckDb.literal;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.storage.LocalStorage;
import dev.landfall.target.Warehouse;
import dev.landfall.util.Failure;
import dev.landfall.util.SqlTransaction;
import dev.landfall.util.duckdb.DuckDb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;

/** The built-in warehouse of a local target: a DuckDB file, beside views of the landed tables. */
public final class DuckWarehouse implements Warehouse {
    static final String CATALOG = "landfall_warehouse";
    private static final String FILE = "_landfall_warehouse.duckdb";

    private final LocalStorage storage;
    private final Supplier<List<SqlTable>> tables;

    /** Only one DuckDB at a time can have the file. */
    private final Semaphore turn = new Semaphore(1, true);

    public DuckWarehouse(Path folder, Supplier<List<SqlTable>> tables) {
        this.storage = new LocalStorage(folder);
        this.tables = tables;
    }

    @Override
    public synchronized String identity() {
        String name = FILE + ".id";
        if (!Files.exists(storage.resolve(FILE)) || storage.read(name).isEmpty()) {
            storage.publish(
                    "",
                    name,
                    draft -> storage.write(draft, UUID.randomUUID().toString().getBytes(UTF_8)));
            begin(Map.of(), "").close();
        }
        return new String(storage.read(name).orElseThrow(), UTF_8);
    }

    /** What a step creates goes to the warehouse's file, and what it reads may come from the landed tables. */
    @Override
    public SqlTransaction begin(Map<String, List<SqlTable>> otherTargets, String sql) {
        return open((duck, transaction) -> {
            TableViews views = new TableViews(duck, sql).add(tables.get()).addAll(otherTargets);
            attach(duck, CATALOG, "");
            views.use(List.of(CATALOG + ".main"), List.of());
            transaction.begin();
        });
    }

    @Override
    public SqlTransaction emptyCopy(Map<String, List<SqlTable>> more) {
        return open((duck, transaction) -> {
            Map<String, List<SqlTable>> empty = new TreeMap<>(more);
            empty.replaceAll((target, own) -> withoutRows(own));
            TableViews views =
                    new TableViews(duck, "").add(withoutRows(tables.get())).addAll(empty);
            duck.execute("ATTACH ':memory:' AS " + CATALOG);
            views.use(List.of(CATALOG + ".main"), List.of());
            if (Files.exists(storage.resolve(FILE))) {
                attach(duck, "landfall_original", " (READ_ONLY)");
                duck.execute(
                        "COPY FROM DATABASE landfall_original TO " + CATALOG + " (SCHEMA); DETACH landfall_original");
            }
            duck.execute("SET enable_external_access = false");
        });
    }

    /** A remote table's columns would cost a download. */
    private static List<SqlTable> withoutRows(List<SqlTable> all) {
        return all.stream()
                .map(table -> table.remote() ? table : table.withoutRows())
                .toList();
    }

    private interface Preparation {
        void prepare(DuckDb duck, WarehouseTransaction transaction) throws SQLException;
    }

    private SqlTransaction open(Preparation preparation) {
        turn.acquireUninterruptibly();
        WarehouseTransaction opened = null;
        try {
            DuckDb duck = new DuckDb();
            opened = new WarehouseTransaction(duck, turn::release);
            preparation.prepare(duck, opened);
            return opened;
        } catch (SQLException | RuntimeException e) {
            if (opened == null) {
                turn.release();
            } else {
                opened.close();
            }
            throw e instanceof SQLException fault
                    ? Failure.transientFailure(
                            "Cannot open the built-in warehouse: %s. End any query that has it open."
                                    .formatted(DuckDb.reason(fault)),
                            e)
                    : Failure.of(e);
        }
    }

    /** Returns its schemas, as a search path names them. There are none before a step has run. */
    List<String> attachToRead(DuckDb duck) throws SQLException {
        if (!Files.exists(storage.resolve(FILE))) {
            return List.of();
        }
        attach(duck, CATALOG, " (READ_ONLY)");
        return duck
                .column("SELECT schema_name FROM duckdb_schemas() WHERE database_name = " + literal(CATALOG))
                .stream()
                .map(schema -> CATALOG + "." + identifier(schema))
                .toList();
    }

    private void attach(DuckDb duck, String name, String options) throws SQLException {
        duck.execute("ATTACH " + literal(storage.resolve(FILE).toString()) + " AS " + name + options);
    }
}
