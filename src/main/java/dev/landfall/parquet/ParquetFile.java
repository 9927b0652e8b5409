package dev.landfall.parquet;

import dev.landfall.table.Schema;
import dev.landfall.table.Vector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** One local file being written. All open files share one amount of memory for their row groups. */
final class ParquetFile implements AutoCloseable {
    private static final int KIB = 1024;
    private static final long SMALLEST_GROUP = 1024 * KIB;
    private static final long LARGEST_GROUP = 32 * 1024 * KIB;
    private static final AtomicInteger OPEN = new AtomicInteger();

    private final Path path;
    private final Schema schema;
    private final MessageType fileSchema;
    private final ParquetProperties properties;
    private final ParquetFileWriter writer;
    /** Columns whose dictionary did not pay in an earlier row group. */
    private final BitSet plainColumns = new BitSet();

    private @Nullable RowGroup group;

    ParquetFile(Path path, Schema schema) throws IOException {
        this.path = path;
        this.schema = schema;
        this.fileSchema = ParquetSchema.of(schema);
        this.properties =
                ParquetProperties.builder().withStatisticsTruncateLength(64).build();
        this.writer = new ParquetFileWriter(
                new BufferedFile(path), fileSchema, ParquetFileWriter.Mode.CREATE, LARGEST_GROUP, 0, null, properties);
        writer.start();
        OPEN.incrementAndGet();
    }

    void write(Vector[] vectors, Selection chosen, int from, int to) throws IOException {
        if (group == null) {
            group = new RowGroup(schema, fileSchema, properties, plainColumns);
        }
        group.write(vectors, chosen, from, to);
    }

    /** Writes the row group out if it has used its share of memory, and estimates the size of the file. */
    long settle() throws IOException {
        long share = Math.min(Runtime.getRuntime().maxMemory() / 8, 2 * LARGEST_GROUP) / OPEN.get();
        if (group != null && group.bufferedBytes() >= Math.max(SMALLEST_GROUP, Math.min(LARGEST_GROUP, share))) {
            flush();
        }
        return writer.getPos() + (group == null ? 0 : group.bufferedBytes());
    }

    /** Completes the file. Its row count comes from the footer, so that callers can check it against their own. */
    EncodedFile finish() throws IOException {
        flush();
        writer.end(Map.of());
        long rows = writer.getFooter().getBlocks().stream()
                .mapToLong(BlockMetaData::getRowCount)
                .sum();
        return new EncodedFile(path, rows, Files.size(path));
    }

    private void flush() throws IOException {
        if (group != null) {
            group.flushTo(writer);
            plainColumns.or(group.plainColumns());
            group = null;
        }
    }

    @Override
    public void close() throws IOException {
        OPEN.decrementAndGet();
        writer.close();
    }
}
