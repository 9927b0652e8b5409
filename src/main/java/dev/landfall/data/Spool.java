package dev.landfall.data;

import dev.landfall.util.TempFolder;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Typed rows on the temporary disk, for work that must see them all before it sends any. Thread-safe. */
public final class Spool {
    /** Where one batch is. */
    public record Frame(long offset, int bytes, int rows) {}

    private final Path path;
    private final AtomicLong end = new AtomicLong();

    public Spool(TempFolder temp) {
        this.path = temp.newFile();
    }

    public Handle open() {
        return new Handle();
    }

    /** For one thread. */
    public final class Handle implements AutoCloseable {
        private final FileChannel channel;
        private ByteBuffer buffer = ByteBuffer.allocate(0);

        private Handle() {
            try {
                channel = FileChannel.open(
                        path, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE);
            } catch (IOException e) {
                throw TempFolder.failure(e);
            }
        }

        public Frame write(Batch batch) {
            reserve(Stream.of(batch.columns()).mapToInt(Vector::packedBytes).sum());
            Stream.of(batch.columns()).forEach(column -> column.pack(buffer));
            Frame frame = new Frame(end.getAndAdd(buffer.flip().limit()), buffer.limit(), batch.rows());
            try {
                while (buffer.hasRemaining()) {
                    channel.write(buffer, frame.offset + buffer.position());
                }
            } catch (IOException e) {
                throw TempFolder.failure(e);
            }
            return frame;
        }

        /** Replaces the content of the vectors. */
        public void read(Frame frame, List<Vector> columns) {
            reserve(frame.bytes);
            try {
                while (buffer.hasRemaining()) {
                    if (channel.read(buffer, frame.offset + buffer.position()) < 0) {
                        throw new EOFException("a file ends early");
                    }
                }
            } catch (IOException e) {
                throw TempFolder.failure(e);
            }
            buffer.flip();
            columns.forEach(column -> column.unpack(buffer, frame.rows));
        }

        private void reserve(int bytes) {
            if (buffer.capacity() < bytes) {
                buffer = ByteBuffer.allocate(bytes + bytes / 4).order(ByteOrder.nativeOrder());
            }
            buffer.clear().limit(bytes);
        }

        @Override
        public void close() {
            try {
                channel.close();
            } catch (IOException e) {
                throw TempFolder.failure(e);
            }
        }
    }
}
