package dev.landfall.source.rest;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.landfall.data.Origin;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/** The parents whose children the last pass has read, stored as sorted 64-bit hashes of their values. */
final class KnownParents {
    private final long[] before;
    private final LongStream.Builder met = LongStream.builder();

    KnownParents(Optional<byte[]> stored) {
        ByteBuffer bytes = ByteBuffer.wrap(stored.orElse(new byte[0]));
        before = new long[bytes.remaining() / Long.BYTES];
        bytes.asLongBuffer().get(before);
    }

    /** Notes the parent for the next pass, and says whether the last one lacked it. */
    boolean add(List<String> values) {
        long hash = Hashing.xxh3_64().hashCharsToLong(Origin.digest(values));
        met.add(hash);
        return Arrays.binarySearch(before, hash) < 0;
    }

    /** Empty if they are the same. One that has gone is forgotten, since its children may change while it is away. */
    Optional<byte[]> finish() {
        long[] after = met.build().sorted().toArray();
        ByteBuffer bytes = ByteBuffer.allocate(after.length * Long.BYTES);
        bytes.asLongBuffer().put(after);
        return Arrays.equals(before, after) ? Optional.empty() : Optional.of(bytes.array());
    }
}
