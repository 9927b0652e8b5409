package dev.landfall.source.jdbc.dialect;

import dev.landfall.table.Watermark;
import java.util.function.Function;

/**
 * A database's own record of which keys of a table have changed.
 *
 * @param versions selects the current version and the oldest that can still be read from; NULL if the log is off
 * @param since a table expression with the key columns of the rows changed after a version
 */
public record ChangeLog(Sql versions, Function<Watermark, Sql> since) {}
