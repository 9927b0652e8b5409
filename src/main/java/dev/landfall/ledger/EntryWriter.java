package dev.landfall.ledger;

import dev.landfall.table.Scratch;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * Writes entries in key order. Each is: the length of the prefix shared with the key before, the length of the
 * rest, the rest, eight bytes of value, and the zigzag difference from the mark before. Lengths and the difference
 * are unsigned base-128 varints.
 */
final class EntryWriter implements AutoCloseable {
    private static final byte[] NO_KEY = {};
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final int MOST_OVERHEAD = 32;

    private final Path path;
    private final OutputStream out;
    private final CRC32C crc = new CRC32C();
    private ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES);
    private byte[] lastKey = NO_KEY;
    private long lastMark;
    private long flushed;
    private long entries;
    private long oldestMark = Long.MAX_VALUE;

    EntryWriter(Path path) {
        this.path = path;
        try {
            out = Files.newOutputStream(path);
        } catch (IOException e) {
            throw Scratch.failure(e);
        }
    }

    void write(Entry entry) {
        byte[] key = entry.key();
        if (buffer.remaining() < key.length + MOST_OVERHEAD) {
            flush();
            if (buffer.capacity() < key.length + MOST_OVERHEAD) {
                buffer = ByteBuffer.allocate(key.length + MOST_OVERHEAD);
            }
        }
        int shared = Math.max(Arrays.mismatch(lastKey, key), 0);
        putVarint(shared);
        putVarint(key.length - shared);
        buffer.put(key, shared, key.length - shared).putLong(entry.value());
        long step = entry.mark() - lastMark;
        putVarint((step << 1) ^ (step >> 63));
        lastKey = key;
        lastMark = entry.mark();
        oldestMark = Math.min(oldestMark, lastMark);
        entries++;
    }

    /** Makes the next entry readable without those before it, and returns its position. */
    long restart() {
        lastKey = NO_KEY;
        lastMark = 0;
        return flushed + buffer.position();
    }

    long entries() {
        return entries;
    }

    EntryFile finish() {
        flush();
        close();
        return new EntryFile(path, entries, oldestMark, crc.getValue());
    }

    private void putVarint(long value) {
        long rest = value;
        while ((rest & ~0x7FL) != 0) {
            buffer.put((byte) (rest | 0x80));
            rest >>>= 7;
        }
        buffer.put((byte) rest);
    }

    private void flush() {
        try {
            out.write(buffer.array(), 0, buffer.position());
        } catch (IOException e) {
            throw Scratch.failure(e);
        }
        crc.update(buffer.array(), 0, buffer.position());
        flushed += buffer.position();
        buffer.clear();
    }

    @Override
    public void close() {
        try {
            out.close();
        } catch (IOException e) {
            throw Scratch.failure(e);
        }
    }
}
