package dev.landfall.ledger;

import dev.landfall.table.Batch;
import dev.landfall.table.Failure;
import dev.landfall.table.Schema;
import dev.landfall.table.Vector;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Sends a row if its key is new or its hash has changed. */
@SuppressWarnings("ByteBufferBackingArray") // The codec allocates its buffer, so the array starts at zero.
final class KeyedSieve extends Sieve {
    private final KeyCodec codec;
    private final int[] keyColumns;

    /** Of the batch's rows; null until one is needed. */
    private long @Nullable [] hashes;

    KeyedSieve(Ledger ledger) {
        super(ledger);
        this.codec = new KeyCodec(terms.schema());
        this.keyColumns = terms.schema().keyIndexes();
    }

    static Failure duplicate(Schema schema, byte[] key, boolean distinctAtSource) {
        String which = KeyCodec.describe(schema, key);
        return distinctAtSource
                ? Failure.passing("The row with key " + which + " moved while it was read, and came twice.", null)
                : new Failure("Two rows have the key " + which
                        + ", so one would overwrite the other. Add columns to keys, or set appendOnly: true.");
    }

    @Override
    public Verdicts judge(Batch batch) {
        hashes = null;
        return isAllNew(batch) ? Verdicts.ALL_NEW : row -> judge(batch, row);
    }

    /** As most of a first load is: with no ledger to ask, and too old to be noted in one. */
    private boolean isAllNew(Batch batch) {
        if (batch.rows() == 0 || !terms.distinctKeys() || terms.rowsMayMove() || cursor() != null) {
            return false;
        }
        for (int column : keyColumns) {
            if (batch.columns()[column].hasNulls(0, batch.rows())) {
                return false;
            }
        }
        for (int row = 0; row < batch.rows(); row++) {
            if (batch.isDeleted(row) || isWorthRecording(batch.mark(row))) {
                return false;
            }
        }
        return true;
    }

    private Verdict judge(Batch batch, int row) {
        Vector[] vectors = batch.columns();
        refuseNullKey(vectors, row);
        long mark = batch.mark(row);
        boolean deleted = batch.isDeleted(row);
        Verdict ifUnknown = deleted ? deleteUnlessNeverSent() : Verdict.SEND;
        Index.Cursor known = cursor();
        if (known == null && terms.distinctKeys() && !terms.rowsMayMove() && !isWorthRecording(mark)) {
            return ifUnknown;
        }
        ByteBuffer key = codec.encode(vectors, row);
        if (hashes == null) {
            hashes = hasher.hashes(batch);
        }
        long value = deleted ? Entry.DELETED : hashes[row];
        if (known == null || !known.find(key.array(), key.position())) {
            note(key, isWorthRecording(mark) ? value : Entry.UNRECORDED, mark);
            return ifUnknown;
        }
        if (known.meet() > 1) {
            throw duplicate(terms.schema(), Arrays.copyOf(key.array(), key.position()), terms.distinctKeys());
        }
        if (terms.feed() != null && terms.feed().outranks(known.mark(), mark, known.value() != value)) {
            return Verdict.OUTRANKED;
        }
        long before = known.value();
        if (before != value || known.mark() != mark) {
            // However old the row is now: left alone, the entry would vouch for a version that was replaced.
            note(key, value, mark);
        }
        boolean live = Entry.isLive(before);
        if (before == value || (deleted && !live)) {
            return Verdict.SKIP;
        }
        if (deleted) {
            return Verdict.DELETE;
        }
        return live ? Verdict.UPDATE : Verdict.SEND;
    }

    private Verdict deleteUnlessNeverSent() {
        return terms.unknownIsUnsent() ? Verdict.SKIP : Verdict.DELETE;
    }

    private void note(ByteBuffer key, long value, long mark) {
        entries.add(key.array(), key.position(), value, mark);
    }

    private void refuseNullKey(Vector[] vectors, int row) {
        for (int column : keyColumns) {
            if (vectors[column].isNull(row)) {
                throw new Failure(
                        "A row has a NULL in its key (%s). Choose other keys, leave such rows out with where, or set appendOnly: true."
                                .formatted(terms.schema().describeKey(vectors, row)));
            }
        }
    }
}
