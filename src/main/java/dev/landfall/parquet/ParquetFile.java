package dev.landfall.parquet;

import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.schema.MessageType;

/** One local file being written. All open files share one amount of memory for their row groups. */
final class ParquetFile implements AutoCloseable {
    private static final int KIB = 1024;
    private static final long SMALLEST_GROUP = 1024 * KIB;
    private static final long LARGEST_GROUP = 32 * 1024 * KIB;
    private static final AtomicInteger OPEN = new AtomicInteger();

    private final Path path;
    private final ParquetFileWriter writer;
    private final MessageType fileSchema;
    private final ParquetProperties properties =
            ParquetProperties.builder().withStatisticsTruncateLength(64).build();
    private final PageAllocator memory = new PageAllocator();
    private final SnappyCompressor compressor = new SnappyCompressor();
    private final List<ColumnEncoder> encoders = new ArrayList<>();

    /** Of the open row group, which is held in memory. Its buffers then serve the next one. */
    private ColumnChunkPageWriteStore pages;

    private long groupRows;

    ParquetFile(Path path, Schema schema) throws IOException {
        this.path = path;
        this.fileSchema = ParquetSchema.of(schema);
        this.pages = newPages();
        // Every column has a page and a dictionary open, so wide tables get smaller ones.
        int pageBytes = Math.max(
                4 * KIB, Math.min(128 * KIB, 2048 * KIB / schema.columns().size()));
        for (ColumnDescriptor column : fileSchema.getColumns()) {
            encoders.add(
                    new ColumnEncoder(schema.type(encoders.size()), column, pages.getPageWriter(column), pageBytes));
        }
        this.writer = new ParquetFileWriter(
                new BufferedFile(path), fileSchema, ParquetFileWriter.Mode.CREATE, LARGEST_GROUP, 0, null, properties);
        writer.start();
        OPEN.incrementAndGet();
    }

    private ColumnChunkPageWriteStore newPages() {
        int truncateLength = properties.getColumnIndexTruncateLength();
        return new ColumnChunkPageWriteStore(
                compressor, fileSchema, memory, truncateLength, properties.getPageWriteChecksumEnabled());
    }

    /** Writes the row group out once it has used its share of memory. Returns an estimate of the file's size. */
    long write(Vector[] vectors, RowSelection chosen, int from, int to) throws IOException {
        for (int index = 0; index < vectors.length; index++) {
            encoders.get(index).write(vectors[index], chosen.rows(), from, to);
        }
        groupRows += to - from;
        long share = Math.min(Runtime.getRuntime().maxMemory() / 8, 2 * LARGEST_GROUP) / OPEN.get();
        if (bufferedBytes() >= Math.max(SMALLEST_GROUP, Math.min(LARGEST_GROUP, share))) {
            endGroup();
        }
        return writer.getPos() + bufferedBytes();
    }

    private long bufferedBytes() {
        long bytes = 0;
        for (ColumnEncoder encoder : encoders) {
            bytes += encoder.bufferedBytes();
        }
        return bytes;
    }

    private void endGroup() throws IOException {
        if (groupRows == 0) {
            return;
        }
        for (ColumnEncoder encoder : encoders) {
            encoder.finish();
        }
        writer.startBlock(groupRows);
        pages.flushToFileWriter(writer);
        writer.endBlock();
        pages.close();
        memory.recycle();
        groupRows = 0;
        pages = newPages();
        encoders.forEach(encoder -> encoder.beginGroup(pages));
    }

    /** Completes the file. Its row count comes from the footer, so that callers can check it against their own. */
    EncodedFile finish(Map<String, String> footerKeys) throws IOException {
        endGroup();
        writer.end(footerKeys);
        long rows = writer.getFooter().getBlocks().stream()
                .mapToLong(BlockMetaData::getRowCount)
                .sum();
        return new EncodedFile(path, rows, Files.size(path));
    }

    @Override
    public void close() throws IOException {
        OPEN.decrementAndGet();
        writer.close();
    }
}
