package dev.landfall.target;

import dev.landfall.util.Cancellation;
import java.util.List;

/**
 * What one pass wants of a table.
 *
 * @param epochs the values of {@code reseedEpoch} that a new table records
 */
public record WriteRequest(
        List<String> keys, WriteOptions options, List<String> epochs, Intent intent, Cancellation cancellation) {
    public enum Intent {
        /** Builds on the last commit, and so trusts that the table is as that left it. */
        CONTINUE,
        /** The caller reads the table itself, so it may have been changed by others. */
        REPAIR,
        /** Disregards what has landed. */
        REBUILD
    }
}
