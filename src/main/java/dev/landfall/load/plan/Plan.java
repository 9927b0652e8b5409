package dev.landfall.load.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.Floor;
import dev.landfall.data.Probe;
import dev.landfall.data.Watermark;
import dev.landfall.ledger.LedgerOptions;
import dev.landfall.ledger.LedgerState;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What one pass will do.
 *
 * @param base the checkpoint to build on, with today's schema and selection but the old position
 * @param bound no pass reads below this, by {@code startAt} or {@code maxAge}
 * @param findsDeletes whether keys that the pass does not meet are deleted
 * @param notes what the user should know, though nothing is wrong
 */
public record Plan(
        Checkpoint base,
        Pass pass,
        SchemaMapping mapping,
        LedgerOptions ledgerOptions,
        @Nullable Floor bound,
        boolean findsDeletes,
        List<String> notes) {
    public boolean isResumed() {
        return !pass.rest().isEmpty();
    }

    /** Whether its rows take the place of all that the table has. */
    public boolean replaces() {
        return ledgerOptions.replaces();
    }

    /** Whether nothing may be committed until every slice has been read. */
    public boolean commitsOnce() {
        return findsDeletes
                || findsLostElements()
                || replaces()
                || ledgerOptions.rebuilds()
                || pass.kind() == Pass.Kind.COMPARISON;
    }

    /** Otherwise every run sees every change, deletes included. */
    public boolean isIncrementalByColumn() {
        return RetainedState.byColumn(base.progress().tracking());
    }

    /** An ordinary run in place of this pass would find a changed row with at least this mark. */
    public long lowestMarkDue() {
        WatermarkPosition position = base.progress().position();
        boolean looksAtAll = position == null || base.shape().backfillDue() || !isIncrementalByColumn();
        return Floor.lowestMarkCovered(
                looksAtAll ? null : requireNonNull(position).floor());
    }

    /** Whether a record's elements that the pass does not meet are deleted. A comparison finds those by itself. */
    public boolean findsLostElements() {
        return ledgerOptions.parentKeys() > 0
                && !base.ledger().segments().isEmpty()
                && pass.kind() != Pass.Kind.COMPARISON;
    }

    /** For a source that shows its newest watermark only in its rows, once they have all been read. */
    public Plan having(Watermark newestRead, Duration overlap, Instant now) {
        Duration reading =
                Duration.between(pass.began(), now).abs().plusNanos(1000).truncatedTo(ChronoUnit.MICROS);
        WatermarkPosition next = requireNonNull(pass.next())
                .after(Probe.clockOnly(pass.began()).with(newestRead, false, false), overlap, reading);
        return new Plan(base, pass.withNext(next), mapping, ledgerOptions, bound, findsDeletes, notes);
    }

    /** The checkpoint after some of the slices. */
    public Checkpoint partly(List<String> rest, LedgerState ledger, long rowsSent) {
        return new Checkpoint(
                base.shape(),
                base.progress(),
                pass.withRest(rest),
                ledger,
                base.reconciled(),
                base.rowsSent() + rowsSent,
                base.memo(),
                base.content(),
                null);
    }

    /** The checkpoint after the last slice. Only here does the watermark move. */
    public Checkpoint completed(LedgerState ledger, long rowsSent, Optional<String> bookmark) {
        Checkpoint.LandedColumns shape = base.shape();
        Checkpoint.Progress progress = base.progress();
        Floor reach = ledgerOptions.rebuilds() ? Floor.higher(ledger.reach(), pass.from()) : ledger.reach();
        if (!ledger.keepsHistory()) {
            reach = ledgerOptions.schema().keyed()
                    ? ledgerOptions.nextFloor()
                    : Floor.higher(reach, ledgerOptions.nextFloor());
        } else if (ledgerOptions.schema().keyed() && pass.kind().isFull()) {
            reach = null;
        }
        boolean reconciles = pass.next() != null && pass.kind().isFull() && ledger.keepsHistory();
        return new Checkpoint(
                pass.fills() ? shape.filled() : shape,
                progress.at(pass.next(), bookmark.orElse(progress.bookmark())),
                null,
                ledger.reaching(reach),
                new Checkpoint.Reconciled(
                        reconciles ? pass.began() : base.reconciled().at(),
                        // A repair has asked the mirror itself which rows it has.
                        pass.kind() == Pass.Kind.COMPARISON
                                ? null
                                : base.reconciled().blindBefore()),
                base.rowsSent() + rowsSent,
                base.memo(),
                base.content(),
                null);
    }
}
