package dev.landfall.load;

import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.Feed;
import dev.landfall.data.Floor;
import dev.landfall.data.Schema;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.RowAction;
import dev.landfall.ledger.TargetIndex;
import dev.landfall.load.plan.Plan;
import dev.landfall.util.Failure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds a full pass against the mirror itself, where an ordinary pass trusts the ledger. Thread-safe. */
final class Comparison {
    private static final int SAMPLES_PER_KIND = 5;
    private static final int COLUMNS_SHOWN_WITHOUT_KEY = 4;

    private record Found(Differences.Kind kind, String key, TargetIndex.@Nullable RowDigest digest) {}

    private final Plan plan;
    private final Schema schema;
    private final TargetIndex image;
    private final boolean repairs;
    private final boolean targetMayLag;
    private final boolean reconciles;
    private final boolean hasMarks;
    private final @Nullable Feed feed;
    private final List<Integer> compared;
    private final long lowestMarkRead;
    private final long nextRunReadsFrom;
    private final Map<Differences.Kind, Long> counts = new EnumMap<>(Differences.Kind.class);
    private final List<Found> samples = new ArrayList<>();
    private final LongAdder pending = new LongAdder();
    private volatile boolean lacksACopy;
    private List<Differences.Sample> explained = List.of();

    /** Reads the target. */
    Comparison(PassInput input, Plan plan) {
        TableLoad load = input.load();
        Extract extract = input.extract();
        this.plan = plan;
        this.schema = plan.mapping().landed();
        this.repairs = load.run().purpose().writes();
        this.feed = extract.feed().orElse(null);
        this.targetMayLag = load.target().readsMayLag();
        this.reconciles = !plan.isIncrementalByColumn() || load.spec().options().reconcileEvery() != null;
        this.lowestMarkRead = Floor.lowestMarkCovered(plan.pass().from());
        this.nextRunReadsFrom = plan.lowestMarkDue();
        // A column that came later is never filled for the old rows of an append-only table.
        this.compared = plan.mapping().supplied().stream()
                .filter(column -> schema.keyed() || column < plan.base().shape().firstColumns())
                .toList();
        OptionalInt marks =
                extract.markColumn().map(plan.mapping()::landsUnchanged).orElse(OptionalInt.empty());
        this.hasMarks = marks.isPresent();
        Consumer<Consumer<Batch>> rows = consumer -> load.target()
                .read(
                        schema,
                        consumer.andThen(batch -> load.run().cancellation().throwIfCancelled()));
        this.image =
                new TargetIndex(schema, compared, marks, rows, input.context().temp());
    }

    TargetIndex image() {
        return image;
    }

    /** What to do with a source row, given what the ledger makes of it. */
    RowAction review(TargetIndex.Reader mirror, Batch batch, int row, RowAction byLedger) {
        TargetIndex.Match match = mirror.match(batch, row);
        if (plan.replaces()) {
            if (match != TargetIndex.Match.SAME && isAsLanded()) {
                pending.increment();
            } else if (match != TargetIndex.Match.SAME) {
                count(Differences.Kind.MISSING, batch, row, () -> null);
            }
            return repairs ? RowAction.SEND : RowAction.SKIP;
        }
        if (byLedger == RowAction.SUPERSEDED) {
            return RowAction.SKIP;
        }
        boolean deleted = batch.isDeleted(row);
        if (match == (deleted ? TargetIndex.Match.ABSENT : TargetIndex.Match.SAME)) {
            // The ledger is about to record this version, so one that is still on its way must not have the last word.
            return repairs && byLedger == RowAction.UPDATE ? byLedger : RowAction.SKIP;
        }
        if (match == TargetIndex.Match.DIFFERENT && !schema.keyed()) {
            lacksACopy = true;
        }
        if (feed == null
                && match != TargetIndex.Match.REPEATED
                && byLedger != RowAction.SKIP
                && batch.mark(row) >= nextRunReadsFrom) {
            pending.increment();
        } else if (deleted) {
            count(Differences.Kind.EXTRA, batch, row, () -> null);
        } else if (match == TargetIndex.Match.ABSENT || !schema.keyed()) {
            count(Differences.Kind.MISSING, batch, row, () -> null);
        } else {
            count(Differences.Kind.DIFFERENT, batch, row, () -> mirror.digest(batch, row));
        }
        if (!repairs) {
            return RowAction.SKIP;
        }
        return deleted ? RowAction.DELETE : RowAction.SEND;
    }

