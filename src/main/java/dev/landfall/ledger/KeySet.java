package dev.landfall.ledger;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.Batch;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import dev.landfall.util.TempFolder;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Any number of keys, each with two numbers, on the temporary disk. A Bloom filter of bounded size answers for most
 * keys that are not among them.
 */
@SuppressWarnings("ByteBufferBackingArray") // The codec allocates its buffer, so the array starts at zero.
public final class KeySet {
    private static final int BITS_PER_KEY = 16;
    private static final int MOST_WORDS = 1 << 21;

    private final long[] filter;
    private final LedgerIndex index;

    private KeySet(long[] filter, LedgerIndex index) {
        this.filter = filter;
        this.index = index;
    }

    /** Not thread-safe. */
    public static final class Builder {
        private final TempFolder temp;
        private final KeyCodec codec;
        private final EntrySorter sorter;
        private final long[] filter;

        /** Of a key that is added twice, the one with the higher value stays. */
        public Builder(Schema schema, long expectedKeys, TempFolder temp) {

            this.temp = temp;
            this.codec = new KeyCodec(schema);
            this.sorter = new EntrySorter(temp, BinaryOperator.maxBy(Comparator.comparingLong(Entry::value)));
            this.filter = new long
                    [(int) Math.min(MOST_WORDS, Long.highestOneBit(expectedKeys * BITS_PER_KEY / Long.SIZE + 1) * 2)];
        }

        public void add(Vector[] vectors, int row, long value, long mark) {
            ByteBuffer key = codec.encode(vectors, row);
            long hash = hash(key);
            filter[wordOf(hash, filter)] |= bitsOf(hash);
            sorter.add(key.array(), key.position(), value, mark);
        }

        public KeySet build() {
            return new KeySet(filter, new LedgerIndex(sorter.finish().stream().toList(), Entry::later, temp));
        }
    }

    private static long hash(ByteBuffer key) {
        return RowHasher.XXH3.hashBytesToLong(key.array(), 0, key.position());
    }

    private static int wordOf(long hash, long[] filter) {
        return (int) (hash >>> 32) & (filter.length - 1);
    }

    /** All of a key's bits are in one word, which costs one read of memory. A shift uses only its lowest six bits. */
    private static long bitsOf(long hash) {
        return (1L << hash) | (1L << (hash >>> 6)) | (1L << (hash >>> 12)) | (1L << (hash >>> 18));
    }

    /** Hands over each key in order, with NULL in the schema's other columns. */
    public void forEach(Schema schema, Consumer<Batch> consumer) {
        KeyCodec codec = new KeyCodec(schema);
        Batch batch = new Batch(schema.newVectors());
        index.forEach((entry, timesSeen) -> {
            codec.decode(entry.key(), batch.columns());
            batch.endRow(entry.mark(), false);
            if (batch.isFull()) {
                consumer.accept(batch);
                batch.clear();
            }
        });
        consumer.accept(batch);
    }

    /** For rows in a schema that has the same key, whatever else it has. */
    public Lookup newLookup(Schema ofRows) {
        return new Lookup(new KeyCodec(ofRows));
    }

    /** Not thread-safe. */
    public final class Lookup implements AutoCloseable {
        private final KeyCodec codec;
        private LedgerIndex.@Nullable Cursor cursor;

        private Lookup(KeyCodec codec) {
            this.codec = codec;
        }

        public boolean find(Vector[] vectors, int row) {
            ByteBuffer key = codec.encode(vectors, row);
            long hash = hash(key);
            long bits = bitsOf(hash);
            if ((filter[wordOf(hash, filter)] & bits) != bits) {
                return false;
            }
            if (cursor == null) {
                cursor = index.cursor();
            }
            return cursor.find(key.array(), key.position());
        }

        /** Of the key that was last found. */
        public long value() {
            return requireNonNull(cursor).value();
        }

        public long mark() {
            return requireNonNull(cursor).mark();
        }

        /** Counts the key that was last found, and returns how often it has been counted, by any thread. */
        public int count() {
            return requireNonNull(cursor).markSeen();
        }

        @Override
        public void close() {
            if (cursor != null) {
                cursor.close();
            }
        }
    }
}
