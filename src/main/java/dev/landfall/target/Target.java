package dev.landfall.target;

import dev.landfall.config.ConfigException;
import dev.landfall.data.QueryResults;
import dev.landfall.data.TableName;
import dev.landfall.fabric.Fabric;
import dev.landfall.fabric.MirrorReport;
import dev.landfall.target.query.SqlTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Where a pipeline's tables land. Thread-safe. */
public interface Target extends AutoCloseable {
    /**
     * What a load must know to prepare rows for the target.
     *
     * @param marksUpdates whether it must be told of every row that replaces one
     * @param reservedColumns names that the target uses itself
     * @param replacesAtomically whether one commit can replace all rows, for an overwrite or a reseed
     * @param keepsLastOfKey whether one commit may upsert a key twice, and then leaves only the later row
     */
    record Traits(
            int maxRowsPerFile,
            int maxValueBytes,
            boolean marksUpdates,
            List<String> reservedColumns,
            boolean replacesAtomically,
            boolean keepsLastOfKey) {}

    /** {@code test} says what it found, or throws with the remedy. */
    record Check(String subject, Supplier<String> test) {}

    /** Its address, for people. */
    String location();

    Traits traits();

    TargetTable table(TableName name);

    PipelineFiles files();

    /** Runs one statement that reads the landed tables. */
    void query(String sql, QueryResults results);

    default void query(String sql, AsOf asOf, QueryResults results) {
        throw new ConfigException("--as-of needs a target of type delta. This one keeps no earlier versions.");
    }

    /** Its tables, if DuckDB can read them. */
    default Optional<List<SqlTable>> sqlTables() {
        return Optional.empty();
    }

    /** What {@code check} tries, each depending on those before it. */
    List<Check> checks(List<TableName> tables, Fabric.Start start);

    /** Called after each pass that was committed. {@code product} names the source's software. */
    default void noteSource(String product) {}

    /** What has gone wrong in the target without failing a table. */
    default Optional<String> warning() {
        return Optional.empty();
    }

    default Optional<Fabric> fabric() {
        return Optional.empty();
    }

    /** What is wrong with a table according to Fabric's report. */
    default Optional<String> problemOf(MirrorReport report, TableName table, @Nullable TableState state) {
        return report.problem(table);
    }

    /** Present if SQL steps can run without a connection. */
    default Optional<Warehouse> warehouse() {
        return Optional.empty();
    }

    @Override
    default void close() {}
}
