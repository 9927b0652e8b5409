package dev.landfall.load;

import dev.landfall.data.Extract;
import dev.landfall.data.Floor;
import dev.landfall.data.ReadScope;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.ledger.Segment;
import dev.landfall.load.plan.MassDeleteCheck;
import dev.landfall.load.plan.Plan;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts the deletes of one pass that will really remove a row, and holds them against the table's size. */
final class DeleteGuard {
    private final Plan plan;
    private final Extract extract;
    final MassDeleteCheck limit;
    private final @Nullable Floor reach;
    private final long lowestCounted;
    private final LongAdder deletes = new LongAdder();
    private Ledger.@Nullable KeyCounts keyCounts;

    DeleteGuard(Plan plan, Extract extract, MassDeleteCheck limit) {
        this.limit = limit;
        this.plan = plan;
        this.extract = extract;
        this.reach = plan.base().ledger().reach();
        this.lowestCounted = Floor.lowestMarkCovered(reach);
    }

    /** A flagged row below the ledger's reach was deleted in its day, and is sent again only to be safe. */
    void reported(long mark) {
        if (mark >= lowestCounted || !plan.isIncrementalByColumn()) {
            deletes.increment();
        }
    }

    void vanished(Ledger.KeyCounts found) {
        keyCounts = found;
        deletes.add(found.vanished());
    }

    /** Of the table, if the pass has gone through a ledger that has them all. */
    Optional<Long> rowsBefore() {
        return Optional.ofNullable(keyCounts).filter(any -> reach == null).map(Ledger.KeyCounts::live);
    }

    /** An overwrite may change every row, so only those that nothing replaces count. */
    void checkShrinkingTo(long rows) {
        RowChecksums.Total content = plan.base().content();
        long before = content != null ? content.rows() : keyCounts != null ? keyCounts.live() : 0;
        limit.check(before - rows, () -> before);
    }

    void check() {
        long all = deletes.sum();
        if (extract.feed().isPresent()) {
            // Its files hold only changes, so the ledger is the only measure of the table.
            limit.check(
                    all,
                    () -> plan.base().ledger().segments().stream()
                            .mapToLong(Segment::entries)
                            .sum());
            return;
        }
        limit.check(
                all,
                () -> keyCounts != null && reach == null
                        ? keyCounts.live()
                        : all + remainingRows(limit.rowsThatSuffice(all)));
    }

    /** Reads no more than it takes to tell. Only rows that belong in the mirror count, so no flagged ones. */
    private long remainingRows(long enough) {
        Set<String> all = Set.copyOf(extract.schema().names());
        LongAdder live = new LongAdder();
        try {
            extract.slice(ReadScope.whole(plan.bound(), all).with(row -> {})).readAll(batch -> {
                live.add(IntStream.range(0, batch.rows())
                        .filter(row -> !batch.isDeleted(row))
                        .count());
                if (live.sum() >= enough) {
                    throw new Enough();
                }
            });
        } catch (Enough e) {
            // The rest would not change the answer.
        }
        return live.sum();
    }

    private static final class Enough extends RuntimeException {}
}
