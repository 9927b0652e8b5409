package dev.landfall.load.plan;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.data.Extract;
import dev.landfall.data.Floor;
import dev.landfall.data.Origin;
import dev.landfall.data.Probe;
import dev.landfall.data.RowLookup;
import dev.landfall.data.SourceIdentity;
import dev.landfall.data.Watermark;
import dev.landfall.ledger.LedgerState;
import dev.landfall.load.Purpose;
import dev.landfall.pipeline.LoadOptions;
import dev.landfall.util.Failure;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Works out where a pass over an incremental table starts, and the position that it leaves. Used once. */
final class WatermarkPlanner {
    /** A source's clock that is further ahead of ours is not believed. */
    private static final Duration MAX_CLOCK_LEAD = Duration.ofMinutes(1);

    /**
     * @param bound no pass reads below this
     * @param leavesRowsBehind whether the mirror may keep rows that the source no longer has
     */
    record Result(
            Pass pass,
            Checkpoint.Progress progress,
            LedgerState ledger,
            @Nullable Floor bound,
            boolean leavesRowsBehind,
            List<String> notes) {}

    private final Extract extract;
    private final Origin origin;
    private final Watermark.Kind watermarkKind;
    private final LoadOptions options;
    private final Purpose purpose;
    private final RetainedState retained;
    private final boolean keyed;
    private final boolean adopted;
    private final @Nullable RowLookup lookup;
    private final Set<String> notes = new LinkedHashSet<>();
    private LedgerState ledger;
    private @Nullable Floor start;
    private WatermarkPosition position;
    private Pass.Kind kind;
    private boolean leavesRowsBehind;

    /** The source's newest value, where its clock is ahead. Rows up to it are sent, so a restore of those must show too. */
    private @Nullable Watermark newestAhead;

    /** {@code usual} is the kind of pass that is due unless the source or the route's start calls for more. */
    WatermarkPlanner(
            Extract extract,
            LoadOptions options,
            Purpose purpose,
            RetainedState retained,
            LedgerState ledger,
            Pass.Kind usual) {
        this.extract = extract;
        this.origin = extract.origin();
        this.watermarkKind = requireNonNull(origin.watermark()).kind();
        this.options = options;
        this.purpose = purpose;
        this.retained = retained;
        this.keyed = extract.schema().keyed();
        this.adopted = requireNonNullElse(retained.progress().adopted(), options.startAdopted());
        this.lookup = extract.lookup(Set.of()).orElse(null);
        this.ledger = ledger;
        this.start = retained.progress().start();
        this.position = requireNonNullElse(retained.progress().position(), WatermarkPosition.startingAt(start));
        this.kind = usual;
    }

    Result plan(@Nullable Instant reconciledAt) {
        Probe probe = probe();
        SourceIdentity identity = extract.identity().orElse(null);
        Floor oldestAllowed = options.maxAge() == null ? null : oldestAllowed(origin, options.maxAge(), probe);
        Floor rereadFrom = rereadFrom(probe);
        Optional<Watermark> last = Planner.lastWanted(origin, purpose);
        if (last.isPresent()) {
            return window(requireNonNull(rereadFrom), last.get(), oldestAllowed, probe);
        }
        if ((kind == Pass.Kind.INCREMENT || kind == Pass.Kind.BACKFILL) && isReconcileDue(reconciledAt, probe)) {
            kind = Pass.Kind.RECONCILE;
        }
        List<RowSample.Finding> findings = checkSample(probe);
        Optional<Divergence> divergence = Divergence.find(position, probe, identity, findings);
        if (divergence.isPresent()) {
            recover(divergence.get(), probe, rereadFrom);
            // The first probe looked only above the old floor.
            probe = probe.newest() == null ? probe() : probe;
        }
        followEarlierStart(oldestAllowed);

        kind = purpose.compares() ? Pass.Kind.COMPARISON : kind;
        Floor from = Floor.higher(from(rereadFrom), oldestAllowed);
        if (rereadFrom != null) {
            // So that full passes cover those rows from now on.
            start = Floor.lower(start, from);
        } else if ((probe.newest() != null || !probe.askedNewest()) && Floor.isBelow(position.floor(), oldestAllowed)) {
            // Rows are passed over, so a longer maxAge will have to read them.
            start = Floor.higher(start, oldestAllowed);
        }
        if (probe.heldOpen()) {
            notes.add("An open transaction is writing to the table, so the next run reads from the same floor again.");
        }
        WatermarkPosition next = position.after(probe, options.overlap());
        Pass pass = new Pass(
                kind,
                retained.staleMarks() ? null : from,
                next.of(identity, sampleFor(next, findings)),
                probe.utc(),
                kind.isFull(),
                List.of());
        return new Result(
                pass,
                retained.progress().from(start, adopted),
                ledger,
                Floor.higher(start, oldestAllowed),
                leavesRowsBehind,
                List.copyOf(notes));
    }

