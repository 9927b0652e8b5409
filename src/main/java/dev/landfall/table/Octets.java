package dev.landfall.table;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/** Eight bytes at a time, which is quicker than a loop or a call for the short values that most columns hold. */
public final class Octets {
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int SHORT_VALUE = 2 * Long.BYTES;

    private Octets() {}

    /** The first byte is the lowest. */
    public static long get(byte[] bytes, int at) {
        return (long) LONGS.get(bytes, at);
    }

    public static void put(byte[] bytes, int at, long word) {
        LONGS.set(bytes, at, word);
    }

    /** Like {@link System#arraycopy}, but it may spoil the bytes that follow in {@code to}. */
    public static void append(byte[] from, int offset, byte[] to, int at, int length) {
        if (length <= SHORT_VALUE && offset + SHORT_VALUE <= from.length && at + SHORT_VALUE <= to.length) {
            put(to, at, get(from, offset));
            put(to, at + Long.BYTES, get(from, offset + Long.BYTES));
        } else {
            System.arraycopy(from, offset, to, at, length);
        }
    }
}
