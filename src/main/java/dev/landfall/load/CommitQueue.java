package dev.landfall.load;

import dev.landfall.data.Extract;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.LedgerState;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.load.plan.Pass;
import dev.landfall.load.plan.Plan;
import dev.landfall.target.StagedChanges;
import dev.landfall.target.TableWriter;
import dev.landfall.util.Failure;
import dev.landfall.util.TempFolder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Commits the slices of one pass in their order, whatever order they were staged in. Thread-safe. */
final class CommitQueue {
    private final Plan plan;
    private final TableWriter writer;
    private final Ledger ledger;
    private final SliceQueue slices;
    private final boolean commitsOnce;
    private final BadRows badRows;
    private final TempFolder temp;
    private final Map<Integer, StagedSlice> waiting = new ConcurrentSkipListMap<>();
    private final AtomicBoolean committing = new AtomicBoolean();
    private @Nullable Checkpoint stored;
    private int next;
    private boolean hasCommitted;
    private Counts committed = Counts.NONE;
    /** After a commit that failed, the ledger may describe rows that never landed, so no other may follow. */
    private boolean broken;

    CommitQueue(
            Plan plan,
            @Nullable Checkpoint stored,
            TableWriter writer,
            Ledger ledger,
            SliceQueue slices,
            boolean atOnce,
            BadRows badRows,
            TempFolder temp) {
        this.badRows = badRows;
        this.commitsOnce = plan.commitsOnce() || atOnce;
        this.plan = plan;
        this.stored = stored;
        this.writer = writer;
        this.ledger = ledger;
        this.slices = slices;
        this.temp = temp;
    }

    void add(StagedSlice slice) {
        waiting.put(slice.index(), slice);
    }

    /** Everything in this pass so far, committed or not. */
    synchronized Counts counts() {
        return waiting.values().stream().map(StagedSlice::counts).reduce(committed, Counts::plus);
    }

    synchronized boolean hasCommitted() {
        return hasCommitted;
    }

    synchronized void requireAllSlices() {
        if (broken || !IntStream.range(next, slices.size()).allMatch(waiting::containsKey)) {
            throw new Failure("Part of the table was not read, so the pass was not completed. Please report this.");
        }
    }

    /** A worker that finds another committing reads on, since that one will come to its slice too. */
    void commitReady() {
        if (committing.compareAndSet(false, true)) {
            try {
                while (commitSome()) {
                    /* More may have been staged meanwhile. */
                }
            } finally {
                committing.set(false);
            }
        }
    }

    /** The last slice goes with the watermark. Deletes wait for it too, so that the guard sees them all. */
    private synchronized boolean commitSome() {
        if (broken || commitsOnce) {
            return false;
        }
        List<StagedSlice> ready = IntStream.range(next, slices.size() - 1)
                .mapToObj(waiting::get)
                .takeWhile(slice -> slice != null && slice.changes().deletes().isEmpty())
                .toList();
        // Slices that send nothing wait for one that does, so that an idle run writes nothing.
        if (ready.stream().anyMatch(slice -> slice.changes().files() > 0) && !badRows.failsPass()) {
            badRows.store();
            next += ready.size();
            commit(ready, (state, rows) -> plan.partly(slices.get(next - 1).rest(), state, rows), false);
            return true;
        }
        return false;
    }

    /** Commits all that is left, and moves the watermark. */
    synchronized Checkpoint commitLast(Optional<Checkpoint.SourceState> source, Duration overlap) {
        requireAllSlices();
        badRows.requireNone();
        badRows.store();
        if (plan.replaces() && stored != null && changesNothing(stored, source)) {
            long read = counts().read();
            waiting.clear();
            committed = new Counts(read, read, 0, 0, 0, 0, 0);
            return stored;
        }
        Optional<Extract.Slice> last =
                slices.size() == 0 ? Optional.empty() : Optional.of(slices.get(slices.size() - 1));
        Optional<String> bookmark = last.flatMap(Extract.Slice::bookmark);
        Plan read = last.flatMap(Extract.Slice::newestRead)
                .map(newest -> plan.having(newest, overlap, Instant.now()))
                .orElse(plan);
        return commit(
                List.copyOf(waiting.values()),
                (state, rows) -> {
                    Checkpoint completed = read.completed(state, rows, bookmark);
                    completed = plan.replaces() ? completed.with(ledger.content()) : completed;
                    completed = source.map(completed::with).orElse(completed);
                    return rows > 0
                            ? completed
                            : completed.withoutRowsSince(Optional.ofNullable(stored), badRows.count() > 0);
                },
                true);
    }

    /** A repair replaces the table even so, since it is the table that may have changed. */
    private boolean changesNothing(Checkpoint before, Optional<Checkpoint.SourceState> source) {
        return ledger.content().equals(before.content())
                && plan.base().shape().equals(before.shape())
                && Objects.equals(source.orElse(null), before.memo())
                && plan.pass().kind() != Pass.Kind.COMPARISON;
    }

    /** What the source last had committed of its own account. */
    synchronized Optional<Checkpoint.SourceState> storedSourceState() {
        return Optional.ofNullable(stored).map(Checkpoint::memo);
    }

    private Checkpoint commit(
            List<StagedSlice> ready, BiFunction<LedgerState, Long, Checkpoint> checkpointAfter, boolean last) {
        broken = true;
        StagedChanges changes = StagedChanges.NONE;
        Counts counts = committed;
        for (StagedSlice slice : ready) {
            waiting.remove(slice.index());
            changes = changes.plus(slice.changes());
            counts = counts.plus(slice.counts());
            slice.entries().ifPresent(ledger::include);
        }
        if (plan.mapping().grew() && counts.files() == 0) {
            changes = writer.stageColumns(plan.mapping().landed(), temp);
            counts = counts.plus(new Counts(0, 0, 0, 0, changes.files(), changes.bytes(), 0));
        }
        Checkpoint checkpoint = checkpointAfter.apply(ledger.stage(last), counts.written());
        if (changes.files() > 0 || !checkpoint.equals(stored) || writer.needsCommit()) {
            writer.commit(changes, checkpoint.toJson(), checkpoint.kept(), last);
            stored = checkpoint;
            hasCommitted = true;
        }
        committed = counts;
        broken = false;
        return checkpoint;
    }
}
