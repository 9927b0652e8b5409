package dev.landfall.plan;

import org.jspecify.annotations.Nullable;

/** What the command line asks of one run, beyond the route's own options. */
public record Request(
        boolean reconcile,
        boolean allowMassDelete,
        @Nullable String rereadFrom) {
    public static final Request PLAIN = new Request(false, false, null);
}
