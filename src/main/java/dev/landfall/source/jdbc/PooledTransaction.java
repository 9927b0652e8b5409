package dev.landfall.source.jdbc;

import dev.landfall.source.jdbc.dialect.Grammar;
import dev.landfall.util.Failure;
import dev.landfall.util.SqlTransaction;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A transaction on a pool's connection. After a user's script the connection is cut, since that may have set anything. */
final class PooledTransaction implements SqlTransaction {
    private final Connection connection;
    private final SqlErrors errors;
    private final boolean scripted;
    private final Consumer<Boolean> giveBack;
    private @Nullable TransactionNesting nesting;
    private boolean committed;

    /** {@code giveBack} is told whether the connection can be used again. */
    PooledTransaction(Connection connection, SqlErrors errors, boolean scripted, Consumer<Boolean> giveBack) {
        this.connection = connection;
        this.errors = errors;
        this.scripted = scripted;
        this.giveBack = giveBack;
    }

    void begin() throws SQLException {
        connection.setAutoCommit(false);
        if (errors.dialect().grammar() == Grammar.TRANSACT) {
            nesting = TransactionNesting.begin(connection, scripted);
        }
    }

    @Override
    public Connection connection() {
        return connection;
    }

    @Override
    public boolean givesSeveralResults() {
        return Set.of(Grammar.TRANSACT, Grammar.MYSQL).contains(errors.dialect().grammar());
    }

    @Override
    public void requireIntact(String what) throws SQLException {
        if (nesting != null) {
            nesting.requireUnchanged(what);
        }
    }

    @Override
    public void commit() {
        try {
            for (int level = nesting == null ? 1 : nesting.depth(); level > 0; level--) {
                connection.commit();
            }
            committed = true;
        } catch (SQLException e) {
            throw explain("The commit", e);
        }
    }

    @Override
    public Fault recoverFrom(SQLException error) {
        try {
            connection.rollback();
        } catch (SQLException e) {
            throw explain("The check", e);
        }
        return SqlErrors.faultOfStatement(error);
    }

    @Override
    public Failure explain(String what, SQLException error) {
        return errors.whileWriting(what, error);
    }

    @Override
    public void close() {
        giveBack.accept(committed && !scripted);
    }
}
