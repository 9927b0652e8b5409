package dev.landfall.landing;

import dev.landfall.table.Failure;
import dev.landfall.table.Secret;

/** Housekeeping that must not change the outcome of the work before it. The next claim removes what is left. */
final class Tidy {
    private static final System.Logger LOG = System.getLogger(Tidy.class.getName());

    private Tidy() {}

    static void quietly(Runnable cleanup) {
        try {
            cleanup.run();
        } catch (Failure e) {
            LOG.log(System.Logger.Level.DEBUG, () -> "Left for the next run: " + Secret.redact(e.getMessage()));
        }
    }
}
