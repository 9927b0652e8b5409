package dev.landfall.service;

import dev.landfall.status.Pauses;
import dev.landfall.util.Failure;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Keeps the service's tables paused as the target has it stored. Thread-safe. */
final class PausedTables {

    private final Pauses stored;
    private final ScheduledTables.Starter starter;
    private final Map<String, Boolean> unstored = new HashMap<>();
    private volatile Set<String> paused = Set.of();

    PausedTables(Pauses stored, ScheduledTables.Starter starter) {
        this.stored = stored;
        this.starter = starter;
    }

    boolean has(String id) {
        return paused.contains(id);
    }

    /** It takes effect at once, even while the target cannot store it. */
    synchronized void set(ScheduledTable scheduled, boolean isPaused) {
        unstored.put(scheduled.spec().id(), isPaused);
        apply(scheduled, isPaused);
        refresh(List.of());
    }

    /** Stores what is new here, and takes in what is new there. */
    synchronized void refresh(Collection<ScheduledTable> tables) {
        try {
            unstored.forEach(stored::set);
            unstored.clear();
            paused = stored.read();
        } catch (Failure e) {
            // The tables' own runs tell of a target that is down.
            return;
        }
        tables.forEach(scheduled -> apply(scheduled, has(scheduled.spec().id())));
    }

    private void apply(ScheduledTable scheduled, boolean isPaused) {
        if (scheduled.setPaused(isPaused)) {
            starter.ask(scheduled, true);
        }
    }
}
