package dev.landfall.source.jdbc;

import dev.landfall.table.Failure;
import java.sql.Connection;
import java.sql.SQLException;

/** A connection lent for statements that write. Closing it without a commit undoes them. */
public interface Transaction extends AutoCloseable {
    Connection connection();

    /** Whether one statement can hold several, of which those after the first result are not heard from. */
    default boolean resultsHideErrors() {
        return false;
    }

    void commit();

    /** {@code what} names the statement. */
    Failure explain(String what, SQLException error);

    @Override
    void close();
}
