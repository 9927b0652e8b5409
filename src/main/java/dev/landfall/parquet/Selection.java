package dev.landfall.parquet;

import dev.landfall.table.Batch;
import dev.landfall.table.BytesVector;
import dev.landfall.table.LongVector;
import dev.landfall.table.Vector;

/** Some rows of one batch, in ascending order, each with its marker. */
public final class Selection {
    final int[] rows = new int[Batch.CAPACITY];
    final LongVector markers = new LongVector();
    int size;

    public void add(int row, Marker marker) {
        rows[size++] = row;
        markers.add(marker.code);
    }

    public void clear() {
        size = 0;
        markers.clear();
    }

    /** At least as much as the rows from {@code from} up to {@code to} take before compression. */
    long bytes(Vector[] vectors, int from, int to) {
        long bytes = (long) (to - from) * vectors.length * Long.BYTES;
        for (Vector vector : vectors) {
            if (vector instanceof BytesVector values) {
                bytes += values.offset(rows[to - 1] + 1) - values.offset(rows[from]);
            }
        }
        return bytes;
    }
}
