package dev.landfall.target.delta.log;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.landfall.parquet.FileRanges;
import dev.landfall.storage.Storage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.zip.CRC32;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Where the positions of a file's deleted rows are: in the log itself (type i), or in a file (types u and p). */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
@SuppressWarnings("ByteBufferBackingArray") // The buffers are allocated here, so their arrays start at zero.
public record DeletionVector(
        String storageType, String pathOrInlineDv, @Nullable Integer offset, int sizeInBytes, long cardinality) {
    private static final int MAGIC = 1681511377;
    private static final int UUID_LETTERS = 20;
    private static final String FILE_PREFIX = "deletion_vector_";
    private static final String FILE_SUFFIX = ".bin";
    private static final String Z85 =
            "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

    String uniqueId() {
        return storageType + pathOrInlineDv + (offset == null ? "" : "@" + offset);
    }

    /** In the table's folder, or an absolute URI. Empty for one that is inline. */
    public Optional<String> location() {
        if (!storageType.equals("u")) {
            return Optional.of(pathOrInlineDv).filter(any -> storageType.equals("p"));
        }
        int prefix = pathOrInlineDv.length() - UUID_LETTERS;
        ByteBuffer id = decode(pathOrInlineDv.substring(prefix));
        return Optional.of(
                Storage.join(pathOrInlineDv.substring(0, prefix), fileName(new UUID(id.getLong(), id.getLong()))));
    }

    public static String fileName(UUID id) {
        return FILE_PREFIX + id + FILE_SUFFIX;
    }

    /** The content of a file that has this one vector. */
    public static byte[] fileOf(RoaringBitmap rows) {
        rows.runOptimize();
        ByteBuffer bitmap = ByteBuffer.allocate(2 * Integer.BYTES + Long.BYTES + rows.serializedSizeInBytes())
                .order(ByteOrder.LITTLE_ENDIAN);
        // One bucket, for the positions whose upper 32 bits are zero.
        rows.serialize(bitmap.putInt(MAGIC).putLong(1).putInt(0));
        return ByteBuffer.allocate(1 + 2 * Integer.BYTES + bitmap.capacity())
                .put((byte) 1)
                .putInt(bitmap.capacity())
                .put(bitmap.array())
                .putInt(checksum(bitmap.clear()))
                .array();
    }

    /** For what {@link #fileOf} gave, stored under a {@link #fileName}. */
    public static DeletionVector inFile(String name, byte[] file, long cardinality) {
        UUID id = UUID.fromString(name.substring(FILE_PREFIX.length(), name.length() - FILE_SUFFIX.length()));
        ByteBuffer bytes = ByteBuffer.allocate(2 * Long.BYTES)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits());
        return new DeletionVector("u", encode(bytes.flip()), 1, file.length - 1 - 2 * Integer.BYTES, cardinality);
    }

    /** Empty if it is damaged. {@code files} opens a {@link #location}. */
    public Optional<RoaringBitmap> read(Function<String, FileRanges> files) {
        ByteBuffer bitmap;
        if (location().isEmpty()) {
            bitmap = decode(pathOrInlineDv);
        } else {
            long start = requireNonNullElse(offset, 0) + (long) Integer.BYTES;
            ByteBuffer stored = ByteBuffer.wrap(files.apply(location().get()).read(start, sizeInBytes + Integer.BYTES));
            if (checksum(stored.slice(0, sizeInBytes)) != stored.getInt(sizeInBytes)) {
                return Optional.empty();
            }
            bitmap = stored;
        }
        RoaringBitmap rows = new RoaringBitmap();
        if (bitmap.order(ByteOrder.LITTLE_ENDIAN).getInt() == MAGIC && bitmap.getLong() == 1 && bitmap.getInt() == 0) {
            Uncheck.run(() -> rows.deserialize(bitmap));
        }
        return Optional.of(rows).filter(found -> found.getLongCardinality() == cardinality);
    }

    private static int checksum(ByteBuffer bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        return (int) checksum.getValue();
    }

    /** Z85 spells each four bytes as five digits of base 85. */
    private static String encode(ByteBuffer bytes) {
        StringBuilder text = new StringBuilder();
        while (bytes.hasRemaining()) {
            long word = Integer.toUnsignedLong(bytes.getInt());
            for (long place = 85L * 85 * 85 * 85; place > 0; place /= 85) {
                text.append(Z85.charAt((int) (word / place % 85)));
            }
        }
        return text.toString();
    }

    private static ByteBuffer decode(String text) {
        ByteBuffer bytes = ByteBuffer.allocate(text.length() / 5 * Integer.BYTES);
        for (int at = 0; bytes.hasRemaining(); at += 5) {
            bytes.putInt(text.substring(at, at + 5).chars().reduce(0, (word, digit) -> word * 85 + Z85.indexOf(digit)));
        }
        return bytes.flip();
    }
}
