package dev.landfall.load.plan;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.util.Failure;
import java.util.Locale;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Stops a run that would empty much of a table, since a failed reload at the source looks just like that.
 *
 * @param maxPercent the route's own limit, which holds for a table of any size
 */
public record MassDeleteCheck(@Nullable Integer maxPercent) {

    /** By default, a table of up to this many rows is not guarded. */
    private static final long SMALL_TABLE = 100;

    private int percent() {
        return requireNonNullElse(maxPercent, 50);
    }

    /** {@code tableRows} is asked only when there are enough deletes to matter. */
    public void check(long deletes, LongSupplier tableRows) {
        long unguarded = maxPercent == null ? SMALL_TABLE : 0;
        if (deletes * 100 <= unguarded * percent() || percent() == 100) {
            return;
        }
        long rows = tableRows.getAsLong();
        if (rows > unguarded && deletes * 100 > rows * percent()) {
            throw new Failure(String.format(
                    Locale.ROOT,
                    "This run would delete %,d of the table's %,d rows, which is over %d%%, so it stopped. If that is right, "
                            + "run with --allow-mass-delete, or give the route a higher maxDeletePercent or allowMassDelete: true.",
                    deletes,
                    rows,
                    percent()));
        }
    }

    /** With this many rows left, the deletes pass, and with fewer the table's exact size decides. */
    public long rowsThatSuffice(long deletes) {
        return Math.max(SMALL_TABLE, deletes * (100 - percent()) / Math.max(1, percent()) + 1);
    }
}
