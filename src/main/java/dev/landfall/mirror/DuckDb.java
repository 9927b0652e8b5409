package dev.landfall.mirror;

import static java.util.stream.Collectors.joining;

import dev.landfall.table.Scratch;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** An in-memory DuckDB that never goes to the network, and spills to a temporary folder. */
final class DuckDb implements AutoCloseable {
    private final Scratch scratch = new Scratch();
    private final Connection connection;

    DuckDb() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("jdbc_stream_results", "true");
        settings.setProperty("temp_directory", scratch.newFile().toString());
        connection = new org.duckdb.DuckDBDriver().connect("jdbc:duckdb:", settings);
        execute("SET GLOBAL TimeZone = 'UTC'");
    }

    Connection connection() {
        return connection;
    }

    void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** The names and types of a query's columns. */
    Map<String, String> describe(String select) throws SQLException {
        Map<String, String> types = new LinkedHashMap<>();
        try (Statement statement = connection.createStatement();
                ResultSet columns = statement.executeQuery("DESCRIBE " + select)) {
            while (columns.next()) {
                types.put(columns.getString(1), columns.getString(2));
            }
        }
        return types;
    }

    /** A table expression for exactly these files, in this order. */
    static String readParquet(List<Path> files) {
        String paths = files.stream()
                .map(file -> literal(file.toString().replaceAll("[*?\\[]", "[$0]")))
                .collect(joining(", "));
        return "read_parquet([" + paths + "], union_by_name = true, hive_partitioning = false)";
    }

    static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** What DuckDB says, without its echo of the statement. */
    static String reason(SQLException error) {
        return String.valueOf(error.getMessage())
                .replaceFirst(
                        "(?s)^.*Attempting to execute an unsuccessful or closed pending query result\\s*(Error: )?", "")
                .replaceFirst("(?s)\\s*\\RLINE \\d+:.*", "")
                .replaceAll("\\s*\\R\\s*", " ");
    }

    @Override
    public void close() throws SQLException {
        try (scratch) {
            connection.close();
        }
    }
}
