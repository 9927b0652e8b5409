package dev.landfall.ledger;

import dev.landfall.data.Batch;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import dev.landfall.util.Failure;
import dev.landfall.util.Message;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** Sends a row if its key is new or its hash has changed. */
@SuppressWarnings("ByteBufferBackingArray") // The codec allocates its buffer, so the array starts at zero.
final class KeyedChangeDetector extends ChangeDetector {
    private final KeyCodec codec;

    private final ParentRecords.@Nullable Tracker parent;

    /** Of the batch's rows; null until one is needed. */
    private long @Nullable [] hashes;

    KeyedChangeDetector(Ledger ledger) {
        super(ledger);
        this.codec = new KeyCodec(options.schema());

        this.parent = options.parentKeys() == 0 ? null : ledger.parents().new Tracker();
    }

    static Failure duplicate(Schema schema, byte[] key, boolean distinctAtSource) {
        Message which = Message.value(KeyCodec.describe(schema, key));
        if (distinctAtSource) {
            Message moved = Message.format("The row with key %s moved while it was read, and came twice.", which);
            return Failure.transientFailure(moved, null);
        }
        String problem =
                "Two rows have the key %s, so one would overwrite the other. Add columns to keys, or remove keys and set writeMode: overwrite.";
        return new Failure(Message.format(problem, which), null);
    }

    @Override
    public RowActions classify(Batch batch) {
        hashes = null;
        return isAllNew(batch) ? RowActions.ALL_NEW : row -> classify(batch, row);
    }

    /** As most of a first load is: with no ledger to ask, and too old to be noted in one. */
    private boolean isAllNew(Batch batch) {
        if (batch.rows() == 0 || !options.distinctKeys() || options.rowsMayMove() || cursor() != null) {
            return false;
        }

        for (int row = 0; row < batch.rows(); row++) {
            if (batch.isDeleted(row) || isWorthRecording(batch.mark(row))) {
                return false;
            }
        }
        return true;
    }

    private RowAction classify(Batch batch, int row) {
        Vector[] vectors = batch.columns();

        long mark = batch.mark(row);
        boolean deleted = batch.isDeleted(row);
        RowAction ifUnknown = deleted ? deleteUnlessNeverSent() : RowAction.SEND;
        LedgerIndex.Cursor known = cursor();
        if (known == null && options.distinctKeys() && !options.rowsMayMove() && !isWorthRecording(mark)) {
            return ifUnknown;
        }
        ByteBuffer key = codec.encode(vectors, row);
        if (hashes == null) {
            hashes = hasher.hashes(batch);
        }
        long value = deleted ? Entry.DELETED : hashes[row];
        if (parent != null && known != null && isOfSupersededRecord(parent, known, batch, row)) {
            return RowAction.SUPERSEDED;
        }
        if (known == null || !known.find(key.array(), key.position())) {
            addEntry(key, isWorthRecording(mark) ? value : Entry.UNRECORDED, mark);
            return ifUnknown;
        }
        if (known.markSeen() > 1) {
            throw duplicate(options.schema(), Arrays.copyOf(key.array(), key.position()), options.distinctKeys());
        }
        if (options.feed() != null && options.feed().supersedes(known.mark(), mark, known.value() != value)) {
            return RowAction.SUPERSEDED;
        }
        long before = known.value();
        if (before != value || known.mark() != mark) {
            // However old the row is now: left alone, the entry would describe a version that was replaced.
            addEntry(key, value, mark);
        }
        boolean live = Entry.isLive(before);
        if (before == value || (deleted && !live)) {
            return RowAction.SKIP;
        }
        if (deleted) {
            return RowAction.DELETE;
        }
        return live ? RowAction.UPDATE : RowAction.SEND;
    }

    /** An older version of a record must not bring back the elements that a newer one has lost. */
    private boolean isOfSupersededRecord(ParentRecords.Tracker record, LedgerIndex.Cursor known, Batch batch, int row) {
        OptionalLong landed = record.moveTo(batch.columns(), row, known);
        if (options.feed() != null
                && landed.isPresent()
                && options.feed().supersedes(landed.getAsLong(), batch.mark(row), true)) {
            return true;
        }
        record.noteAsMet();
        return false;
    }

    private RowAction deleteUnlessNeverSent() {
        return options.unknownIsUnsent() ? RowAction.SKIP : RowAction.DELETE;
    }

    private void addEntry(ByteBuffer key, long value, long mark) {
        entries.add(key.array(), key.position(), value, mark);
    }
}
