package dev.landfall.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.ledger.LedgerState;
import dev.landfall.ledger.Terms;
import dev.landfall.table.Extract;
import dev.landfall.table.Failure;
import dev.landfall.table.Floor;
import dev.landfall.table.Origin;
import dev.landfall.table.Probe;
import dev.landfall.table.Watermark;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Works out one pass from the last checkpoint, the route and what the source says now. */
public final class Planner {
    private final @Nullable Checkpoint previous;
    private final Extract extract;
    private final Origin origin;
    private final Policy policy;
    private final Request request;
    private final Layout layout;
    private final boolean keyed;
    private final Continuity continuity;
    private final boolean backfillDue;
    private final List<String> notes = new ArrayList<>();
    private @Nullable Floor oldestAllowed;

    private Planner(@Nullable Checkpoint previous, Extract extract, Policy policy, Request request) {
        this.previous = previous;
        this.extract = extract;
        this.origin = extract.origin();
        this.policy = policy;
        this.request = request;
        if (request.rereadFrom() != null && !Continuity.byColumn(origin.watermark())) {
            throw new Failure("reread needs a route with a watermarkColumn. Use: landfall run ID --reconcile");
        }
        this.layout = Layout.of(extract, previous == null ? null : previous.shape(), policy.auditColumns());
        this.keyed = layout.landed().keyed();
        this.continuity =
                previous == null ? Continuity.fresh(origin, policy) : Continuity.of(previous, origin, policy, request);
        this.backfillDue = keyed
                && policy.backfill()
                && previous != null
                && (previous.shape().backfillDue() || !layout.gained().isEmpty());
    }

    /** {@code loadsHistory} forces the whole ledger to be consulted, which {@code strict-update} needs. */
    public static Plan plan(
            @Nullable Checkpoint previous, Extract extract, Policy policy, Request request, boolean loadsHistory) {
        return extract.feed().isPresent()
                ? FeedPlanner.plan(previous, extract, policy, request, loadsHistory)
                : new Planner(previous, extract, policy, request).plan(loadsHistory);
    }

    private Plan plan(boolean loadsHistory) {
        notes.addAll(origin.caveats());
        notes.addAll(layout.notes());
        LedgerState ledger = keyed ? continuity.ledger() : continuity.ledger().blurring(layout.changed());
        Checkpoint.Reconciled reconciled =
                previous == null ? new Checkpoint.Reconciled(null, null) : previous.reconciled();
        Pass pending = continuity.pending();
        if (request.compare()
                && (previous == null || pending != null || !ledger.blurred().isEmpty())) {
            throw new Failure(
                    "The table has not landed yet, or has a load or a change of columns to finish. First use: landfall run ID");
        }
        Pass pass;
        if (pending != null) {
            pass = layout.gained().isEmpty() ? pending : pending.notFilling();
        } else {
            boolean startsHistory = wantsHistory() && !ledger.keepsHistory();
            ledger = startsHistory ? ledger.keepingHistory() : ledger;
            pass = origin.watermark() == null
                    ? snapshot()
                    : incremental(ledger, startsHistory ? null : reconciled.at());
            if (startsHistory && previous != null && keyed) {
                reconciled = new Checkpoint.Reconciled(null, pass.began());
                notes.add("Rows deleted at the source before now were not tracked, so they may stay in the mirror. "
                        + "compare --repair removes them.");
            }
        }
        boolean full = pass.kind().isFull();
        boolean findsDeletes = keyed
                && full
                && pending == null
                && ledger.keepsHistory()
                && !ledger.segments().isEmpty();
        Terms terms = new Terms(
                layout.landed(),
                layout.supplied(),
                loadsHistory
                        || full
                        || (!keyed
                                && (pass.kind() == Pass.Kind.REREAD
                                        || !ledger.blurred().isEmpty())),
                pass.kind() == Pass.Kind.FIRST_LOAD || (findsDeletes && reconciled.blindBefore() == null),
                origin.keysEnforced(),
                false,
                pending == null && !ledger.blurred().isEmpty(),
                pass.next() == null ? null : pass.next().floor(),
                null);
        Checkpoint base = new Checkpoint(
                layout.shapeAfter(previous, backfillDue),
                progressFor(pass),
                null,
                ledger,
                reconciled,
                previous == null ? 0 : previous.rowsSent(),
                null);
        return new Plan(
                base,
                pass,
                layout,
                terms,
                Floor.higher(base.progress().start(), oldestAllowed),
                findsDeletes,
                List.copyOf(notes));
    }

    private boolean wantsHistory() {
        return !Continuity.byColumn(origin.watermark()) || policy.reconcileEvery() != null || request.reconcile();
    }

    /** A reread from before the route's start moves the start, so that full passes cover those rows from now on. */
    private Checkpoint.Progress progressFor(Pass pass) {
        Checkpoint.Progress progress = continuity.progress();
        Floor start = pass.kind() == Pass.Kind.REREAD ? Floor.lower(progress.start(), pass.from()) : progress.start();
        return new Checkpoint.Progress(
                progress.selection(), progress.tracking(), start, progress.position(), progress.bookmark());
    }

