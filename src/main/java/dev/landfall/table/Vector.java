package dev.landfall.table;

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
}
