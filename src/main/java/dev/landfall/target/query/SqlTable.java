package dev.landfall.target.query;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.data.DuckTypes;
import dev.landfall.data.Schema;
import dev.landfall.data.TableName;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import dev.landfall.util.duckdb.DuckDb;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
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

    public static SqlTable empty(TableName table, Schema columns) {
        return new SqlTable(table.schema(), table.table(), false, duck -> Optional.of(noRows(columns)));
    }

    public static SqlTable failing(@Nullable String schema, String name, String problem) {
        return new SqlTable(schema, name, false, duck -> {
            throw new Failure(problem);
        });
    }

    /** Those that it lacks are NULL. */
    public SqlTable withColumns(Schema columns) {
        return new SqlTable(
                schema,
                name,
                remote,
                duck -> Optional.of(noRows(columns)
                        + select.in(duck)
                                .map(" UNION ALL BY NAME FROM (%s)"::formatted)
                                .orElse("")));
    }

    /** It then reads no file. */
    SqlTable withoutRows() {
        return new SqlTable(schema, name, false, duck -> {
            Optional<String> rows = select.in(duck);
            return rows.isEmpty() ? rows : Optional.of(noRows(duck.describe(rows.get())));
        });
    }

    private static String noRows(Schema columns) {
        Map<String, String> types = new LinkedHashMap<>();
        columns.columns().forEach(column -> types.put(column.name(), DuckTypes.of(column.type())));
        return noRows(types);
    }

    private static String noRows(Map<String, String> types) {
        return types.entrySet().stream()
                .map(column -> "NULL::" + column.getValue() + " AS " + DuckDb.identifier(column.getKey()))
                .collect(joining(", ", "SELECT ", " WHERE false"));
    }

    public boolean is(TableName table) {
        return Names.fold(requireNonNullElse(schema, TableName.DEFAULT_SCHEMA) + "/" + name)
                .equals(table.identity());
    }

    @Override
    public String toString() {
        return schema == null ? name : schema + "." + name;
    }
}
