package dev.landfall.load.plan;

import dev.landfall.data.Extract;
import dev.landfall.data.Floor;
import dev.landfall.data.Origin;
import dev.landfall.data.Watermark;
import dev.landfall.ledger.LedgerOptions;
import dev.landfall.ledger.LedgerState;
import dev.landfall.ledger.Segment;
import dev.landfall.load.Purpose;
import dev.landfall.pipeline.LoadOptions;
import dev.landfall.target.Target;
import dev.landfall.util.Failure;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out one pass from the last checkpoint, the route and what the source says now. */
public final class Planner {
    /** An append-only table that has sent fewer rows keeps them all in its ledger. */
    private static final long SMALL_LEDGER = 10_000;

    private final @Nullable Checkpoint previous;
    private final Extract extract;
    private final Origin origin;
    private final LoadOptions options;
    private final Purpose purpose;
    private final SchemaMapping mapping;
    private final boolean keyed;
    private final RetainedState retained;
    private final boolean backfillDue;
    private final boolean stepsChanged;
    private final List<String> notes = new ArrayList<>();

    private Planner(
            @Nullable Checkpoint previous,
            Extract extract,
            LoadOptions options,
            Purpose purpose,
            Target.Traits target) {
        this.previous = previous;
        this.extract = extract;
        this.origin = extract.origin();
        this.options = options;
        this.purpose = purpose;
        if (purpose.rereadFrom() != null && !RetainedState.byColumn(origin.watermark())) {
            throw new Failure("reread needs a route with a watermarkColumn. Use: landfall run ID --reconcile");
        }
        this.mapping = SchemaMapping.of(
                extract, previous == null ? null : previous.shape(), options.auditColumns(), target.reservedColumns());
        this.keyed = mapping.landed().keyed();
        this.retained = previous == null
                ? RetainedState.fresh(origin, options)
                : RetainedState.of(previous, origin, options, purpose);
        this.stepsChanged = mapping.hasOtherStepsThan(previous);
        if (stepsChanged && !keyed) {
            throw new Failure(
                    "The route's row steps have changed, and an append-only table cannot replace the rows that the old ones made. Undo the change, or use: landfall reseed ID --yes");
        }
        this.backfillDue = keyed
                && previous != null
                && (stepsChanged
                        || (previous.shape().backfillDue()
                                && (options.backfill() || previous.shape().rowSteps() != null))
                        || (options.backfill() && !mapping.gained().isEmpty()));
        if (stepsChanged && origin.watermark() != null) {
            notes.add("The row steps have changed, so all rows are read again."
                    + (options.maxAge() == null ? "" : " Those older than maxAge stay as the old steps made them."));
        }
    }

    public static Plan plan(
            @Nullable Checkpoint previous,
            Extract extract,
            LoadOptions options,
            Purpose purpose,
            Target.Traits target) {
        return extract.feed().isPresent()
                ? FeedPlanner.plan(previous, extract, options, purpose, target)
                : new Planner(previous, extract, options, purpose, target).plan(target.marksUpdates());
    }

    /** The highest watermark that the run wants, if it has one. */
    public static Optional<Watermark> lastWanted(Origin origin, Purpose purpose) {
        return Optional.ofNullable(purpose.rereadTo()).map(text -> RetainedState.value(origin, text, "--to"));
    }

