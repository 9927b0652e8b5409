package dev.landfall.source.file.format;

import dev.landfall.table.Failure;
import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Splits a large file's lines on a thread of its own, a few blocks ahead of the thread that converts them. */
final class LinesAhead implements Lines {
    private static final int BLOCKS = 4;
    private static final int BLOCK_ROWS = 256;
    private static final int BLOCK_BYTES = 128 * 1024;

    private static final class Block {
        final Cells[] rows = Stream.generate(Cells::new).limit(BLOCK_ROWS).toArray(Cells[]::new);
        int count;
        boolean last;

        /** What was thrown after the block's rows. */
        @Nullable
        Throwable failure;
    }

    private final Lines lines;
    private final BlockingQueue<Block> full = new ArrayBlockingQueue<>(BLOCKS);
    private final BlockingQueue<Block> empty = new ArrayBlockingQueue<>(BLOCKS);
    private final Thread reader = new Thread(this::readAll, "lines-ahead");
    private Block current = new Block();
    private int taken;

    LinesAhead(Lines lines) {
        this.lines = lines;
        Stream.generate(Block::new).limit(BLOCKS - 1).forEach(empty::add);
        reader.setDaemon(true);
        reader.start();
    }

    private void readAll() {
        try {
            for (boolean ended = false; !ended; ) {
                Block block = empty.take();
                fill(block);
                ended = block.last;
                full.add(block);
            }
        } catch (InterruptedException e) {
            // The rest of the file is not wanted.
        }
    }

    private void fill(Block block) {
        block.count = 0;
        try {
            for (int bytes = 0; block.count < BLOCK_ROWS && bytes < BLOCK_BYTES && !block.last; ) {
                Cells row = lines.next();
                if (row == null) {
                    block.last = true;
                } else {
                    bytes += block.rows[block.count++].takeOver(row);
                }
            }
        } catch (IOException | RuntimeException | Error e) {
            block.failure = e;
            block.last = true;
        }
    }

    @Override
    public @Nullable Cells next() throws IOException {
        while (taken == current.count && !current.last) {
            empty.add(current);
            try {
                current = full.take();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new Failure("Interrupted while reading a file.", e);
            }
            taken = 0;
        }
        if (taken < current.count) {
            return current.rows[taken++];
        } else if (current.failure instanceof IOException unreadable) {
            throw unreadable;
        } else if (current.failure != null) {
            throw current.failure instanceof BadFile bad ? bad : Failure.of(current.failure);
        }
        return null;
    }

    @Override
    public boolean isContinental() {
        return lines.isContinental();
    }

    @Override
    public void close() throws IOException {
        reader.interrupt();
        lines.close();
    }
}
