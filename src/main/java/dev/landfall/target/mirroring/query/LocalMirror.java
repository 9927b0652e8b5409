package dev.landfall.target.mirroring.query;

import dev.landfall.data.Batch;
import dev.landfall.data.QueryResults;
import dev.landfall.data.Schema;
import dev.landfall.data.TableName;
import dev.landfall.data.TableReader;
import dev.landfall.parquet.UnreadableFileException;
import dev.landfall.storage.LocalStorage;
import dev.landfall.target.Warehouse;
import dev.landfall.target.mirroring.LandedTable;
import dev.landfall.target.mirroring.TableMetadata;
import dev.landfall.target.query.DuckQuery;
import dev.landfall.target.query.DuckWarehouse;
import dev.landfall.target.query.SqlTable;
import dev.landfall.util.Failure;
import dev.landfall.util.duckdb.DuckDb;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** The tables that the files of a local landing zone add up to. */
public final class LocalMirror implements TableReader {
    private final LocalStorage storage;
    private final DuckWarehouse warehouse;

    public LocalMirror(LocalStorage storage) {
        this.storage = storage;
        this.warehouse = new DuckWarehouse(storage.resolve(""), this::tables);
    }

    @Override
    public void read(TableName table, Schema schema, Consumer<Batch> consumer) {
        try {
            LandedTable landed = new LandedTable(storage, table.schema(), table.table());
            TableMetadata metadata = AppliedFiles.metadataOf(landed);
            new AppliedRows(AppliedFiles.inOrder(storage, landed, metadata), metadata).read(schema, consumer);
        } catch (UnreadableFileException | IllegalArgumentException e) {
            throw new Failure(
                    cannotApply(table, e) + " See landfall inspect, or rebuild it with: landfall reseed ID --yes", e);
        }
    }

    private static String cannotApply(Object table, Exception error) {
        String reason = error instanceof SQLException fault ? DuckDb.reason(fault) : error.getMessage();
        return "Fabric could not apply %s: %s.".formatted(table, reason);
    }

    @Override
    public void query(String sql, QueryResults results) {
        DuckQuery.run(sql, tables(), Optional.of(warehouse), storage.location(), results);
    }

    public List<SqlTable> tables() {
        return LandedTable.all(storage).stream()
                .map(table -> new SqlTable(table.schema(), table.name(), false, duck -> select(duck, table)))
                .toList();
    }

    private Optional<String> select(DuckDb duck, LandedTable table) {
        try {
            Optional<String> select = AppliedFiles.select(duck, storage, table);
            if (select.isPresent()) {
                duck.describe(select.get());
            }
            return select;
        } catch (SQLException | IllegalArgumentException | Failure e) {
            throw new Failure(cannotApply(table, e), e);
        }
    }

    public Warehouse warehouse() {
        return warehouse;
    }
}
