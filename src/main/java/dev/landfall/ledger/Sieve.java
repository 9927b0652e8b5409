package dev.landfall.ledger;

import dev.landfall.table.Batch;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Judges the rows of one slice against the ledger, and collects the entries that their commit must store. */
public abstract sealed class Sieve implements AutoCloseable permits KeyedSieve, AppendOnlySieve {
    /** What to do with each row of a batch. */
    public interface Verdicts {
        /** Every row is sent as new, and none need be asked about. */
        Verdicts ALL_NEW = row -> Verdict.SEND;

        Verdict of(int row);
    }

    final Terms terms;
    final RowHasher hasher;
    final Sorter entries;

    private final Supplier<Optional<Index>> index;
    private final long oldestRecorded;
    private Index.@Nullable Cursor cursor;
    private boolean opened;

    Sieve(Ledger ledger) {
        this.terms = ledger.terms();
        this.hasher = terms.newHasher();
        this.entries = ledger.newSorter();
        this.index = ledger::index;
        this.oldestRecorded = ledger.oldestRecordedMark();
    }

    /** Each row must be asked about once, before the batch changes. */
    public abstract Verdicts judge(Batch batch);

    /** The slice's entries. Refuses duplicate keys among them. */
    public Optional<EntryFile> finish() {
        return entries.finish();
    }

    /** Null if the ledger is empty. It is loaded for the first row, so a pass without rows never fetches it. */
    Index.@Nullable Cursor cursor() {
        if (!opened) {
            cursor = index.get().map(Index::cursor).orElse(null);
            opened = true;
        }
        return cursor;
    }

    /** Whether a later pass may need to know of a row with this mark. */
    boolean isWorthRecording(long mark) {
        return mark >= oldestRecorded;
    }

    @Override
    public void close() {
        if (cursor != null) {
            cursor.close();
        }
    }
}
