package dev.landfall.config;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** When a table runs, and when it counts as stale. */
public record Timing(Schedule schedule, @Nullable Duration staleAfter) {
    private static final Duration ALLOWANCE = Duration.ofMinutes(10);

    /** By default, once it has missed two runs and had some time to finish the second. */
    public Instant staleAt(Instant lastSuccess) {
        return staleAfter != null
                ? lastSuccess.plus(staleAfter)
                : schedule.after(schedule.after(lastSuccess)).plus(ALLOWANCE);
    }
}
