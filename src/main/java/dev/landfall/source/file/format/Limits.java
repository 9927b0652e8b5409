package dev.landfall.source.file.format;

import dev.landfall.util.TempFolder;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Bounds that no real file comes near, and that keep a broken one from filling the memory or the disk. */
public final class Limits {
    static final int RECORD_BYTES = 16 << 20;
    public static final int COLUMNS = 2000;
    static final int NESTING = 100;

    private static final int RATIO = 200;

    /** Below this size, any ratio is harmless. */
    private static final long FREELY_UNPACKED = 128L << 20;

    private Limits() {}

    static BadFileException longRecord(long line) {
        return new BadFileException(line, "The record is longer than 16 MiB. Look for a quote that is never closed.");
    }

    static BadFileException manyColumns(long line) {
        return new BadFileException(line, "The file has over 2,000 columns. Check its line ends, or its recordsPath.");
    }

    /** Copies what a decompressor gives, and returns how much that was. */
    static long unpack(InputStream in, OutputStream out, long packedBytes) throws IOException {
        byte[] buffer = new byte[64 * 1024];
        long total = 0;
        for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
            total += count;
            checkRatio(total, packedBytes);
            try {
                out.write(buffer, 0, count);
            } catch (IOException e) {
                throw TempFolder.failure(e);
            }
        }
        return total;
    }

    static void checkRatio(long unpackedBytes, long packedBytes) {
        if (unpackedBytes > Math.max(FREELY_UNPACKED, packedBytes * RATIO)) {
            throw new BadFileException(
                    "It unpacks to over 200 times its size. If that is right, supply it uncompressed.");
        }
    }
}
