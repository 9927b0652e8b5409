package dev.landfall.load;

import dev.landfall.data.Batch;
import dev.landfall.ledger.RowAction;
import java.util.Optional;
import java.util.function.Consumer;

/** After every slice: finds the keys that the pass did not meet, and guards against a mass delete. */
public final class DeleteFinder {
    public boolean isWanted(PlannedPass pass) {
        return (pass.plan().findsDeletes()
                        || pass.plan().findsLostElements()
                        || pass.purpose().compares())
                && pass.purpose().readsRows();
    }

    /** The deletes are committed as one more slice. */
    public StagedSlice encodeVanishedKeys(PlannedPass pass) {
        pass.commits().requireAllSlices();
        try (SliceWriter writer = new SliceWriter(pass, null)) {
            Consumer<Batch> deletes = keys -> {
                pass.keepAlive();
                // A vanished key has the mark of its last version, which does not say when it went.
                keys.clearMarks();
                writer.write(keys, row -> RowAction.DELETE);
            };
            if ((pass.plan().findsDeletes() || pass.plan().findsLostElements())
                    && !(pass.purpose() instanceof Purpose.Compare)) {
                pass.guard()
                        .vanished(pass.ledger()
                                .findVanished(
                                        pass.plan().findsDeletes(),
                                        pass.plan().pass().from(),
                                        deletes));
            }
            if (pass.comparison() != null) {
                pass.comparison().finish(pass.ledger(), deletes);
            }
            return writer.finish(pass.slices().size(), 0, Optional.empty());
        }
    }

    /** The last chance to refuse the pass. */
    public PlannedPass refuseMassDelete(PlannedPass pass) {
        boolean guarded = !pass.purpose().allowsMassDelete()
                && !pass.load().spec().options().allowMassDelete();
        if (guarded && pass.load().overwrites()) {
            if (pass.purpose().readsRows() && !(pass.purpose() instanceof Purpose.Compare)) {
                pass.guard().checkShrinkingTo(pass.commits().counts().read());
            }
        } else if (guarded && pass.comparison() != null) {
            pass.guard()
                    .limit
                    .check(pass.commits().counts().deleted(), pass.comparison().image()::rows);
        } else if (guarded) {
            pass.guard().check();
        }
        return pass;
    }
}
