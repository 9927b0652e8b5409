package dev.landfall.ledger;

import java.util.Arrays;
import java.util.Comparator;

/**
 * What the ledger knows of one key.
 *
 * @param value the row's hash or one of the constants below; in an append-only table, how often the row was sent
 */
@SuppressWarnings("ArrayRecordComponent") // Entries are compared only through BY_KEY.
record Entry(byte[] key, long value, long mark) {
    /** The key has vanished from the source. Hides older entries until they are merged away. */
    static final long GONE = -1;
    /** The source reported a delete, which was sent. */
    static final long DELETED = -2;
    /** Noted only to find duplicate keys, and never stored. */
    static final long UNRECORDED = -3;

    static final Comparator<Entry> BY_KEY = (one, other) -> Arrays.compareUnsigned(one.key, other.key);

    static Entry later(Entry older, Entry newer) {
        return newer;
    }

    static Entry sum(Entry older, Entry newer) {
        return new Entry(older.key, older.value + newer.value, older.mark);
    }

    /** Keeps a hash clear of the constants. */
    static long valueOf(long hash) {
        return hash < 0 && hash >= UNRECORDED ? ~hash : hash;
    }

    boolean isLive() {
        return isLive(value);
    }

    static boolean isLive(long value) {
        return value != GONE && value != DELETED;
    }
}
