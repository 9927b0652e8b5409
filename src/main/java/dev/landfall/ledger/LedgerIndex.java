package dev.landfall.ledger;

import dev.landfall.util.TempFolder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.BinaryOperator;
import java.util.function.ObjIntConsumer;

/**
 * The ledger's segments merged into one local file for look-ups, with a count per entry of how often this pass has
 * seen it. Memory holds only the first key of each block, and blocks grow with the ledger so that their number does not.
 */
final class LedgerIndex {
    private static final int SMALLEST_BLOCK = 32;
    private static final int MOST_BLOCKS = 1 << 18;
    private static final long MOST_KEY_BYTES = 8L << 20;
    private static final int LOOKUP_BUFFER_BYTES = 4096;

    private final EntryFile file;
    private final long blockEntries;
    private final List<byte[]> firstKeys = new ArrayList<>();
    private final long[] offsets;
    private final MappedCounters counters;

    LedgerIndex(List<EntryFile> segments, BinaryOperator<Entry> combine, TempFolder temp) {
        long entries = segments.stream().mapToLong(EntryFile::entries).sum();
        long bytes = segments.stream()
                .mapToLong(each -> each.path().toFile().length())
                .sum();
        blockEntries = Math.max(SMALLEST_BLOCK, Math.max(entries / MOST_BLOCKS, bytes / MOST_KEY_BYTES) + 1);
        offsets = new long[(int) (entries / blockEntries) + 1];
        EntryWriter writer = new EntryWriter(temp.newFile());
        EntryMerge.of(segments, combine, entry -> {
            if (writer.entries() % blockEntries == 0) {
                offsets[firstKeys.size()] = writer.restart();
                firstKeys.add(entry.key());
            }
            writer.write(entry);
        });
        file = writer.finish();
        counters = new MappedCounters(temp.newFile(), file.entries());
    }

    void clearSeenCounts() {
        counters.clear();
    }

    EntryFile file() {
        return file;
    }

    long entries() {
        return file.entries();
    }

    /** Visits every entry, with how often this pass has seen it. */
    void forEach(ObjIntConsumer<Entry> visitor) {
        try (Cursor cursor = new Cursor()) {
            while (cursor.advance()) {
                visitor.accept(cursor.reader.entry(), counters.get(cursor.ordinal));
            }
        }
    }

    Cursor cursor() {
        return new Cursor();
    }

    /** Looks keys up for one thread. Keys that come in order, as most tables give them, cost one step each. */
    final class Cursor implements AutoCloseable {
        private final EntryReader reader = new EntryReader(file.path(), LOOKUP_BUFFER_BYTES);
        private long ordinal = -1;
        private int block = -1;
        private long nextBlockAt;

        boolean find(byte[] key, int length) {
            return seek(key, length) == 0;
        }

        /** Of the first entry that is not gone, among those whose keys start with these bytes. */
        OptionalLong markOfFirstStartingWith(byte[] prefix) {
            for (boolean more = seek(prefix, prefix.length) >= 0; more; more = advance()) {
                Entry entry = reader.entry();
                if (!Arrays.equals(
                        entry.key(), 0, Math.min(entry.key().length, prefix.length), prefix, 0, prefix.length)) {
                    break;
                } else if (entry.value() != Entry.GONE) {
                    return OptionalLong.of(entry.mark());
                }
            }
            return OptionalLong.empty();
        }

        /** Moves to the first entry that is not before the key, and compares it with the key. Negative if there is none. */
        private int seek(byte[] key, int length) {
            if (firstKeys.isEmpty()) {
                return -1;
            }
            boolean ahead = ordinal >= 0
                    && reader.compareKeyTo(key, length) <= 0
                    && (block + 2 >= firstKeys.size() || compareToBlock(key, length, block + 2) < 0);
            if (!ahead) {
                int found = Math.max(0, blockOf(key, length));
                block = found - 1;
                nextBlockAt = found * blockEntries;
                ordinal = nextBlockAt - 1;
                advance();
            }
            int order = reader.compareKeyTo(key, length);
            while (order < 0 && advance()) {
                order = reader.compareKeyTo(key, length);
            }
            return order;
        }

        long value() {
            return reader.value();
        }

        long mark() {
            return reader.mark();
        }

        /** Counts the entry that was just found as seen, and returns how often it has been, by any thread. */
        int markSeen() {
            return counters.increment(ordinal);
        }

        private boolean advance() {
            if (ordinal + 1 == file.entries()) {
                return false;
            }
            if (++ordinal == nextBlockAt) {
                reader.seek(offsets[++block]);
                nextBlockAt += blockEntries;
            }
            return reader.advance();
        }

        /** The last block that begins at or before the key, or -1. */
        private int blockOf(byte[] key, int length) {
            int found = Collections.binarySearch(firstKeys, Arrays.copyOf(key, length), Arrays::compareUnsigned);
            return found >= 0 ? found : -found - 2;
        }

        private int compareToBlock(byte[] key, int length, int other) {
            byte[] first = firstKeys.get(other);
            return Arrays.compareUnsigned(key, 0, length, first, 0, first.length);
        }

        @Override
        public void close() {
            reader.close();
        }
    }
}
