package dev.landfall.target.query;

import static dev.landfall.util.duckdb.DuckDb.literal;

import dev.landfall.data.QueryResults;
import dev.landfall.util.Failure;
import dev.landfall.util.duckdb.DuckDb;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Runs the statement of {@code landfall query}. */
public final class DuckQuery {
    private static final Pattern NUMERIC =
            Pattern.compile("U?(TINY|SMALL|BIG|HUGE)INT|U?INTEGER|FLOAT|DOUBLE|DECIMAL\\(\\d+,\\d+\\)");

    private DuckQuery() {}

    /** {@code location} is that of the tables, for people. */
    public static void run(
            String sql,
            List<SqlTable> tables,
            Optional<DuckWarehouse> warehouse,
            String location,
            QueryResults results) {
        String locked = "";
        try (DuckDb duck = new DuckDb()) {
            TableViews views = new TableViews(duck, sql).add(tables);
            List<String> curated = List.of();
            try {
                curated = warehouse.isPresent() ? warehouse.get().attachToRead(duck) : curated;
            } catch (SQLException e) {
                locked = " The built-in warehouse is left out, since it cannot be opened; a step may be running.";
            }
            views.use(List.of(), curated);
            stream(duck, "query(" + literal(sql) + ")", results);
        } catch (SQLException e) {
            String advice = tables.isEmpty() ? " Nothing has landed in " + location + " yet; try: landfall run" : "";
            throw new Failure("The query failed: " + DuckDb.reason(e) + advice + locked, e);
        }
    }

    /** DuckDB prints the values itself, so no time zone or calendar of Java's touches them. */
    private static void stream(DuckDb duck, String source, QueryResults results) throws SQLException {
        List<QueryResults.Heading> headings = duck.describe("FROM " + source).entrySet().stream()
                .map(column -> new QueryResults.Heading(column.getKey(), kindOf(column.getValue())))
                .toList();
        try (Statement statement = duck.connection().createStatement();
                ResultSet rows = statement.executeQuery("SELECT CAST(COLUMNS(*) AS VARCHAR) FROM " + source)) {
            results.addAll(headings, rows);
        }
    }

    private static QueryResults.Kind kindOf(String type) {
        if (NUMERIC.matcher(type).matches()) {
            return QueryResults.Kind.NUMBER;
        }
        return type.equals("BOOLEAN") ? QueryResults.Kind.BOOLEAN : QueryResults.Kind.TEXT;
    }
}
