package dev.landfall.ledger;

import dev.landfall.data.Batch;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compares the rows of one slice with the ledger, and collects the entries that their commit must store. */
public abstract sealed class ChangeDetector implements AutoCloseable
        permits KeyedChangeDetector, AppendOnlyChangeDetector, ReplacingChangeDetector {
    /** What to do with each row of a batch. */
    public interface RowActions {
        /** Every row is sent as new, and none need be asked about. */
        RowActions ALL_NEW = row -> RowAction.SEND;

        RowAction of(int row);
    }

    final LedgerOptions options;
    final RowHasher hasher;
    final EntrySorter entries;

    private final Supplier<Optional<LedgerIndex>> index;
    private final long oldestRecorded;
    private LedgerIndex.@Nullable Cursor cursor;
    private boolean opened;

    ChangeDetector(Ledger ledger) {
        this.options = ledger.options();
        this.hasher = options.newHasher();
        this.entries = ledger.newSorter();
        this.index = ledger::index;
        this.oldestRecorded = ledger.oldestRecordedMark();
    }

    /** Each row must be asked about once, before the batch changes, unless it is rejected. No other has a NULL in its key. */
    public abstract RowActions classify(Batch batch);

    /** The slice's entries. Refuses duplicate keys among them. */
    public Optional<EntryFile> finish() {
        return entries.finish();
    }

    /** Null if the ledger is empty. It is loaded for the first row, so a pass without rows never fetches it. */
    LedgerIndex.@Nullable Cursor cursor() {
        if (!opened) {
            cursor = index.get().map(LedgerIndex::cursor).orElse(null);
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
