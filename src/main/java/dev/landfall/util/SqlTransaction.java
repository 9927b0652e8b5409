package dev.landfall.util;

import java.sql.Connection;
import java.sql.SQLException;

/** A connection lent for statements that write. Closing it without a commit undoes them. */
public interface SqlTransaction extends AutoCloseable {
    /** Why a statement was refused. */
    enum Fault {
        SYNTAX,
        UNKNOWN_NAME,
        OTHER
    }

    Connection connection();

    /** Whether a statement can give several results, and an error after any of them. */
    default boolean givesSeveralResults() {
        return false;
    }

    /** Fails if the statement that {@code what} names has ended this transaction, or left one of its own open. */
    default void requireIntact(String what) throws SQLException {}

    void commit();

    /** For statements that are only being checked: gets ready for the next one. */
    Fault recoverFrom(SQLException error);

    /** {@code what} names the statement. */
    Failure explain(String what, SQLException error);

    @Override
    void close();
}
