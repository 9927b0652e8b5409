package dev.landfall.data;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** Booleans (0, 1), integers, the raw bits of floats, unscaled short decimals, epoch days and epoch microseconds. */
public final class LongVector extends Vector {
    private long[] values = new long[Batch.CAPACITY];

    public long get(int row) {
        return values[row];
    }

    public void copyTo(int row, long[] to, int at, int count) {
        System.arraycopy(values, row, to, at, count);
    }

    public void add(long value) {
        nulls[size] = 0;
        values[size++] = value;
    }

    /** For a row that has a value. */
    public void set(int row, long value) {
        values[row] = value;
    }

    /** Replaces the values by {@code count} of one. */
    public void fill(int count, long value) {
        Arrays.fill(nulls, 0, count, (byte) 0);
        Arrays.fill(values, 0, count, value);
        size = count;
    }

    @Override
    public void addNull() {
        nulls[size++] = 1;
    }

    @Override
    public void add(Vector other, int row) {
        nulls[size] = other.nulls[row];
        values[size++] = ((LongVector) other).values[row];
    }

    @Override
    void swap(Vector other) {
        super.swap(other);
        LongVector that = (LongVector) other;
        long[] own = values;
        values = that.values;
        that.values = own;
    }

    @Override
    public int packedBytes() {
        return 1 + size * (1 + Long.BYTES);
    }

    @Override
    public void pack(ByteBuffer out) {
        super.pack(out);
        out.asLongBuffer().put(values, 0, size);
        out.position(out.position() + size * Long.BYTES);
    }

    @Override
    public void unpack(ByteBuffer in, int rows) {
        super.unpack(in, rows);
        in.asLongBuffer().get(values, 0, rows);
        in.position(in.position() + rows * Long.BYTES);
    }
}
