package dev.landfall.table;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** The values of one column for up to {@link Batch#CAPACITY} rows, unboxed. Not thread-safe. */
public abstract sealed class Vector permits LongVector, BytesVector {
    private static final boolean[] NO_NULLS = new boolean[Batch.CAPACITY];

    final boolean[] nulls = new boolean[Batch.CAPACITY];
    int size;

    public static Vector of(ColumnType type) {
        return type.heldAsLong() ? new LongVector() : new BytesVector();
    }

    public int size() {
        return size;
    }

    public boolean isNull(int row) {
        return nulls[row];
    }

    public boolean hasNulls(int from, int to) {
        return !Arrays.equals(nulls, from, to, NO_NULLS, from, to);
    }

    public void clear() {
        size = 0;
    }

    /** Takes back the values from this row on. */
    public void truncate(int rows) {
        size = rows;
    }

    public abstract void addNull();

    /** Adds a value of another vector of the same kind. */
    public abstract void add(Vector other, int row);

    /** The most room that {@link #pack} needs. */
    public abstract int packedBytes();

    /** Writes the values out, for this process to read again. */
    public void pack(ByteBuffer out) {
        boolean some = hasNulls(0, size);
        out.put((byte) (some ? 1 : 0));
        for (int row = 0; some && row < size; row++) {
            out.put((byte) (nulls[row] ? 1 : 0));
        }
    }

    /** Replaces the values by those that were packed. */
    public void unpack(ByteBuffer in, int rows) {
        size = rows;
        Arrays.fill(nulls, false);
        boolean some = in.get() != 0;
        for (int row = 0; some && row < rows; row++) {
            nulls[row] = in.get() != 0;
        }
    }
}
