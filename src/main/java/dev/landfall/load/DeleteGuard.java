package dev.landfall.load;

import dev.landfall.data.Extract;
import dev.landfall.data.Floor;
import dev.landfall.data.ReadScope;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.ledger.Segment;
import dev.landfall.load.plan.MassDeleteCheck;
import dev.landfall.load.plan.Plan;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Counts the deletes of one pass that will really remove a row, and holds them against the table's size. */
final class DeleteGuard {
    private final Plan plan;
    private final Extract extract;
    private final @Nullable Floor reach;
    private final long lowestCounted;
    private final LongAdder deletes = new LongAdder();
    private Ledger.@Nullable KeyCounts keyCounts;

    DeleteGuard(Plan plan, Extract extract) {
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

    /** An overwrite may change every row, so only those that nothing replaces count. */
    void checkShrinkingTo(long rows) {
        RowChecksums.Total content = plan.base().content();
        long before = content != null ? content.rows() : keyCounts != null ? keyCounts.live() : 0;
        MassDeleteCheck.check(before - rows, () -> before);
    }

    void check() {
        long all = deletes.sum();
        if (extract.feed().isPresent()) {
            // Its files hold only changes, so the ledger is the only measure of the table.
            MassDeleteCheck.check(
                    all,
                    () -> plan.base().ledger().segments().stream()
                            .mapToLong(Segment::entries)
                            .sum());
            return;
        }
        MassDeleteCheck.check(
                all,
                () -> keyCounts != null && reach == null
                        ? keyCounts.live()
                        : all + remainingRows(Math.max(all, MassDeleteCheck.SMALL_TABLE)));
    }

    /** Reads no more than it takes to tell. Only rows that belong in the mirror count, so no flagged ones. */
    private long remainingRows(long enough) {
        Set<String> all = Set.copyOf(extract.schema().names());
        LongAdder live = new LongAdder();
        try {
            extract.slice(ReadScope.whole(plan.bound(), all)).readAll(batch -> {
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
