package dev.landfall.workflow;

import dev.landfall.data.Origin;
import dev.landfall.target.Claim;
import dev.landfall.target.ClaimHolder;
import dev.landfall.target.PipelineFiles;
import dev.landfall.target.StateFormat;
import dev.landfall.target.TableHeldException;
import dev.landfall.util.Cleanup;
import dev.landfall.util.Delays;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two processes from running one step at once. Thread-safe.
 *
 * <p>Each taker writes a file of its own and then looks for the others'. Of two that take at once, at least one sees the other.
 */
public final class StepClaims implements AutoCloseable {
    private static final int TRIES = 4;
    private static final long RENEW_MINUTES = 2;

    /** The names of these components are the state format. */
    public record Stored(int format, Claim claim) {}

    private final PipelineFiles files;
    private final String pipeline;
    private final ClaimHolder holder;
    private final InstantSource clock;
    /** The file of each claim that this process has, by its step's id. */
    private final Map<String, String> held = new ConcurrentHashMap<>();

    private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
    private @Nullable Future<?> renewals;

    public StepClaims(PipelineFiles files, String pipeline, ClaimHolder holder, InstantSource clock) {
        this.files = files;
        this.pipeline = pipeline;
        this.holder = holder;
        this.clock = clock;
    }

    /** Throws {@link TableHeldException} if another process is running the step */
    public void take(String step) {
        String prefix = "_landfall_claim_" + Origin.digest(List.of(pipeline, step)) + "_";
        for (int tries = 1; ; tries++) {
            String own = prefix + UUID.randomUUID();
            requireNoOther(step, prefix, own);
            try {
                held.put(step, own);
                write(own);
                requireNoOther(step, prefix, own);
                keepRenewing();
                return;
            } catch (Failure e) {
                release(step);
                if (tries == TRIES || !(e instanceof TableHeldException)) {
                    throw e;
                }
                // The other may have seen this claim, and given way too.
                Delays.of(Duration.ofMillis(ThreadLocalRandom.current().nextLong(50, 200L * tries)));
            }
        }
    }

    private void requireNoOther(String step, String prefix, String own) {
        for (String file : files.list()) {
            if (file.startsWith(prefix) && !file.equals(own)) {
                files.read(file)
                        .map(content -> StateFormat.read(content, Stored.class, file))
                        .ifPresent(other -> other.claim.requireOver(step, holder, clock.instant()));
                files.delete(file);
            }
        }
    }

    private void write(String file) {
        files.write(file, Json.bytes(new Stored(StateFormat.VERSION, Claim.startingAt(clock.instant(), holder))));
    }

    private synchronized void keepRenewing() {
        if (renewals == null) {
            renewals = timer.scheduleWithFixedDelay(this::renew, RENEW_MINUTES, RENEW_MINUTES, TimeUnit.MINUTES);
        }
    }

    /** A lease outlasts several renewals that fail. */
    synchronized void renew() {
        held.values().forEach(file -> Cleanup.quietly(() -> write(file)));
    }

    /** Does nothing if the step is not claimed. A claim that cannot be removed runs out. */
    public synchronized void release(String step) {
        Optional.ofNullable(held.remove(step)).ifPresent(file -> Cleanup.quietly(() -> files.delete(file)));
    }

    @Override
    public void close() {
        timer.shutdown();
        List.copyOf(held.keySet()).forEach(this::release);
    }
}
