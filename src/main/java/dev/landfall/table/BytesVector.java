package dev.landfall.table;

import java.util.Arrays;

/** UTF-8 text, binary values, and unscaled long decimals in big-endian two's complement, end to end in one array. */
public final class BytesVector extends Vector {
    private static final int INITIAL_BYTES = 1024;

    private final int[] offsets = new int[Batch.CAPACITY + 1];
    private byte[] data = new byte[INITIAL_BYTES];

    /** The shared array; a row's value is {@link #length} bytes from {@link #offset}. */
    public byte[] data() {
        return data;
    }

    public int offset(int row) {
        return offsets[row];
    }

    public int length(int row) {
        return offsets[row + 1] - offsets[row];
    }

    public void add(byte[] value) {
        add(value, 0, value.length);
    }

    public void add(byte[] source, int offset, int length) {
        int start = offsets[size];
        if (start + length > data.length) {
            int doubled = Math.min(data.length * 2, Batch.FULL_BYTES * 2);
            data = Arrays.copyOf(data, Math.max(start + length, doubled));
        }
        System.arraycopy(source, offset, data, start, length);
        nulls[size] = false;
        offsets[++size] = start + length;
    }

    @Override
    public void addNull() {
        nulls[size] = true;
        offsets[size + 1] = offsets[size];
        size++;
    }

    @Override
    public void clear() {
        super.clear();
        // Otherwise every column would keep the room that its largest value ever needed.
        if (data.length > Batch.FULL_BYTES * 2) {
            data = new byte[INITIAL_BYTES];
        }
    }

    int bytes() {
        return offsets[size];
    }
}
