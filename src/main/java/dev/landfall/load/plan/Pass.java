package dev.landfall.load.plan;

import dev.landfall.data.Floor;
import dev.landfall.util.Names;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One read of a table. It is stored with each commit until it is complete, so that another run can finish it.
 *
 * @param next the position to adopt at the end; null for a snapshot table
 * @param fills whether it gives every row all the columns that the table has now
 * @param rest the source's description of the slices that are not yet committed; empty before the first commit
 */
public record Pass(
        Kind kind,
        @Nullable Floor from,
        @Nullable WatermarkPosition next,
        Instant began,
        boolean fills,
        List<String> rest) {

    public enum Kind {
        FIRST_LOAD,
        INCREMENT,
        NEW_FILES,
        REREAD,
        SNAPSHOT,
        OVERWRITE,
        RECONCILE,
        BACKFILL,
        RECOVERY,
        COMPARISON;

        /** Whether it reads the whole table, as far back as the route reads at all. */
        public boolean isFull() {
            return this != INCREMENT && this != NEW_FILES && this != REREAD;
        }

        public String label() {
            return Names.fold(name()).replace('_', ' ');
        }
    }

    /** The watermark bounds, for people. */
    public String window() {
        if (next == null) {
            return kind == Kind.NEW_FILES ? "files that have not landed" : "all rows";
        }
        return (from == null ? "from the start" : from.toString())
                + (next.newest() == null ? "" : " to " + next.newest());
    }

    Pass withRest(List<String> newRest) {
        return new Pass(kind, from, next, began, fills, newRest);
    }

    Pass withNext(WatermarkPosition newNext) {
        return new Pass(kind, from, newNext, began, fills, rest);
    }

    Pass notFilling() {
        return new Pass(kind, from, next, began, false, rest);
    }
}