    /** {@code loadsHistory} forces the whole ledger to be consulted. */
    private Plan plan(boolean loadsHistory) {
        LedgerState ledger = keyed ? retained.ledger() : retained.ledger().blurring(mapping.changed());
        Checkpoint.Reconciled reconciled =
                previous == null ? new Checkpoint.Reconciled(null, null) : previous.reconciled();
        Checkpoint.Progress progress = retained.progress();
        Floor bound = progress.start();
        Pass pending = retained.pending();
        if ((purpose.compares() || purpose.rereadTo() != null)
                && (previous == null || pending != null || !ledger.blurred().isEmpty())) {
            throw new Failure(
                    "The table has not landed yet, or has a load or a change of columns to finish. First use: landfall run ID");
        }
        boolean needsWholeLedger = keyed && mapping.traits().needsWholeLedger();
        boolean knowsAllSent = needsWholeLedger && ledger.keepsHistory() && ledger.reach() == null;
        Pass pass;
        if (pending != null) {
            pass = mapping.gained().isEmpty() && !stepsChanged ? pending : pending.notFilling();
        } else {
            boolean startsHistory = (wantsHistory() || needsWholeLedger) && !ledger.keepsHistory();
            ledger = startsHistory ? ledger.keepingHistory() : ledger;
            if (origin.watermark() == null) {
                pass = snapshot();
            } else {
                WatermarkPlanner.Result result = new WatermarkPlanner(
                                extract, options, purpose, retained, ledger, usualKind())
                        .plan(startsHistory ? null : reconciled.at());
                pass = result.pass();
                progress = result.progress();
                ledger = result.ledger();
                bound = result.bound();
                notes.addAll(result.notes());
                reconciled = result.leavesRowsBehind()
                        ? new Checkpoint.Reconciled(reconciled.at(), pass.began())
                        : reconciled;
            }
            if (startsHistory && previous != null && keyed) {
                reconciled = new Checkpoint.Reconciled(null, pass.began());
                notes.add("Rows deleted at the source before now were not tracked, so they may stay in the mirror. "
                        + "compare --repair removes them.");
            }
        }
        boolean full = pass.kind().isFull();
        boolean wantsDeletes = options.reconcileEvery() != null
                || (!mapping.traits().deletesOnlyIfAsked() && (wantsHistory() || !needsWholeLedger));
        boolean findsDeletes = keyed
                && full
                && wantsDeletes
                && pending == null
                && ledger.keepsHistory()
                && !ledger.segments().isEmpty();
        LedgerOptions terms = new LedgerOptions(
                mapping.landed(),
                mapping.supplied(),
                loadsHistory || full || needsWholeLedger || (!keyed && readsAgedRows(pass, ledger)),
                pass.kind() == Pass.Kind.FIRST_LOAD
                        || knowsAllSent
                        || (findsDeletes && reconciled.blindBefore() == null),
                origin.keysEnforced(),
                false,
                pending == null && !ledger.blurred().isEmpty(),
                pass.next() == null ? null : ledgerFloor(pass.next(), ledger),
                null,
                false,
                mapping.traits().parentKeys());
        Checkpoint base = new Checkpoint(
                mapping.shapeAfter(previous, backfillDue),
                progress,
                null,
                ledger,
                reconciled,
                previous == null ? 0 : previous.rowsSent(),
                null,
                null,
                null);
        List<String> allNotes = Stream.of(origin.caveats(), mapping.notes(full), notes)
                .flatMap(List::stream)
                .toList();
        return new Plan(base, pass, mapping, terms, bound, findsDeletes, allNotes);
    }

    private boolean wantsHistory() {
        return !RetainedState.byColumn(origin.watermark()) || options.reconcileEvery() != null;
    }

    private Pass snapshot() {
        Pass.Kind kind = previous == null ? Pass.Kind.FIRST_LOAD : Pass.Kind.SNAPSHOT;
        return new Pass(purpose.compares() ? Pass.Kind.COMPARISON : kind, null, null, Instant.now(), true, List.of());
    }

    private Pass.Kind usualKind() {
        if (retained.progress().position() == null) {
            return previous == null ? Pass.Kind.FIRST_LOAD : Pass.Kind.RECOVERY;
        }
        if (purpose.rereadFrom() != null) {
            return Pass.Kind.REREAD;
        }
        return backfillDue ? Pass.Kind.BACKFILL : Pass.Kind.INCREMENT;
    }

    private boolean readsAgedRows(Pass pass, LedgerState ledger) {
        WatermarkPosition position = retained.progress().position();
        return !ledger.blurred().isEmpty()
                || (position != null
                        && Floor.isBelow(pass.from(), Floor.higher(position.floor(), position.formerFloor())));
    }

    /**
     * From where the ledger must recognise rows after this pass. Those of an append-only table would land twice if it
     * did not, so it also covers the rows that a restore can make it read again.
     */
    private @Nullable Floor ledgerFloor(WatermarkPosition next, LedgerState ledger) {
        RowSample sample = next.sample();
        Watermark newest = next.newest();
        if (keyed || newest == null) {
            return next.floor();
        }
        if (sample == null) {
            return newest.kind() == Watermark.Kind.NUMBER
                    ? Floor.lower(
                            next.floor(),
                            Floor.at(new Watermark(
                                    newest.kind(), newest.value().subtract(BigDecimal.valueOf(RowSample.DEPTH)))))
                    : next.floor();
        }
        return sample.complete()
                        && ledger.recent().stream().mapToLong(Segment::entries).sum() < SMALL_LEDGER
                ? null
                : Floor.lower(next.floor(), sample.lowest().orElse(next.floor()));
    }
}
