package dev.landfall.table;

import java.nio.ByteBuffer;
import java.util.Arrays;

/** UTF-8 text, binary values, and unscaled long decimals in big-endian two's complement, end to end in one array. */
public final class BytesVector extends Vector {
    private static final int INITIAL_BYTES = 1024;

    private int[] offsets = new int[Batch.CAPACITY + 1];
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
        Octets.append(source, offset, data, start, length);
        nulls[size] = 0;
        offsets[++size] = start + length;
    }

    @Override
    public void addNull() {
        nulls[size] = 1;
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

    @Override
    public void add(Vector other, int row) {
        BytesVector from = (BytesVector) other;
        add(from.data, from.offset(row), from.length(row));
        nulls[size - 1] = from.nulls[row];
    }

    @Override
    void swap(Vector other) {
        super.swap(other);
        BytesVector twin = (BytesVector) other;
        int[] ownOffsets = offsets;
        byte[] ownData = data;
        offsets = twin.offsets;
        data = twin.data;
        twin.offsets = ownOffsets;
        twin.data = ownData;
    }

    @Override
    public int packedBytes() {
        return 1 + size * (1 + Integer.BYTES) + bytes();
    }

    @Override
    public void pack(ByteBuffer out) {
        super.pack(out);
        out.asIntBuffer().put(offsets, 1, size);
        out.position(out.position() + size * Integer.BYTES).put(data, 0, bytes());
    }

    @Override
    public void unpack(ByteBuffer in, int rows) {
        super.unpack(in, rows);
        in.asIntBuffer().get(offsets, 1, rows);
        if (data.length < bytes()) {
            data = new byte[bytes() + bytes() / 4];
        }
        in.position(in.position() + rows * Integer.BYTES).get(data, 0, bytes());
    }

    int bytes() {
        return offsets[size];
    }
}
