package dev.landfall.target.query;

import dev.landfall.util.duckdb.DuckDb;
import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A landed table as DuckDB can read it.
 *
 * @param remote whether reading it means a download
 */
public record SqlTable(@Nullable String schema, String name, boolean remote, Select select) {
    public interface Select {
        /** Empty for a table that has no columns yet. A {@link Failure} fails only the queries that read the table. */
        Optional<String> in(DuckDb duck) throws SQLException;
    }

    @Override
    public String toString() {
        return schema == null ? name : schema + "." + name;
    }
}
