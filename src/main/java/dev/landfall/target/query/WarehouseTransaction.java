package dev.landfall.target.query;

import static dev.landfall.util.duckdb.DuckDb.literal;

import dev.landfall.util.Failure;
import dev.landfall.util.SqlTransaction;
import dev.landfall.util.duckdb.DuckDb;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** One step in the built-in warehouse. */
final class WarehouseTransaction implements SqlTransaction {

    private final DuckDb duck;
    private final Runnable whenClosed;
    private List<String> mirrored = List.of();

    WarehouseTransaction(DuckDb duck, Runnable whenClosed) {
        this.duck = duck;
        this.whenClosed = whenClosed;
    }

    void begin() throws SQLException {
        mirrored = inMemory();
        duck.connection().setAutoCommit(false);
    }

    private List<String> inMemory() throws SQLException {
        return duck.column(
                "SELECT table_schema || '.' || table_name FROM information_schema.tables WHERE table_catalog NOT IN ('temp', %s)"
                        .formatted(literal(DuckWarehouse.CATALOG)));
    }

    @Override
    public Connection connection() {
        return duck.connection();
    }

    @Override
    public void commit() {
        try {
            List<String> strays =
                    inMemory().stream().filter(name -> !mirrored.contains(name)).toList();
            if (!strays.isEmpty()) {
                throw new Failure(
                        "%s is in a schema of the mirror, where it would not be kept. Give it a schema of its own."
                                .formatted(strays.get(0)));
            }
            duck.connection().commit();
        } catch (SQLException e) {
            throw explain("The commit", e);
        }
    }

    /** What a step creates exists already if the step has run before. */
    @Override
    public Fault recoverFrom(SQLException error) {
        String reason = DuckDb.reason(error);
        if (reason.startsWith("Parser Error")) {
            return Fault.SYNTAX;
        }
        return DuckDb.isAboutSql(error) && !reason.contains("already exists") ? Fault.UNKNOWN_NAME : Fault.OTHER;
    }

    @Override
    public Failure explain(String what, SQLException error) {
        return new Failure(
                "%s failed in the built-in warehouse: %s Mend the SQL; nothing was changed."
                        .formatted(what, DuckDb.reason(error).replaceFirst("(?<![.?!])$", ".")),
                error);
    }

    @Override
    public void close() {
        try {
            duck.close();
        } catch (SQLException e) {
            // What was committed is in the file or its log by now.
        } finally {
            whenClosed.run();
        }
    }
}
