package dev.landfall.parquet;

import dev.landfall.table.Schema;
import dev.landfall.table.Vector;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnWriteStore;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Rows encoded in memory, until they are written to a file together. */
final class RowGroup {
    private final ColumnChunkPageWriteStore pages;
    private final ColumnWriteStore columns;
    private final ColumnEncoder[] encoders;
    private final @Nullable ColumnWriter marker;
    private long rows;

    RowGroup(Schema schema, MessageType fileSchema, ParquetProperties properties) {
        pages = new ColumnChunkPageWriteStore(
                new SnappyCompressor(),
                fileSchema,
                properties.getAllocator(),
                properties.getColumnIndexTruncateLength(),
                properties.getPageWriteChecksumEnabled());
        columns = properties.newColumnWriteStore(fileSchema, pages);
        List<ColumnDescriptor> descriptors = fileSchema.getColumns();
        encoders = new ColumnEncoder[schema.columns().size()];
        Arrays.setAll(
                encoders,
                index -> new ColumnEncoder(
                        schema.type(index),
                        columns.getColumnWriter(descriptors.get(index)),
                        descriptors.get(index).getMaxDefinitionLevel()));
        marker = schema.keyed() ? columns.getColumnWriter(descriptors.get(encoders.length)) : null;
    }

    /** Returns roughly how many bytes the row takes before compression. */
    long write(Vector[] vectors, int row, Marker change) {
        long bytes = 0;
        for (int index = 0; index < encoders.length; index++) {
            bytes += encoders[index].write(vectors[index], row);
        }
        if (marker != null) {
            marker.write(change.code, 0, 0);
        }
        columns.endRecord();
        rows++;
        return bytes;
    }

    long bufferedBytes() {
        return columns.getBufferedSize();
    }

    void flushTo(ParquetFileWriter file) throws IOException {
        file.startBlock(rows);
        columns.flush();
        pages.flushToFileWriter(file);
        file.endBlock();
        columns.close();
        pages.close();
    }
}
