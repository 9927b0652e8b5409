package dev.landfall.target;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** A lease that tells other writers to keep off. Safety does not depend on it. Its components' names are the state format. */
public record Claim(ClaimHolder holder, Instant until) {
    private static final Duration LEASE = Duration.ofMinutes(10);
    private static final Duration HALF_LEASE = LEASE.dividedBy(2);

    public static Claim startingAt(Instant now, ClaimHolder holder) {
        return new Claim(holder, now.plus(LEASE));
    }

    public boolean isHalfSpent(Instant now) {
        return now.plus(HALF_LEASE).isAfter(until);
    }

    /** Throws unless it has expired, or its holder is certainly not writing. */
    public void requireOver(Object claimed, ClaimHolder asker, Instant now) {
        if (until.isAfter(now) && !asker.mayReplace(holder)) {
            throw new TableHeldException("%s is held by %s, until it finishes or %s."
                    .formatted(claimed, holder, until.truncatedTo(ChronoUnit.SECONDS)));
        }
    }
}
