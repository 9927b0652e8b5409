package dev.landfall.service;

import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Spec;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One table in the service. It outlives changes of the table's route, so the table never runs beside itself. */
final class ScheduledTable {
    private enum Activity {
        IDLE,
        WAITING,
        RUNNING
    }

    private Spec spec;
    private Activity activity = Activity.IDLE;
    private boolean again;
    private boolean paused;
    private boolean missedRun;
    private boolean retired;
    private @Nullable Spec inUse;
    private Instant since = Instant.now();
    private Instant endedAt = Instant.MIN;
    private boolean unfinished;

    ScheduledTable(Spec spec) {
        this.spec = spec;
    }

    synchronized Spec spec() {
        return spec;
    }

    synchronized void follow(Spec changed) {
        spec = changed;
        since = retired ? Instant.now() : since;
        retired = false;
    }

    synchronized void retire() {
        retired = true;
    }

    synchronized boolean isRetired() {
        return retired;
    }

    /** Whether the caller must queue a run. With {@code evenIfRunning}, a run that is under way is followed by another. */
    synchronized boolean ask(boolean evenIfRunning) {
        if (activity == Activity.IDLE) {
            activity = Activity.WAITING;
            return true;
        }
        again |= evenIfRunning && activity == Activity.RUNNING;
        return false;
    }

    /** The route as it is now; empty if the table has left the config meanwhile. */
    synchronized Optional<Spec> begin() {
        activity = Activity.RUNNING;
        inUse = retired ? null : spec;
        return Optional.ofNullable(inUse);
    }

    /** Whether the caller must queue another run. */
    synchronized boolean end(boolean worthAnotherTry) {
        unfinished = worthAnotherTry;
        endedAt = Instant.now();
        activity = again ? Activity.WAITING : Activity.IDLE;
        again = false;
        inUse = null;
        return activity == Activity.WAITING;
    }

    /** Whether it has rested since a run that was held or met a transient error; with {@code suspect}, since any run. */
    synchronized boolean isDueAgain(Duration rest, boolean suspect) {
        return (unfinished || suspect) && endedAt.plus(rest).isBefore(Instant.now());
    }

    synchronized boolean isBusy() {
        return activity != Activity.IDLE;
    }

    synchronized boolean uses(Pipeline config) {
        return inUse != null
                && config.specs()
                        .contains(inUse.listedBy().map(Spec.class::cast).orElse(inUse));
    }

    /** Returns whether a run is due, since one was asked for during the pause that this ends. */
    synchronized boolean setPaused(boolean now) {
        boolean isDue = missedRun && !now;
        since = paused && !now ? Instant.now() : since;
        paused = now;
        missedRun &= now;
        return isDue;
    }

    /** Like {@link #ask}, but a pause puts the run off. */
    synchronized boolean askUnlessPaused(boolean evenIfRunning) {
        missedRun |= paused;
        return !paused && ask(evenIfRunning);
    }

    synchronized boolean isPaused() {
        return paused;
    }

    /** When the service began to run it. */
    synchronized Instant since() {
        return since;
    }
}