    /** Rows above the window are not read, so the position stays as it is, and any divergence is left to the next run. */
    private Result window(Floor first, Watermark last, @Nullable Floor oldestAllowed, Probe probe) {
        if (!first.admits(last)) {
            throw new Failure("--to %s is before --from %s. Swap them.".formatted(last, first.value()));
        } else if (kind != Pass.Kind.REREAD) {
            throw new Failure("The table has no watermark yet. First use: landfall run ID");
        }
        Floor from = Floor.higher(Floor.higher(first, from(first)), oldestAllowed);
        notes.add("Only rows up to %s were read, and the watermark has not moved.".formatted(last));
        return new Result(
                new Pass(kind, from, position, probe.utc(), false, List.of()),
                retained.progress(),
                ledger,
                from,
                false,
                List.copyOf(notes));
    }

    /** If the floor followed a clock that is ahead, the rows written after its correction would lie below it. */
    private Probe probe() {
        Instant asked = Instant.now().truncatedTo(ChronoUnit.MICROS);
        Probe probe = extract.probe(retained.progress().position() == null ? null : position.floor());
        if (!probe.utc().isAfter(Instant.now().plus(MAX_CLOCK_LEAD))) {
            return probe;
        }
        notes.add(
                "The source's clock is ahead of this machine's, so its newest rows are read again in each run. Correct the clock that is wrong.");
        newestAhead = keyed ? probe.newest() : null;
        return probe.setBack(Duration.between(asked, probe.utc()));
    }

    private boolean isReconcileDue(@Nullable Instant last, Probe probe) {
        Duration every = options.reconcileEvery();
        return every != null
                && (every.isZero()
                        || last == null
                        || !last.plus(every).isAfter(probe.utc())
                        || last.isAfter(probe.utc().plus(MAX_CLOCK_LEAD)));
    }

    private List<RowSample.Finding> checkSample(Probe probe) {
        RowSample sample = position.sample();
        return lookup == null || sample == null || !sample.fits(lookup)
                ? List.of()
                : sample.check(lookup, keyed, probe.newest());
    }

    /** An idle run keeps the sample that it has, and so writes nothing. */
    private @Nullable RowSample sampleFor(WatermarkPosition next, List<RowSample.Finding> findings) {
        RowSample kept = position.sample();
        if (lookup == null || next.newest() == null) {
            return kept;
        }
        boolean holds = kept != null
                && newestAhead == null
                && kept.fits(lookup)
                && kept.valueColumns().equals(lookup.valueColumns())
                && next.newest().equals(position.newest())
                && findings.stream().allMatch(finding -> finding.fate() == RowSample.RowState.SAME);
        RowSample sample = holds ? kept : RowSample.take(lookup, requireNonNullElse(newestAhead, next.newest()));
        // The rows of a table that has been emptied may yet come back with other values.
        return kept != null && requireNonNull(sample).rows().isEmpty() ? kept : sample;
    }

    private void recover(Divergence divergence, Probe probe, @Nullable Floor rereadFrom) {
        if (keyed) {
            recoverKeyed(divergence);
        } else {
            recoverAppendOnly(divergence, probe, rereadFrom);
        }
    }

    private void recoverKeyed(Divergence divergence) {
        boolean all = divergence.intactBelow() == null || divergence.kind() == Divergence.Kind.SOURCE_REPLACED;
        position = position.rewound(all ? start : Floor.higher(start, divergence.intactBelow()));
        kind = all ? Pass.Kind.RECOVERY : kind;
        String note =
                divergence.describe() + (all ? ", so all rows are read." : ", so the newest rows are read again.");
        if (divergence.kind() != Divergence.Kind.CLOCK_SET_BACK && !purpose.compares()) {
            if (!ledger.keepsHistory()) {
                leavesRowsBehind = true;
                note +=
                        " Rows that the source has lost or taken back may stay in the mirror. Settle that with: landfall compare ID --repair";
            } else if (!kind.isFull()) {
                note += " If the source was restored, settle the rest with: landfall run ID --reconcile";
            }
        }
        notes.add(note);
    }

