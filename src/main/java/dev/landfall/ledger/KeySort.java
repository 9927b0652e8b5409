package dev.landfall.ledger;

import java.util.Arrays;
import java.util.List;

/** Sorts up to a million entries by key. Most of the work is done on numbers, which is several times as fast as comparing keys. */
final class KeySort {
    private static final int INDEX_BITS = 20;

    private KeySort() {}

    static List<Entry> of(List<Entry> entries) {
        long[] order = ranks(entries);
        for (int index = 0; index < order.length; index++) {
            order[index] = order[index] << INDEX_BITS | index;
        }
        Arrays.sort(order);

        Entry[] sorted = new Entry[order.length];
        for (int at = 0, tieFrom = 0; at < order.length; at++) {
            sorted[at] = entries.get((int) (order[at] & ((1 << INDEX_BITS) - 1)));
            if (at + 1 == order.length || order[at + 1] >>> INDEX_BITS != order[at] >>> INDEX_BITS) {
                Arrays.sort(sorted, tieFrom, at + 1, Entry.BY_KEY);
                tieFrom = at + 1;
            }
        }
        return Arrays.asList(sorted);
    }

    /** The first five bytes in which the keys differ. */
    private static long[] ranks(List<Entry> entries) {
        byte[] first = entries.get(0).key();
        int shared = first.length;
        for (Entry entry : entries) {
            int mismatch = Arrays.mismatch(first, entry.key());
            shared = mismatch < 0 ? shared : Math.min(shared, mismatch);
        }
        long[] ranks = new long[entries.size()];
        for (int index = 0; index < ranks.length; index++) {
            byte[] key = entries.get(index).key();
            for (int at = shared; at < shared + (Long.SIZE - 1 - INDEX_BITS) / Byte.SIZE; at++) {
                ranks[index] = ranks[index] << Byte.SIZE | (at < key.length ? Byte.toUnsignedInt(key[at]) : 0);
            }
        }
        return ranks;
    }
}
