package dev.landfall.parquet;

import dev.landfall.table.Schema;
import dev.landfall.table.Scratch;
import dev.landfall.table.Vector;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Encodes rows into as many files as the limits call for. Without rows it makes no file. Not thread-safe. */
public final class RollingEncoder implements AutoCloseable {
    private static final long LONGEST_UNMEASURED = 256 * 1024;

    private final Schema schema;
    private final FileLimits limits;
    private final Scratch scratch;
    private final Consumer<EncodedFile> finished;
    private final long measureEvery;
    private @Nullable ParquetFile file;
    private int rows;
    private long unmeasuredBytes;

    public RollingEncoder(Schema schema, FileLimits limits, Scratch scratch, Consumer<EncodedFile> finished) {
        this.schema = schema;
        this.limits = limits;
        this.scratch = scratch;
        this.finished = finished;
        this.measureEvery = Math.min(LONGEST_UNMEASURED, limits.maxBytes() / 64);
    }

    /** A file with the columns and no rows, which makes Fabric create a table or add a column to one. */
    public static EncodedFile emptyFile(Schema schema, Scratch scratch) {
        try (ParquetFile empty = new ParquetFile(scratch.newFile(), schema)) {
            return empty.finish();
        } catch (IOException e) {
            throw Scratch.failure(e);
        }
    }

    /** Adds a row. An append-only table has no marker column, so there {@code marker} is not used. */
    public void write(Vector[] vectors, int row, Marker marker) {
        try {
            // A full file waits for the next row, so that the last one is handed on only by finish().
            if (rows >= limits.maxRows() || isTooLarge()) {
                finish();
            }
            if (file == null) {
                file = new ParquetFile(scratch.newFile(), schema);
            }
            unmeasuredBytes += file.write(vectors, row, marker);
            rows++;
        } catch (IOException e) {
            throw Scratch.failure(e);
        }
    }

    /** Measured by bytes, not by rows: narrow rows say nothing about the wide ones that may follow. */
    private boolean isTooLarge() throws IOException {
        if (file == null || unmeasuredBytes < measureEvery) {
            return false;
        }
        unmeasuredBytes = 0;
        return file.settle() + measureEvery >= limits.maxBytes();
    }

    /** Completes the open file, if there is one. */
    public void finish() {
        if (file == null) {
            return;
        }
        EncodedFile encoded;
        try (ParquetFile ending = file) {
            file = null;
            rows = 0;
            encoded = ending.finish();
        } catch (IOException e) {
            throw Scratch.failure(e);
        }
        finished.accept(encoded);
    }

    /** Abandons the open file, if there is one. */
    @Override
    public void close() {
        try (ParquetFile abandoned = file) {
            file = null;
        } catch (IOException e) {
            throw Scratch.failure(e);
        }
    }
}
