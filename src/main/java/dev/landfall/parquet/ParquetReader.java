package dev.landfall.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.data.Batch;
import dev.landfall.data.Column;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ObjIntConsumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.apache.commons.io.function.Uncheck;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReadStoreImpl;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.example.data.simple.convert.GroupRecordConverter;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/** Streams a Parquet file, holding one page of each column. Its methods throw {@link UnreadableFileException}. */
public final class ParquetReader {
    /** Most footers, and all of a small file, come with the first read. */
    private static final int TAIL_BYTES = 128 * 1024;

    private static final int BUFFER_BYTES = 8 << 20;
    private static final int LARGEST_PIECE = 1 << 20;
    private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);

    /** What the footer says of one column. The bounds are null where it does not have them. */
    public record ColumnStatistics(
            long nulls, @Nullable Object least, @Nullable Object greatest) {}

    private final FileRanges file;
    private final ParquetMetadata footer;

    public ParquetReader(FileRanges source) {
        this.file = withCachedTail(source);
        this.footer = decoding(() -> {
            long end = file.size() - Integer.BYTES - MAGIC.length;
            if (end < 0 || !Arrays.equals(file.read(end + Integer.BYTES, MAGIC.length), MAGIC)) {
                throw new UnreadableFileException("it is not a whole Parquet file", null);
            }
            int length = ByteBuffer.wrap(file.read(end, Integer.BYTES))
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .getInt();
            InputStream in = new ByteArrayInputStream(file.read(end - length, length));
            return Uncheck.get(() -> new ParquetMetadataConverter().fromParquetMetadata(Util.readFileMetaData(in)));
        });
    }

    private static FileRanges withCachedTail(FileRanges source) {
        long size = source.size();
        long start = Math.max(0, size - TAIL_BYTES);
        byte[] tail = size == 0 ? new byte[0] : source.read(start, (int) (size - start));
        return new FileRanges() {
            @Override
            public long size() {
                return size;
            }

            @Override
            public byte[] read(long offset, int length) {
                if (offset < 0 || length < 0 || offset + length > size) {
                    throw new UnreadableFileException("it refers to bytes that it does not have", null);
                }
                int from = (int) (offset - start);
                return offset >= start ? Arrays.copyOfRange(tail, from, from + length) : source.read(offset, length);
            }
        };
    }

    public long rows() {
        return footer.getBlocks().stream().mapToLong(BlockMetaData::getRowCount).sum();
    }

    public int rowGroups() {
        return footer.getBlocks().size();
    }

    /** The bounds are boxed values or, for text and decimals, byte[]. There are none if a row group lacks them, or has a NaN. */
    public ColumnStatistics statistics(String column) {
        Statistics<?> all = Statistics.createStats(storedSchema().getType(column));
        boolean isBounded = true;
        for (BlockMetaData group : footer.getBlocks()) {
            Statistics<?> own = chunkOf(group, new String[] {column}).getStatistics();
            isBounded &= (own.hasNonNullValue() || own.getNumNulls() == group.getRowCount()) && own.getNanCount() <= 0;
            all.mergeStatistics(own);
        }
        Function<Object, Object> plain = bound -> bound instanceof Binary bytes ? bytes.getBytes() : bound;
        return isBounded && all.hasNonNullValue()
                ? new ColumnStatistics(
                        all.getNumNulls(), plain.apply(all.genericGetMin()), plain.apply(all.genericGetMax()))
                : new ColumnStatistics(all.getNumNulls(), null, null);
    }

    /** Hands over every row, in order. Names match whatever their case, and a column that the file lacks is NULL. */
    public void read(Schema schema, Consumer<Batch> consumer) {
        Batch batch = new Batch(schema.newVectors());
        for (BlockMetaData group : footer.getBlocks()) {
            if (group.getRowCount() == 0) {
                continue;
            }
            List<ObjIntConsumer<Vector>> columns = decoding(() -> schema.columns().stream()
                    .map(column -> open(column, group, schema.columns().size()))
                    .toList());
            int step = rowsPerStep(group);
            for (long left = group.getRowCount(); left > 0; ) {
                int rows = (int) Math.min(left, Math.min(step, Batch.CAPACITY - batch.rows()));
                decoding(() -> {
                    for (int index = 0; index < columns.size(); index++) {
                        columns.get(index).accept(batch.columns()[index], rows);
                    }
                    return batch;
                });
                for (int row = 0; row < rows; row++) {
                    batch.endRow(Batch.UNDATED, false);
                }
                left -= rows;
                if (left == 0 || batch.isFull()) {
                    consumer.accept(batch);
                    batch.clear();
                }
            }
        }
    }

    /** Few enough that a batch of long values is seen to be full in time, even if a dictionary hides their size. */
    private static int rowsPerStep(BlockMetaData group) {
        long rowBytes = group.getTotalByteSize() / group.getRowCount() + 1;
        return (int) Math.max(1, Math.min(Batch.CAPACITY / 8, Batch.FULL_BYTES / 8 / rowBytes));
    }

    private ObjIntConsumer<Vector> open(Column column, BlockMetaData group, int width) {
        Type stored = storedSchema().getFields().stream()
                .filter(field -> Names.fold(field.getName()).equals(Names.fold(column.name())))
                .findFirst()
                .orElse(null);
        if (stored == null) {
            return (vector, rows) -> IntStream.range(0, rows).forEach(row -> vector.addNull());
        }
        if (!stored.isPrimitive() || stored.isRepetition(Type.Repetition.REPEATED)) {
            throw new UnreadableFileException("its column '%s' is nested".formatted(column.name()), null);
        }
        MessageType alone = new MessageType("schema", stored);
        ColumnDescriptor descriptor = alone.getColumns().get(0);
        ColumnDecoder decoder =
                new ColumnDecoder(column, stored.asPrimitiveType(), hasOldCalendar(stored.asPrimitiveType()));
        ColumnReader reader = new ColumnReadStoreImpl(
                        pages(group, width),
                        new GroupRecordConverter(alone).getRootConverter(),
                        alone,
                        footer.getFileMetaData().getCreatedBy())
                .getColumnReader(descriptor);
        return (vector, rows) -> decoder.read(reader, descriptor.getMaxDefinitionLevel(), vector, rows);
    }

    private boolean hasOldCalendar(PrimitiveType stored) {
        String mark = stored.getPrimitiveTypeName() == PrimitiveTypeName.INT96 ? "legacyINT96" : "legacyDateTime";
        return footer.getFileMetaData().getKeyValueMetaData().containsKey("org.apache.spark." + mark);
    }

    MessageType storedSchema() {
        return footer.getFileMetaData().getSchema();
    }

    /** The row groups that have rows, for a reader of {@code width} columns. */
    List<PageReadStore> groups(int width) {
        return footer.getBlocks().stream()
                .filter(group -> group.getRowCount() > 0)
                .map(group -> pages(group, width))
                .toList();
    }

    private PageReadStore pages(BlockMetaData group, int width) {
        return new PageReadStore() {
            @Override
            public PageReader getPageReader(ColumnDescriptor column) {
                int piece = Math.max(16 * 1024, Math.min(LARGEST_PIECE, BUFFER_BYTES / width));
                return new ChunkPages(file, chunkOf(group, column.getPath()), piece);
            }

            @Override
            public long getRowCount() {
                return group.getRowCount();
            }
        };
    }

    private static ColumnChunkMetaData chunkOf(BlockMetaData group, String[] path) {
        ColumnPath wanted = ColumnPath.get(path);
        return group.getColumns().stream()
                .filter(chunk -> chunk.getPath().equals(wanted))
                .findFirst()
                .orElseThrow();
    }

    /** A damaged file makes the library throw all kinds of things. A failure of the storage stays what it is. */
    static <T> T decoding(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            throw Failure.find(e, Failure.class)
                    .<RuntimeException>map(failure -> failure)
                    .or(() -> Failure.find(e, UnreadableFileException.class))
                    .orElseGet(() -> new UnreadableFileException("it is damaged", e));
        }
    }
}
