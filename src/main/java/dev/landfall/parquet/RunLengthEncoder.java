package dev.landfall.parquet;

import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.values.bitpacking.BytePacker;
import org.apache.parquet.column.values.bitpacking.Packer;

/** Small numbers in Parquet's mix of runs and bit-packed groups, a page at a time. Not thread-safe. */
final class RunLengthEncoder {
    private static final int GROUP = 8;

    /** A shorter run is packed with its neighbours. */
    private static final int SHORTEST_RUN = 24;

    /** What fits a header of one byte, which is all that some readers have met. */
    private static final int MOST_GROUPS = 63;

    private static final int LONGEST_RUN_BYTES = 9;

    private byte[] out = new byte[0];
    private int size;

    /** Valid until the next call. */
    BytesInput encode(int[] values, int count, int bits) {
        int most = (count / GROUP + 2) * (bits + 2);
        out = out.length < most ? new byte[most] : out;
        size = 0;
        BytePacker packer = Packer.LITTLE_ENDIAN.newBytePacker(bits);
        int header = -1;
        for (int at = 0; at < count; ) {
            int run = run(values, at, count);
            if (run > 0) {
                putRun(values[at], run, bits);
                header = -1;
                at += run;
                continue;
            }
            if (header < 0 || out[header] >> 1 == MOST_GROUPS) {
                header = size;
                out[size++] = 1;
            }
            out[header] = (byte) (out[header] + 2);
            if (at + GROUP <= count) {
                packer.pack8Values(values, at, out, size);
            } else {
                packer.pack8Values(Arrays.copyOf(Arrays.copyOfRange(values, at, count), GROUP), 0, out, size);
            }
            size += bits;
            at += GROUP;
        }
        return BytesInput.from(out, 0, size);
    }

    /** For one value throughout. Valid until the next call. */
    BytesInput encodeRun(int value, int count, int bits) {
        out = out.length < LONGEST_RUN_BYTES ? new byte[LONGEST_RUN_BYTES] : out;
        size = 0;
        putRun(value, count, bits);
        return BytesInput.from(out, 0, size);
    }

    /** Zero unless a run that pays begins here. */
    private static int run(int[] values, int at, int count) {
        if (at + SHORTEST_RUN > count
                || ((values[at] ^ values[at + GROUP])
                                | (values[at] ^ values[at + 2 * GROUP])
                                | (values[at] ^ values[at + 1])
                                | (values[at] ^ values[at + SHORTEST_RUN - 1]))
                        != 0) {
            return 0;
        }
        int change = Arrays.mismatch(values, at, count - 1, values, at + 1, count);
        int run = change < 0 ? count - at : change + 1;
        return run < SHORTEST_RUN ? 0 : run;
    }

    private void putRun(int value, int run, int bits) {
        int rest = run << 1;
        for (; rest > Byte.MAX_VALUE; rest >>>= 7) {
            out[size++] = (byte) (rest | 0x80);
        }
        out[size++] = (byte) rest;
        for (int shift = 0; shift < bits; shift += Byte.SIZE) {
            out[size++] = (byte) (value >> shift);
        }
    }
}
