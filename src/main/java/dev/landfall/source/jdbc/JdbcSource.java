package dev.landfall.source.jdbc;

import dev.landfall.data.Extract;
import dev.landfall.source.Connector;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.Source;
import dev.landfall.source.SourceContext;
import org.jspecify.annotations.Nullable;

/** The options of a {@code jdbc-table} route for one table. Exactly one of {@code table} and {@code query} is set. */
public record JdbcSource(
        @Nullable SourceName table,
        @Nullable String query,
        @Nullable String where,
        @Nullable String splitColumn,
        boolean changeTracking)
        implements Source {
    public static final String KIND = "jdbc-table";

    @Override
    public Extract open(Connector connector, ReadOptions options, SourceContext context) {
        return open((Database) connector, options);
    }

    public Extract open(Database database, ReadOptions options) {
        Relation relation = database.with(session -> Relation.describe(session, this, options, database.settings()));
        return new JdbcExtract(database, this, relation);
    }

    /** With the same options, for a table that a pattern has matched. {@code condition} narrows it further. */
    public JdbcSource forTable(SourceName name, @Nullable String condition) {
        String both = where == null ? condition : condition == null ? where : "(" + where + "\n) AND " + condition;
        return new JdbcSource(name, null, both, splitColumn, changeTracking);
    }
}