    /** Only the ledger tells a new row from one that has landed, so the floor can come down no further than that. */
    private void recoverAppendOnly(Divergence divergence, Probe probe, @Nullable Floor rereadFrom) {
        Watermark next = watermarkKind.temporal() ? probe.now(watermarkKind) : probe.newest();
        if (next == null) {
            // An emptied queue table is ordinary. Its next rows will show whether the counter started again.
            return;
        }
        Floor wanted = Floor.higher(start, divergence.intactBelow());
        Floor reach = ledger.reach();
        boolean hidesRows = reach != null
                && Floor.isBelow(wanted, reach)
                && (!reach.admits(next)
                        || divergence.kind() == Divergence.Kind.ROWS_REWRITTEN
                        || divergence.kind() == Divergence.Kind.SOURCE_REPLACED);
        if (hidesRows && (purpose.compares() || rereadFrom != null)) {
            ledger = ledger.reaching(purpose.compares() ? start : Floor.lower(reach, rereadFrom));
        } else if (hidesRows) {
            throw new Failure(
                    ("%s, so new rows may lie below the floor, and this append-only table knows its rows only %s. Land all rows "
                                    + "from a value on, even if some land twice, with: landfall reread ID --from VALUE, or rebuild the table with: landfall reseed ID --yes")
                            .formatted(divergence.describe(), reach));
        }
        position = position.rewound(Floor.higher(wanted, ledger.reach()));
        notes.add(
                divergence.describe()
                        + ", so the newest rows are read again. An append-only table keeps every row that has landed. See what differs with: landfall compare ID");
    }

    /** {@code startAt} was removed or moved back, or {@code maxAge} removed or raised. */
    private void followEarlierStart(@Nullable Floor oldestAllowed) {
        Floor startAt = RetainedState.startOf(origin, options);
        Floor wanted = Floor.higher(startAt, oldestAllowed);
        boolean earlier = !adopted
                && start != null
                && Floor.isBelow(startAt, start)
                && (oldestAllowed == null || Divergence.isClearlyAfter(start.value(), oldestAllowed.value()));
        if (!earlier) {
            return;
        }
        String change = "The route now reads %s, and no longer only %s"
                .formatted(wanted == null ? "from the start" : wanted, start);
        if (!keyed && !purpose.compares() && Floor.isBelow(wanted, ledger.reach())) {
            throw new Failure(change
                    + ", but this append-only table cannot tell the older rows from those that it has. "
                    + "Undo the change to startAt or maxAge, or land them with: landfall compare ID --repair");
        }
        notes.add(change + ", so the older rows are read too.");
        if (!Floor.isBelow(start, position.floor())) {
            position = position.rewound(wanted);
        }
        start = wanted;
        kind = kind.isFull() ? kind : Pass.Kind.BACKFILL;
    }

    private @Nullable Floor from(@Nullable Floor rereadFrom) {
        Floor from = kind.isFull() ? start : position.floor();
        if (rereadFrom != null && retained.progress().position() != null) {
            if (!keyed && Floor.isBelow(rereadFrom, ledger.reach())) {
                throw new Failure(("This append-only table knows its rows only %s, so older ones would land twice. "
                                + "Give a later --from, or rebuild the table with: landfall reseed ID --yes")
                        .formatted(ledger.reach()));
            }
            from = Floor.lower(from, rereadFrom);
        }
        // A comparison asks the mirror which rows it has, and so can go below the ledger.
        if (keyed || purpose.compares()) {
            return from;
        }
        // Below the ledger every row would land a second time. A rebuild must cover all that is above it.
        return Floor.higher(ledger.blurred().isEmpty() ? from : Floor.lower(from, start), ledger.reach());
    }

    /** A floor that a typing slip put ahead of the source would hide every new row. */
    private @Nullable Floor rereadFrom(Probe probe) {
        if (purpose.rereadFrom() == null) {
            return null;
        }
        Watermark from = RetainedState.value(origin, purpose.rereadFrom(), "--from");
        Watermark limit = from.kind().temporal() ? probe.now(from.kind()) : probe.newest();
        if (limit != null && from.compareTo(limit) > 0) {
            throw new Failure("--from %s is ahead of the source, which has come to %s. Give an earlier value."
                    .formatted(from, limit));
        }
        return Floor.at(from);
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
