package dev.landfall.source.jdbc;

import dev.landfall.source.jdbc.dialect.Grammar;
import dev.landfall.table.Failure;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.Consumer;

/** A transaction on a pool's connection. After a user's script the connection is cut, since that may have set anything. */
final class PooledTransaction implements Transaction {
    private final Connection connection;
    private final SqlFaults faults;
    private final boolean scripted;
    private final Consumer<Boolean> giveBack;
    private boolean committed;

    /** {@code giveBack} is told whether the connection can be used again. */
    PooledTransaction(Connection connection, SqlFaults faults, boolean scripted, Consumer<Boolean> giveBack) {
        this.connection = connection;
        this.faults = faults;
        this.scripted = scripted;
        this.giveBack = giveBack;
    }

    void begin() throws SQLException {
        if (resultsHideErrors()) {
            try (Statement statement = connection.createStatement()) {
                statement.execute("SET NOCOUNT ON; SET XACT_ABORT ON");
            }
        }
        connection.setAutoCommit(false);
    }

    @Override
    public Connection connection() {
        return connection;
    }

    @Override
    public boolean resultsHideErrors() {
        return scripted && faults.dialect().grammar() == Grammar.TRANSACT;
    }

    @Override
    public void commit() {
        try {
            connection.commit();
            committed = true;
        } catch (SQLException e) {
            throw explain("The commit", e);
        }
    }

    @Override
    public Failure explain(String what, SQLException error) {
        return faults.whileWriting(what, error);
    }

    @Override
    public void close() {
        giveBack.accept(committed && !scripted);
    }
}
