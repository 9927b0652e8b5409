package dev.landfall.pipeline;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The shared route options that steer planning.
 *
 * @param startAdopted whether the table's start is, or may be, a control table's and not the route's
 */
public record LoadOptions(
        Duration overlap,
        @Nullable String startAt,
        boolean startAdopted,
        @Nullable Duration maxAge,
        @Nullable Duration reconcileEvery,
        boolean backfill,
        boolean auditColumns,
        boolean allowMassDelete,
        Safeguards safeguards) {

    public static final Duration DEFAULT_OVERLAP = Duration.ofMinutes(15);

    public LoadOptions within(@Nullable String newStartAt, @Nullable Duration newMaxAge) {
        return new LoadOptions(
                overlap,
                newStartAt,
                false,
                newMaxAge,
                reconcileEvery,
                backfill,
                auditColumns,
                allowMassDelete,
                safeguards);
    }

    public LoadOptions adopting(@Nullable String start) {
        return new LoadOptions(
                overlap, start, true, maxAge, reconcileEvery, backfill, auditColumns, allowMassDelete, safeguards);
    }

    /** Makes the next pass a full one. */
    public LoadOptions reconcilingNow() {
        return new LoadOptions(
                overlap,
                startAt,
                startAdopted,
                maxAge,
                Duration.ZERO,
                backfill,
                auditColumns,
                allowMassDelete,
                safeguards);
    }

    LoadOptions guardedBy(Safeguards other) {
        return new LoadOptions(
                overlap, startAt, startAdopted, maxAge, reconcileEvery, backfill, auditColumns, allowMassDelete, other);
    }
}
