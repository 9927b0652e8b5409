package dev.landfall.table;

import java.nio.ByteBuffer;

/** The values of one column for up to {@link Batch#CAPACITY} rows, unboxed. Not thread-safe. */
public abstract sealed class Vector permits LongVector, BytesVector {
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

    /** How much room {@link #pack} needs. */
    public abstract int packedBytes();

    /** Writes the values out, for this process to read again. */
    public void pack(ByteBuffer out) {
        for (int row = 0; row < size; row++) {
            out.put((byte) (nulls[row] ? 1 : 0));
        }
    }

    /** Replaces the values by those that were packed. */
    public void unpack(ByteBuffer in, int rows) {
        size = rows;
        for (int row = 0; row < rows; row++) {
            nulls[row] = in.get() != 0;
        }
    }
}
