package dev.landfall.parquet;

import dev.landfall.table.Batch;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Schema;
import dev.landfall.table.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;

/** Rows encoded in memory, until they are written to a file together. */
final class RowGroup {
    private static final int KIB = 1024;
    private static final int[] EVERY_ROW = IntStream.range(0, Batch.CAPACITY).toArray();

    private final Slabs memory = new Slabs();
    private final ColumnChunkPageWriteStore pages;

    /** One for each column, and then the marker's if there is one. */
    private final ColumnEncoder[] encoders;

    private long rows;

    RowGroup(Schema schema, MessageType fileSchema, ParquetProperties properties, BitSet plainColumns) {
        pages = new ColumnChunkPageWriteStore(
                new SnappyCompressor(),
                fileSchema,
                memory,
                properties.getColumnIndexTruncateLength(),
                properties.getPageWriteChecksumEnabled());
        List<ColumnDescriptor> columns = fileSchema.getColumns();
        // Every column has a page and a dictionary open, so wide tables get smaller ones.
        int pageBytes = Math.max(4 * KIB, Math.min(128 * KIB, 2048 * KIB / columns.size()));
        encoders = new ColumnEncoder[columns.size()];
        Arrays.setAll(
                encoders,
                index -> new ColumnEncoder(
                        index < schema.columns().size() ? schema.type(index) : ColumnType.INT,
                        columns.get(index),
                        pages.getPageWriter(columns.get(index)),
                        pageBytes,
                        !plainColumns.get(index)));
    }

    BitSet plainColumns() {
        BitSet plain = new BitSet();
        IntStream.range(0, encoders.length).forEach(index -> plain.set(index, encoders[index].hasNoUseForDictionary()));
        return plain;
    }

    void write(Vector[] vectors, Selection chosen, int from, int to) throws IOException {
        for (int index = 0; index < vectors.length; index++) {
            encoders[index].write(vectors[index], chosen.rows, from, to);
        }
        if (encoders.length > vectors.length) {
            encoders[vectors.length].write(chosen.markers, EVERY_ROW, from, to);
        }
        rows += to - from;
    }

    long bufferedBytes() {
        long bytes = 0;
        for (ColumnEncoder encoder : encoders) {
            bytes += encoder.bufferedBytes();
        }
        return bytes;
    }

    void flushTo(ParquetFileWriter file) throws IOException {
        for (ColumnEncoder encoder : encoders) {
            encoder.finish();
        }
        file.startBlock(rows);
        pages.flushToFileWriter(file);
        file.endBlock();
        pages.close();
        memory.recycle();
    }
}
