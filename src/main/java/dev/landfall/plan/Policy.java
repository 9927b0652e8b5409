package dev.landfall.plan;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The shared route options that steer planning. */
public record Policy(
        Duration overlap,
        @Nullable String startAt,
        @Nullable Duration maxAge,
        @Nullable Duration reconcileEvery,
        boolean backfill,
        boolean auditColumns,
        boolean allowMassDelete) {

    public static final Duration DEFAULT_OVERLAP = Duration.ofMinutes(15);

    public Policy within(@Nullable String newStartAt, @Nullable Duration newMaxAge) {
        return new Policy(overlap, newStartAt, newMaxAge, reconcileEvery, backfill, auditColumns, allowMassDelete);
    }
}