    /** After every source row: finds what only the mirror has, and hands over the deletes that a repair needs. */
    void finish(Ledger ledger, Consumer<Batch> deletes) {
        if (plan.replaces()) {
            long surplus = image.surplus(Long.MIN_VALUE);
            counts.put(Differences.Kind.EXTRA, isAsLanded() ? 0 : surplus);
            // A row that has changed is both absent and surplus.
            pending.add(isAsLanded() ? Math.max(0, surplus - pending.sum()) : 0);
        } else if (schema.keyed()) {
            image.forEachExtraKey(ledger, (key, mark) -> isExtra(key, mark) && delete(key, deletes));
        } else {
            counts.put(
                    Differences.Kind.EXTRA,
                    Math.max(0, image.surplus(lowestMarkRead) - (feed == null ? 0 : feed.rowsUnreadable())));
            if (repairs) {
                whyRepairCouldDuplicate().ifPresent(reason -> {
                    throw new Failure(
                            "Nothing was repaired, since rows of an append-only table could land twice: %s. To rebuild it, use: landfall reseed ID --yes"
                                    .formatted(reason));
                });
            }
        }
        List<TargetIndex.RowDigest> digests = samples.stream()
                .flatMap(found -> Stream.ofNullable(found.digest))
                .toList();
        Iterator<List<String>> columns = image.differingColumns(digests).iterator();
        explained = samples.stream()
                .map(found -> new Differences.Sample(
                        found.kind, found.key, found.digest == null ? List.of() : columns.next()))
                .toList();
    }

    /** A table that is replaced has no ledger. If it holds what the last run sent, every difference is the source's. */
    private boolean isAsLanded() {
        return image.content().equals(plan.base().content());
    }

    private Optional<String> whyRepairCouldDuplicate() {
        if (count(Differences.Kind.EXTRA) > 0) {
            return Optional.of("the mirror has extra rows, which may be older versions of the missing ones");
        }
        if (cannotPlaceMirrorRows()) {
            return Optional.of("the watermark does not land as it is, so edited rows cannot be told from old ones");
        }
        if (lacksACopy && leavesColumnsOut()) {
            return Optional.of("some differ only in columns that were added later");
        }
        return targetMayLag && image.rows() < plan.base().rowsSent()
                ? Optional.of("the SQL endpoint shows fewer rows than were sent, and may only be behind")
                : Optional.empty();
    }

    /** Returns whether deleting the key is up to this comparison. */
    private boolean isExtra(Batch key, OptionalLong sentWith) {
        if (feed != null && sentWith.isPresent()) {
            // Its file has gone or changed, which deletes nothing.
            return false;
        }
        boolean ledgerLookedForIt = sentWith.isPresent() && sentWith.getAsLong() >= lowestMarkRead;
        boolean ledgerDeletesIt = ledgerLookedForIt && plan.findsDeletes();
        if (ledgerDeletesIt && reconciles) {
            pending.increment();
        } else if (ledgerLookedForIt || key.mark(0) >= lowestMarkRead) {
            count(Differences.Kind.EXTRA, key, 0, () -> null);
            return !ledgerDeletesIt;
        }
        // Otherwise it lies below where the source was read, so nothing is known of it.
        return false;
    }

    private boolean cannotPlaceMirrorRows() {
        return plan.pass().from() != null && !hasMarks;
    }

    private boolean leavesColumnsOut() {
        return compared.size() < plan.mapping().supplied().size();
    }

    private boolean delete(Batch key, Consumer<Batch> deletes) {
        if (repairs) {
            deletes.accept(key);
        }
        return repairs;
    }

    private synchronized void count(
            Differences.Kind kind, Batch batch, int row, Supplier<TargetIndex.@Nullable RowDigest> digest) {
        if (counts.merge(kind, 1L, Long::sum) <= SAMPLES_PER_KIND) {
            List<String> shown = schema.keyed()
                    ? schema.keys()
                    : schema.names().stream().limit(COLUMNS_SHOWN_WITHOUT_KEY).toList();
            samples.add(new Found(
                    kind, new Schema(schema.columns(), shown).describeKey(batch.columns(), row), digest.get()));
        }
    }

    private synchronized long count(Differences.Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (plan.pass().from() != null) {
            notes.add("Only rows %s were compared, because of startAt or maxAge."
                    .formatted(plan.pass().from()));
        }
        if (cannotPlaceMirrorRows()) {
            notes.add("The watermark does not land as it is, so extra rows may have gone unseen.");
        }
        if (leavesColumnsOut()) {
            notes.add("Columns that were added after the first load were not compared.");
        }
        return notes;
    }

    Differences result() {
        return new Differences(
                image.rows(),
                count(Differences.Kind.MISSING),
                count(Differences.Kind.EXTRA),
                count(Differences.Kind.DIFFERENT),
                pending.sum(),
                repairs,
                explained.stream()
                        .sorted(Comparator.comparing(Differences.Sample::kind))
                        .toList());
    }
}
