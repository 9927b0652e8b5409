package dev.landfall.ledger;

import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import dev.landfall.util.TempFolder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.OptionalLong;

/** For a table whose rows are the elements of records: which records a pass has met. Thread-safe. */
@SuppressWarnings("ByteBufferBackingArray") // The codec allocates its buffer, so the array starts at zero.
final class ParentRecords {

    private final Schema parentKey;
    private final TempFolder temp;
    private final EntrySorter met;

    ParentRecords(LedgerOptions options, TempFolder temp) {
        this.parentKey = options.schema().withFirstKeys(options.parentKeys());
        this.temp = temp;
        this.met = new EntrySorter(temp, Entry::later);
    }

    /** Follows the rows of one slice. Not thread-safe. */
    final class Tracker {

        private final KeyCodec codec = new KeyCodec(parentKey);
        private byte[] current = new byte[0];
        private OptionalLong landedMark = OptionalLong.empty();
        private boolean isNoted;

        /** Moves to a row's record, and gives the mark that its elements landed with. */
        OptionalLong moveTo(Vector[] vectors, int row, LedgerIndex.Cursor ledger) {
            ByteBuffer key = codec.encode(vectors, row);
            if (!Arrays.equals(current, 0, current.length, key.array(), 0, key.position())) {
                current = Arrays.copyOf(key.array(), key.position());
                landedMark = ledger.markOfFirstStartingWith(current);
                isNoted = false;
            }
            return landedMark;
        }

        /** The pass gives all elements that this record has now. */
        void noteAsMet() {
            if (!isNoted && landedMark.isPresent()) {
                add(current);
            }
            isNoted = true;
        }
    }

    private synchronized void add(byte[] key) {
        met.add(new Entry(key, 0, 0));
    }

    /** After the pass. Not thread-safe. */
    final class Lookup implements AutoCloseable {

        private final KeyCodec codec = new KeyCodec(parentKey);
        private final Vector[] vectors = parentKey.newVectors();
        private final LedgerIndex.Cursor cursor =
                new LedgerIndex(met.finish().stream().toList(), Entry::later, temp).cursor();

        boolean hasRecordOf(byte[] elementKey) {
            return cursor.find(elementKey, codec.lengthAtStartOf(elementKey, vectors));
        }

        @Override
        public void close() {
            cursor.close();
        }
    }
}
