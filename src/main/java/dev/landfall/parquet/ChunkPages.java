package dev.landfall.parquet;

import com.github.luben.zstd.Zstd;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.Enumeration;
import java.util.Iterator;
import java.util.stream.LongStream;
import java.util.zip.CRC32;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.jspecify.annotations.Nullable;
import org.xerial.snappy.Snappy;

/** The pages of one column chunk, one at a time. Parquet-java's own reader needs Hadoop, and holds whole row groups. */
final class ChunkPages implements PageReader {
    private final ColumnChunkMetaData chunk;
    private final InputStream in;
    private final Statistics<?> noStatistics;
    private @Nullable PageHeader ahead;
    private long valuesRead;

    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
    ChunkPages(FileRanges file, ColumnChunkMetaData chunk, int pieceBytes) {
        this.chunk = chunk;
        this.noStatistics = Statistics.createStats(chunk.getPrimitiveType());
        long end = chunk.getStartingPos() + chunk.getTotalSize();
        Iterator<InputStream> pieces = LongStream.iterate(chunk.getStartingPos(), at -> at < end, at -> at + pieceBytes)
                .<InputStream>mapToObj(at ->
                        new ByteArrayInputStream(file.read(at, (int) Math.min(pieceBytes, end - at))))
                .iterator();
        this.in = new SequenceInputStream(new Enumeration<>() {
            @Override
            public boolean hasMoreElements() {
                return pieces.hasNext();
            }

            @Override
            public InputStream nextElement() {
                return pieces.next();
            }
        });
    }

    @Override
    public long getTotalValueCount() {
        return chunk.getValueCount();
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
        return Uncheck.get(() -> {
            PageHeader header = Util.readPageHeader(in);
            if (header.type != PageType.DICTIONARY_PAGE) {
                ahead = header;
                return null;
            }
            return new DictionaryPage(
                    decompress(body(header), header.uncompressed_page_size),
                    header.dictionary_page_header.num_values,
                    encoding(header.dictionary_page_header.encoding));
        });
    }

    @Override
    public @Nullable DataPage readPage() {
        if (valuesRead >= chunk.getValueCount()) {
            return null;
        }
        DataPage page = Uncheck.get(() -> {
            PageHeader header = ahead != null ? ahead : Util.readPageHeader(in);
            ahead = null;
            return header.type == PageType.DATA_PAGE_V2 ? pageV2(header) : pageV1(header);
        });
        valuesRead += page.getValueCount();
        return page;
    }

    private DataPage pageV1(PageHeader header) throws IOException {
        DataPageHeader data = header.data_page_header;
        return new DataPageV1(
                decompress(body(header), header.uncompressed_page_size),
                data.num_values,
                header.uncompressed_page_size,
                noStatistics,
                encoding(data.repetition_level_encoding),
                encoding(data.definition_level_encoding),
                encoding(data.encoding));
    }

    /** Its levels are never compressed. */
    private DataPage pageV2(PageHeader header) throws IOException {
        DataPageHeaderV2 data = header.data_page_header_v2;
        byte[] body = body(header);
        int levels = data.repetition_levels_byte_length + data.definition_levels_byte_length;
        byte[] values = Arrays.copyOfRange(body, levels, body.length);
        return DataPageV2.uncompressed(
                data.num_rows,
                data.num_nulls,
                data.num_values,
                BytesInput.from(body, 0, data.repetition_levels_byte_length),
                BytesInput.from(body, data.repetition_levels_byte_length, data.definition_levels_byte_length),
                encoding(data.encoding),
                data.is_compressed && values.length > 0
                        ? decompress(values, header.uncompressed_page_size - levels)
                        : BytesInput.from(values),
                noStatistics);
    }

    private byte[] body(PageHeader header) throws IOException {
        byte[] body = IOUtils.toByteArray(in, header.compressed_page_size);
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(body);
            if ((int) checksum.getValue() != header.crc) {
                throw new UnreadableFileException("a page fails its checksum", null);
            }
        }
        return body;
    }

    private BytesInput decompress(byte[] body, int size) throws IOException {
        return BytesInput.from(
                switch (chunk.getCodec()) {
                    case UNCOMPRESSED -> body;
                    case SNAPPY -> Snappy.uncompress(body);
                    case ZSTD -> Zstd.decompress(body, size);
                    case GZIP -> new GZIPInputStream(new ByteArrayInputStream(body)).readNBytes(size);
                    default ->
                        throw new UnreadableFileException(
                                "it is compressed with " + chunk.getCodec()
                                        + ", and Landfall reads Snappy, ZSTD and gzip",
                                null);
                });
    }

    private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
        return Encoding.valueOf(stored.name());
    }
}
