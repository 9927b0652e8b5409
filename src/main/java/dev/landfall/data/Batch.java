package dev.landfall.data;

import java.util.Arrays;

/**
 * Some rows, by column. The producer reuses the memory, so a consumer must be done with a batch when it returns.
 *
 * <p>Beside its values each row has a <em>mark</em>, its watermark as an ordered {@code long}, and says whether it
 * stands for a delete. Both outlive steps that rename or drop the columns they came from.
 */
public final class Batch {
    public static final int CAPACITY = 1024;
    /** A batch is handed on at this size, however few rows it has. */
    public static final int FULL_BYTES = 512 * 1024;
    /** The mark of a row without a usable watermark. Every pass reads such a row again. */
    public static final long UNDATED = Long.MAX_VALUE;

    /** The mark of a delete that is none. */
    private static final long REJECTED = Long.MAX_VALUE - 1;

    private final Vector[] columns;
    private final BytesVector[] varying;
    private final long[] marks;
    private final boolean[] deleted;
    private int rows;

    public Batch(Vector[] columns) {
        this(columns, new long[CAPACITY], new boolean[CAPACITY], 0);
    }

    private Batch(Vector[] columns, long[] marks, boolean[] deleted, int rows) {
        this.columns = columns;
        this.varying =
                Arrays.stream(columns).filter(BytesVector.class::isInstance).toArray(BytesVector[]::new);
        this.marks = marks;
        this.deleted = deleted;
        this.rows = rows;
    }

    /** The same rows with other columns. */
    public Batch withColumns(Vector[] others) {
        return new Batch(others, marks, deleted, rows);
    }

    public Batch withColumn(int index, Vector other) {
        Vector[] changed = columns.clone();
        changed[index] = other;
        return withColumns(changed);
    }

    public Vector[] columns() {
        return columns;
    }

    public int rows() {
        return rows;
    }

    public long mark(int row) {
        return marks[row];
    }

    public boolean isDeleted(int row) {
        return deleted[row];
    }

    public void setDeleted(int row) {
        deleted[row] = true;
    }

    public void clearMarks() {
        Arrays.fill(marks, 0, rows, UNDATED);
    }

    /** Completes a row whose values have been added to every column. */
    public void endRow(long mark, boolean isDelete) {
        marks[rows] = mark;
        deleted[rows++] = isDelete;
    }

    /** Completes a row that cannot land, and whose key must stay as it has landed. Steps pass over it as they do a delete. */
    public void endRejectedRow() {
        setRejected(rows++);
    }

    public void setRejected(int row) {
        marks[row] = REJECTED;
        deleted[row] = true;
    }

    public boolean isRejected(int row) {
        return deleted[row] && marks[row] == REJECTED;
    }

    /** Completes several, none of them a delete, whose marks are in one of the columns. */
    public void endRows(int count, LongVector column) {
        for (int end = rows + count; rows < end; ) {
            endRow(column.isNull(rows) ? UNDATED : column.get(rows), false);
        }
    }

    public boolean isFull() {
        long bytes = (long) rows * columns.length * Long.BYTES;
        for (BytesVector column : varying) {
            bytes += column.bytes();
        }
        return rows == CAPACITY || bytes >= FULL_BYTES;
    }

    /** About how much memory it takes, used or not. */
    long heapBytes() {
        long bytes = (long) CAPACITY * columns.length * Long.BYTES;
        for (BytesVector column : varying) {
            bytes += column.data().length;
        }
        return bytes;
    }

    Batch emptyTwin() {
        return new Batch(Arrays.stream(columns)
                .map(column -> column instanceof LongVector ? new LongVector() : new BytesVector())
                .toArray(Vector[]::new));
    }

    /** Replaces a twin's rows by this one's, and leaves this one empty. */
    void moveTo(Batch twin) {
        for (int column = 0; column < columns.length; column++) {
            columns[column].swap(twin.columns[column]);
        }
        System.arraycopy(marks, 0, twin.marks, 0, rows);
        System.arraycopy(deleted, 0, twin.deleted, 0, rows);
        twin.rows = rows;
        clear();
    }

    /** Replaces its rows by some of another batch with the same types, and returns itself. */
    public Batch copyOf(Batch other, RowSelection chosen) {
        clear();
        for (int index = 0; index < chosen.size(); index++) {
            int row = chosen.rows()[index];
            for (int column = 0; column < columns.length; column++) {
                columns[column].add(other.columns[column], row);
            }
            endRow(other.mark(row), other.isDeleted(row));
        }
        return this;
    }

    public void clear() {
        rows = 0;
        for (Vector column : columns) {
            column.clear();
        }
    }
}
