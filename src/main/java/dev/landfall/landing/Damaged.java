package dev.landfall.landing;

import dev.landfall.table.Failure;
import org.jspecify.annotations.Nullable;

/** A table's state is unusable. Nothing is guessed: only a reseed goes on from here. */
public final class Damaged extends Failure {
    public Damaged(String problem, @Nullable Throwable cause) {
        super(problem + ". Rebuild the table with: landfall reseed ID --yes", cause);
    }
}
