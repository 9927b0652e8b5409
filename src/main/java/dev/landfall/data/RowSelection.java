package dev.landfall.data;

import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Some rows of one batch, in ascending order. */
public final class RowSelection {
    private static final int[] EVERY_ROW = IntStream.range(0, Batch.CAPACITY).toArray();

    private final int[] rows = new int[Batch.CAPACITY];
    private int size;

    public void add(int row) {
        rows[size++] = row;
    }

    /** Chooses the first {@code count} rows, and no others. */
    public void setFirst(int count) {
        System.arraycopy(EVERY_ROW, 0, rows, 0, count);
        size = count;
    }

    /** Chooses those of the first {@code count} rows that are {@code wanted}, and returns itself. */
    public RowSelection choose(int count, IntPredicate wanted) {
        size = 0;
        for (int row = 0; row < count; row++) {
            if (wanted.test(row)) {
                add(row);
            }
        }
        return this;
    }

    public int size() {
        return size;
    }

    /** Valid up to {@link #size}. */
    public int[] rows() {
        return rows;
    }

    /** At least as much as the rows from {@code from} up to {@code to} take before compression. */
    public long bytes(Vector[] vectors, int from, int to) {
        long bytes = (long) (to - from) * vectors.length * Long.BYTES;
        for (Vector vector : vectors) {
            if (vector instanceof BytesVector values) {
                bytes += values.boundary(rows[to - 1] + 1) - values.boundary(rows[from]);
            }
        }
        return bytes;
    }
}
