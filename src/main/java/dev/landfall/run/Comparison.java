package dev.landfall.run;

import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.MirrorImage;
import dev.landfall.ledger.Verdict;
import dev.landfall.plan.Plan;
import dev.landfall.plan.Policy;
import dev.landfall.table.Batch;
import dev.landfall.table.Failure;
import dev.landfall.table.Floor;
import dev.landfall.table.Schema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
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

    private record Found(Differences.Kind kind, String key, MirrorImage.@Nullable Print print) {}

    private final Plan plan;
    private final Schema schema;
    private final MirrorImage image;
    private final boolean repairs;
    private final boolean bounded;
    private final long nextRunReadsFrom;
    private final Map<Differences.Kind, Long> counts = new EnumMap<>(Differences.Kind.class);
    private final List<Found> samples = new ArrayList<>();
    private final LongAdder pending = new LongAdder();
    private List<Differences.Sample> explained = List.of();

    Comparison(Plan plan, Policy policy, MirrorImage image, boolean repairs) {
        this.plan = plan;
        this.schema = plan.layout().landed();
        this.image = image;
        this.repairs = repairs;
        this.bounded = policy.maxAge() != null;
        this.nextRunReadsFrom = plan.lowestMarkDue();
    }

    MirrorImage image() {
        return image;
    }

    /** What to do with a source row, given what the ledger makes of it. */
    Verdict review(MirrorImage.Reader mirror, Batch batch, int row, Verdict byLedger) {
        MirrorImage.Match match = mirror.match(batch, row);
        boolean deleted = batch.isDeleted(row);
        if (match == (deleted ? MirrorImage.Match.ABSENT : MirrorImage.Match.SAME)) {
            // The ledger is about to record this version, so one that is still on its way must not have the last word.
            return repairs && byLedger == Verdict.UPDATE ? byLedger : Verdict.SKIP;
        }
        if (byLedger != Verdict.SKIP && batch.mark(row) >= nextRunReadsFrom) {
            pending.increment();
        } else if (deleted) {
            count(Differences.Kind.EXTRA, batch, row, () -> null);
        } else if (match == MirrorImage.Match.ABSENT) {
            count(Differences.Kind.MISSING, batch, row, () -> null);
        } else {
            count(Differences.Kind.DIFFERENT, batch, row, () -> mirror.print(batch, row));
        }
        if (!repairs) {
            return Verdict.SKIP;
        }
        return deleted ? Verdict.DELETE : Verdict.SEND;
    }

    /** After every source row: finds what only the mirror has, and hands over the deletes that a repair needs. */
    void finish(Ledger ledger, Consumer<Batch> deletes) {
        if (schema.keyed()) {
            image.sweep(ledger, (key, mark) -> isExtra(key, mark) && delete(key, deletes));
        } else if (!bounded) {
            counts.put(Differences.Kind.EXTRA, image.surplus());
        }
        if (repairs && !schema.keyed() && count(Differences.Kind.EXTRA) > 0) {
            throw new Failure(
                    "The mirror has rows that the source has not, and an append-only table cannot delete them or tell them "
                            + "from edited ones. Rebuild it with: landfall reseed ID --yes");
        }
        List<MirrorImage.Print> prints = samples.stream()
                .flatMap(found -> Stream.ofNullable(found.print))
                .toList();
        Iterator<List<String>> columns = image.differingColumns(prints).iterator();
        explained = samples.stream()
                .map(found ->
                        new Differences.Sample(found.kind, found.key, found.print == null ? List.of() : columns.next()))
                .toList();
    }

    private boolean isExtra(Batch key, OptionalLong sentWith) {
        boolean wasLookedFor = sentWith.isPresent()
                && sentWith.getAsLong() >= Floor.lowestMarkCovered(plan.pass().from());
        if (wasLookedFor && plan.findsDeletes()) {
            // The ledger's own sweep deletes it, in this pass or in the next full one.
            pending.increment();
            return false;
        }
        // Below maxAge the source was not read, and only the ledger can tell that a row is not from there.
        if (bounded && !wasLookedFor) {
            return false;
        }
        count(Differences.Kind.EXTRA, key, 0, () -> null);
        return true;
    }

    private boolean delete(Batch key, Consumer<Batch> deletes) {
        if (repairs) {
            deletes.accept(key);
        }
        return repairs;
    }

    private synchronized void count(
            Differences.Kind kind, Batch batch, int row, Supplier<MirrorImage.@Nullable Print> print) {
        if (counts.merge(kind, 1L, Long::sum) <= SAMPLES_PER_KIND) {
            List<String> shown = schema.keyed()
                    ? schema.keys()
                    : schema.names().stream().limit(COLUMNS_SHOWN_WITHOUT_KEY).toList();
            samples.add(new Found(
                    kind, new Schema(schema.columns(), shown).describeKey(batch.columns(), row), print.get()));
        }
    }

    private synchronized long count(Differences.Kind kind) {
        return counts.getOrDefault(kind, 0L);
    }

    List<String> notes() {
        return bounded ? List.of("Rows older than maxAge were not compared.") : List.of();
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
