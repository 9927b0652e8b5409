package dev.landfall.ledger;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.landfall.table.BytesVector;
import dev.landfall.table.LongVector;
import dev.landfall.table.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Hashes rows with XXH3. The results are stored, so what goes into them is part of the state format. */
final class RowHasher {
    static final Hasher64 XXH3 = Hashing.xxh3_64();

    private static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final int[] columns;
    private final byte[] digests;
    private int length;

    RowHasher(int[] columns) {
        this.columns = columns.clone();
        this.digests = new byte[columns.length * (Short.BYTES + Long.BYTES)];
    }

    /** NULLs add nothing, so a new column leaves the hash alone until it has a value. */
    long hash(Vector[] vectors, int row) {
        int end = 0;
        for (int column : columns) {
            if (!vectors[column].isNull(row)) {
                SHORTS.set(digests, end, (short) column);
                LONGS.set(digests, end + Short.BYTES, digest(vectors[column], row));
                end += Short.BYTES + Long.BYTES;
            }
        }
        length = end;
        return Entry.valueOf(XXH3.hashBytesToLong(digests, 0, end));
    }

    /**
     * What identifies a row that has no key: its mark, then a digest per value. They are kept apart so that rows can
     * still be recognised after a column has come or gone.
     */
    byte[] identity(Vector[] vectors, int row, long mark) {
        hash(vectors, row);
        return ByteBuffer.allocate(Long.BYTES + length)
                .putLong(mark ^ Long.MIN_VALUE)
                .put(digests, 0, length)
                .array();
    }

    /** An identity without some of its columns. */
    static byte[] blur(byte[] identity, List<Integer> left) {
        ByteBuffer in = ByteBuffer.wrap(identity);
        ByteBuffer out = ByteBuffer.allocate(identity.length).putLong(in.getLong());
        while (in.hasRemaining()) {
            short column = in.getShort();
            long digest = in.getLong();
            if (!left.contains((int) column)) {
                out.putShort(column).putLong(digest);
            }
        }
        return Arrays.copyOf(out.array(), out.position());
    }

    /** The columns in which two identities differ. */
    static List<Integer> differingColumns(byte[] one, byte[] other) {
        Map<Integer, Long> ours = digests(one);
        Map<Integer, Long> theirs = digests(other);
        return Stream.concat(ours.keySet().stream(), theirs.keySet().stream())
                .distinct()
                .filter(column -> !Objects.equals(ours.get(column), theirs.get(column)))
                .toList();
    }

    private static Map<Integer, Long> digests(byte[] identity) {
        Map<Integer, Long> digests = new HashMap<>();
        for (ByteBuffer in = ByteBuffer.wrap(identity).position(Long.BYTES); in.hasRemaining(); ) {
            digests.put((int) in.getShort(), in.getLong());
        }
        return digests;
    }

    private static long digest(Vector vector, int row) {
        return vector instanceof BytesVector bytes
                ? XXH3.hashBytesToLong(bytes.data(), bytes.offset(row), bytes.length(row))
                : ((LongVector) vector).get(row);
    }
}
