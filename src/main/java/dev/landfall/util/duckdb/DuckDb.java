package dev.landfall.util.duckdb;

import static java.util.stream.Collectors.joining;

import dev.landfall.util.Cancellation;
import dev.landfall.util.Failure;
import dev.landfall.util.TempFolder;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** An in-memory DuckDB that never goes to the network, and spills to a temporary folder. */
public final class DuckDb implements AutoCloseable {
    /** With a 256 MiB heap beside it, the process stays under 1 GiB. */
    private static final String MEMORY = "400MiB";

    private final TempFolder temp = new TempFolder();
    private final Connection connection;

    public DuckDb() throws SQLException {
        Properties settings = new Properties();
        settings.setProperty("autoinstall_known_extensions", "false");
        settings.setProperty("autoload_known_extensions", "false");
        settings.setProperty("jdbc_stream_results", "true");
        settings.setProperty("memory_limit", MEMORY);
        // It knows a file by its path and time, and so would mistake one that was replaced within the second.
        settings.setProperty("enable_external_file_cache", "false");
        // Each thread needs its share of that memory.
        settings.setProperty("threads", "2");
        settings.setProperty("temp_directory", temp.newFile().toString());
        try {
            connection = NativeLibrary.connect(settings);
        } catch (SQLException | Failure e) {
            temp.close();
            throw e;
        }
        execute("SET GLOBAL TimeZone = 'UTC'");
    }

    public Connection connection() {
        return connection;
    }

    /** It lasts as long as this DuckDB. */
    public TempFolder temp() {
        return temp;
    }

    public void execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** For a statement that may take long. */
    @SuppressWarnings("FutureReturnValueIgnored") // It ends with its executor.
    public void execute(String sql, Cancellation cancellation) throws SQLException {
        ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor();
        try (Statement statement = connection.createStatement()) {
            watcher.scheduleWithFixedDelay(() -> stopIf(cancellation, statement), 1, 1, TimeUnit.SECONDS);
            statement.execute(sql);
        } catch (SQLException e) {
            cancellation.throwIfCancelled();
            throw e;
        } finally {
            watcher.shutdownNow();
        }
    }

    private static void stopIf(Cancellation cancellation, Statement statement) {
        try {
            if (cancellation.isCancelled()) {
                statement.cancel();
            }
        } catch (SQLException e) {
            // It has just ended.
        }
    }

    /** The names and types of a query's columns. */
    public Map<String, String> describe(String select) throws SQLException {
        Map<String, String> types = new LinkedHashMap<>();
        try (Statement statement = connection.createStatement();
                ResultSet columns = statement.executeQuery("DESCRIBE " + select)) {
            while (columns.next()) {
                types.put(columns.getString(1), columns.getString(2));
            }
        }
        return types;
    }

    /** The first column of a small result. */
    public List<String> column(String select) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(select)) {
            while (rows.next()) {
                values.add(rows.getString(1));
            }
        }
        return values;
    }

    /** A table expression for exactly these files, in this order. */
    public static String readParquet(List<Path> files) {
        return "read_parquet([" + files.stream().map(DuckDb::path).collect(joining(", "))
                + "], union_by_name = true, hive_partitioning = false)";
    }

    /** DuckDB takes every path for a glob. */
    public static String path(Path file) {
        return literal(file.toString().replaceAll("[*?\\[]", "[$0]"));
    }

    public static String literal(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    public static String identifier(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Whether the statement was refused before it read any row. */
    public static boolean isAboutSql(SQLException error) {
        return reason(error).matches("(Parser|Binder|Catalog) Error: .*");
    }

    /** What DuckDB says, without its echo of the statement. */
    public static String reason(Exception error) {
        return String.valueOf(error.getMessage())
                .replaceFirst(
                        "(?s)^.*Attempting to execute an unsuccessful or closed pending query result\\s*(Error: )?", "")
                .replaceFirst("(?s)\\s*\\RLINE \\d+:.*", "")
                .replaceAll("\\s*\\R\\s*", " ");
    }

    @Override
    public void close() throws SQLException {
        try (temp) {
            connection.close();
        }
    }
}
