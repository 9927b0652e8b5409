package dev.landfall.source.jdbc;

import dev.landfall.table.Extract;
import dev.landfall.table.ReadOptions;
import org.jspecify.annotations.Nullable;

/** The options of a {@code jdbc-table} route for one table. Exactly one of {@code table} and {@code query} is set. */
public record JdbcSource(
        @Nullable SourceName table,
        @Nullable String query,
        @Nullable String where,
        @Nullable String splitColumn,
        boolean changeTracking) {

    /** Asks the database for the columns and the key. Reads no rows. */
    public Extract open(Database database, ReadOptions options) {
        Relation relation = database.with(session ->
                Relation.describe(session, this, options, database.settings().name()));
        return new JdbcExtract(database, this, relation);
    }
}
