package dev.landfall.table;

import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** Sleeping, for code that has nothing better to do with an interrupt than stop. */
public final class Pause {
    private Pause() {}

    public static void of(Duration span) {
        try {
            TimeUnit.NANOSECONDS.sleep(span.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("Interrupted while waiting.", e);
        }
    }
}
