package dev.landfall.table;

/** Booleans (0, 1), integers, the raw bits of floats, unscaled short decimals, epoch days and epoch microseconds. */
public final class LongVector extends Vector {
    private final long[] values = new long[Batch.CAPACITY];

    public long get(int row) {
        return values[row];
    }

    public void add(long value) {
        nulls[size] = false;
        values[size++] = value;
    }

    @Override
    public void addNull() {
        nulls[size++] = true;
    }
}
