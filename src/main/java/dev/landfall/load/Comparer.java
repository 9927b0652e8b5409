package dev.landfall.load;

import dev.landfall.target.ForeignEdit;
import dev.landfall.util.Failure;
import java.util.Optional;

/** Reads the target's rows for a pass that compares or repairs. */
public final class Comparer {
    public boolean isWanted(PlannedPass pass) {
        return pass.purpose().compares();
    }

    /** Commits that the target has yet to apply would show as differences, so those come first. */
    public PlannedPass readTarget(PlannedPass pass) {
        pass.writer().foreignEdit().ifPresent(edit -> requireComparable(pass, edit));
        pass.load().progress().awaitIdle();
        return pass.comparedWith(new Comparison(pass.input(), pass.plan()));
    }

    /** A repair vouches for the whole table, so it must not pass over rows that may have been changed. */
    private static void requireComparable(PlannedPass pass, ForeignEdit edit) {
        if (pass.purpose() instanceof Purpose.Repair repair && repair.acceptsUnchecked()) {
            return;
        }
        unchecked(pass, edit).ifPresent(rows -> {
            throw new Failure(("Another engine has changed the table (%s), and %s cannot be compared or put back. "
                            + "Restore version %d, or accept them as they are with: landfall compare ID --repair --yes")
                    .formatted(edit.evidence(), rows, edit.version()));
        });
    }

    private static Optional<String> unchecked(PlannedPass pass, ForeignEdit edit) {
        if (edit.touchesHistory()) {
            return Optional.of("its closed versions");
        } else if (pass.input()
                .extract()
                .feed()
                .filter(feed -> feed.rowsUnreadable() > 0)
                .isPresent()) {
            return Optional.of("the rows of files that have gone or changed");
        }
        return Optional.ofNullable(pass.load().options().maxAge()).map(any -> "the rows that are older than maxAge");
    }
}
