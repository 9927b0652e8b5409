package dev.landfall.mirror;

import dev.landfall.landing.TableName;
import dev.landfall.table.Batch;
import dev.landfall.table.Schema;
import java.util.function.Consumer;

/** The tables that a landing zone's files add up to. */
public interface Mirror extends AutoCloseable {
    /** Runs one statement that reads. */
    void query(String sql, Results results);

    /** Streams a whole table in the given schema. A column that the table lacks is NULL. */
    void read(TableName table, Schema schema, Consumer<Batch> consumer);

    /** Whether it can still lack rows that Fabric has taken. */
    default boolean mayTrail() {
        return false;
    }

    @Override
    default void close() {}
}
