package dev.landfall.landing;

import dev.landfall.table.Failure;

/** Another writer has the table, or took it. This writer stops and deletes nothing. */
public final class HeldByAnother extends Failure {
    HeldByAnother(String message) {
        super(message);
    }

    static HeldByAnother overtaken(TableName table) {
        return new HeldByAnother("Another run took over " + table + ", so this one stopped.");
    }
}