    private Pass snapshot() {
        Pass.Kind kind = previous == null ? Pass.Kind.FIRST_LOAD : Pass.Kind.SNAPSHOT;
        return new Pass(request.compare() ? Pass.Kind.COMPARISON : kind, null, null, Instant.now(), true, List.of());
    }

    private Pass incremental(LedgerState ledger, @Nullable Instant reconciledAt) {
        Floor start = continuity.progress().start();
        Position position = continuity.progress().position();
        Probe probe = extract.probe(position == null ? null : position.floor());
        oldestAllowed = policy.maxAge() == null ? null : oldestAllowed(origin, policy.maxAge(), probe);
        refuseRereadFromAhead(probe);
        Pass.Kind kind = kindOf(position, probe, reconciledAt);
        if (position == null || kind == Pass.Kind.RECOVERY) {
            position = Position.startingAt(start);
        }
        kind = request.compare() ? Pass.Kind.COMPARISON : kind;
        Floor from = kind.isFull() ? start : position.floor();
        if (request.rereadFrom() != null && !kind.isFull()) {
            from = Floor.lower(from, rereadFloor(request.rereadFrom(), ledger));
        }
        // A comparison asks the mirror which rows it has, and so can go below the ledger.
        if (!keyed && !request.compare()) {
            // Below the ledger every row would land a second time. A rebuild must cover all that is above it.
            from = Floor.higher(ledger.blurred().isEmpty() ? from : Floor.lower(from, start), ledger.reach());
        }
        if (probe.heldOpen()) {
            notes.add("An open transaction is writing to the table, so the next run reads from the same floor again.");
        }
        return new Pass(
                kind,
                continuity.staleMarks() ? null : Floor.higher(from, oldestAllowed),
                position.after(probe, policy.overlap()),
                probe.utc(),
                kind.isFull(),
                List.of());
    }

    private Pass.Kind kindOf(@Nullable Position position, Probe probe, @Nullable Instant reconciledAt) {
        if (position == null) {
            return previous == null ? Pass.Kind.FIRST_LOAD : Pass.Kind.RECOVERY;
        }
        if (probe.historyLost()
                || position.hasRegressed(probe, continuity.progress().start())) {
            if (keyed) {
                notes.add("The source's watermark no longer follows on from the last run, so all rows are read.");
                return Pass.Kind.RECOVERY;
            }
            // An emptied queue table is ordinary. Only rows below the floor show that the counter started again.
            if (probe.newest() != null) {
                throw new Failure(
                        ("The watermark has fallen from %s to %s, so new rows would be skipped. If the table was "
                                        + "restored or its identity restarted, use: landfall reseed ID --yes")
                                .formatted(position.newest(), probe.newest()));
            }
        }
        if (request.rereadFrom() != null) {
            return Pass.Kind.REREAD;
        }
        Duration every = policy.reconcileEvery();
        if (request.reconcile()
                || (every != null
                        && (reconciledAt == null || !reconciledAt.plus(every).isAfter(probe.utc())))) {
            return Pass.Kind.RECONCILE;
        }
        return backfillDue ? Pass.Kind.BACKFILL : Pass.Kind.INCREMENT;
    }

    /** A floor never comes down, so one that a typing slip put ahead of the source would hide every new row. */
    private void refuseRereadFromAhead(Probe probe) {
        if (request.rereadFrom() == null) {
            return;
        }
        Watermark from = Continuity.value(origin, request.rereadFrom(), "--from");
        Watermark limit = from.kind().temporal() ? probe.now(from.kind()) : probe.newest();
        if (limit != null && from.compareTo(limit) > 0) {
            throw new Failure("--from %s is ahead of the source, which has come to %s. Give an earlier value."
                    .formatted(from, limit));
        }
    }

    private Floor rereadFloor(String typed, LedgerState ledger) {
        Floor floor = Floor.at(Continuity.value(origin, typed, "--from"));
        if (!keyed && Floor.isBelow(floor, ledger.reach())) {
            throw new Failure(("This append-only table knows its rows only %s, so older ones would land twice. "
                            + "Give a later --from, or rebuild the table with: landfall reseed ID --yes")
                    .formatted(ledger.reach()));
        }
        return floor;
    }

    static Floor oldestAllowed(Origin origin, Duration maxAge, Probe probe) {
        Watermark.Kind kind = requireNonNull(origin.watermark()).kind();
        if (!kind.temporal()) {
            throw new Failure("maxAge needs a watermarkColumn that is a date or a time. Use startAt for a number.");
        }
        LocalDateTime oldest = probe.now(kind).earlierBy(maxAge).time();
        return Floor.at(Watermark.of(kind, oldest.truncatedTo(ChronoUnit.SECONDS)));
    }
}
