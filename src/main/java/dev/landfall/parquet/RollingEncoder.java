package dev.landfall.parquet;

import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import dev.landfall.util.TempFolder;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Encodes rows into as many files as the limits call for. Without rows it makes no file. Not thread-safe. */
public final class RollingEncoder implements AutoCloseable {
    /** The file's size is looked at this many times on the way to its limit, at least. */
    private static final int MEASUREMENTS = 64;

    private final Schema schema;
    private final FileLimits limits;
    private final Map<String, String> footerKeys;
    private final TempFolder temp;
    private final Consumer<EncodedFile> finished;
    private final long largestStep;
    private @Nullable ParquetFile file;
    private int rows;
    private long bytes;

    public RollingEncoder(Schema schema, FileLimits limits, TempFolder temp, Consumer<EncodedFile> finished) {
        this(schema, limits, Map.of(), temp, finished);
    }

    public RollingEncoder(
            Schema schema,
            FileLimits limits,
            Map<String, String> footerKeys,
            TempFolder temp,
            Consumer<EncodedFile> finished) {
        this.footerKeys = footerKeys;
        this.schema = schema;
        this.limits = limits;
        this.temp = temp;
        this.finished = finished;
        this.largestStep = limits.maxBytes() / MEASUREMENTS;
    }

    /** A file with the columns and no rows. */
    public static EncodedFile emptyFile(Schema schema, TempFolder temp) {
        try (ParquetFile empty = new ParquetFile(temp.newFile(), schema)) {
            return empty.finish(Map.of());
        } catch (IOException e) {
            throw TempFolder.failure(e);
        }
    }

    public void write(Vector[] vectors, RowSelection chosen) {
        try {
            for (int from = 0; from < chosen.size(); ) {
                // A full file waits for the next row, so that the last one is handed on only by finish().
                if (rows >= limits.maxRows() || bytes + largestStep >= limits.maxBytes()) {
                    finish();
                }
                if (file == null) {
                    file = new ParquetFile(temp.newFile(), schema);
                }
                int step = Math.min(chosen.size() - from, limits.maxRows() - rows);
                while (step > 1 && chosen.bytes(vectors, from, from + step) > largestStep) {
                    step /= 2;
                }
                bytes = file.write(vectors, chosen, from, from + step);
                rows += step;
                from += step;
            }
        } catch (IOException e) {
            throw TempFolder.failure(e);
        }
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
            bytes = 0;
            encoded = ending.finish(footerKeys);
        } catch (IOException e) {
            throw TempFolder.failure(e);
        }
        finished.accept(encoded);
    }

    /** Abandons the open file, if there is one. */
    @Override
    public void close() {
        try (ParquetFile abandoned = file) {
            file = null;
        } catch (IOException e) {
            throw TempFolder.failure(e);
        }
    }
}
