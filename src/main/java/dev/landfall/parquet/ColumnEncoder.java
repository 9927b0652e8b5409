package dev.landfall.parquet;

import dev.landfall.table.ColumnType;
import dev.landfall.table.Vector;
import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;

/**
 * Gathers one column of a row group into pages, and hands each to parquet-java whole. Its own column writers take a
 * value at a time, which costs several times as much.
 */
final class ColumnEncoder {
    /** What version 1 files call it, and what every reader knows. */
    @SuppressWarnings("deprecation")
    private static final Encoding DICTIONARY = Encoding.PLAIN_DICTIONARY;

    private static final int FIRST_SLAB_BYTES = 256;

    private final ColumnDescriptor column;
    private final PageWriter pages;
    private final int pageBytes;
    private final PageValues page;
    private final Dictionary dictionary;
    private final RunLengthBitPackingHybridEncoder levels;
    private boolean triesDictionary;
    private int rows;

    ColumnEncoder(ColumnType type, ColumnDescriptor column, PageWriter pages, int pageBytes) {
        this.column = column;
        this.pages = pages;
        this.pageBytes = pageBytes;
        this.page = newValues(type);
        this.dictionary = new Dictionary(newValues(type), pageBytes);
        this.triesDictionary = type.kind() != ColumnType.Kind.BOOLEAN;
        this.levels = newRuns(1);
    }

    private static PageValues newValues(ColumnType type) {
        return type.heldAsLong() ? new LongValues(type) : new ByteValues(type);
    }

    private RunLengthBitPackingHybridEncoder newRuns(int bits) {
        return new RunLengthBitPackingHybridEncoder(
                bits, FIRST_SLAB_BYTES, pageBytes, HeapByteBufferAllocator.getInstance());
    }

    void write(Vector vector, int[] chosen, int from, int to) throws IOException {
        page.add(vector, chosen, from, to);
        rows += to - from;
        if (column.getMaxDefinitionLevel() > 0) {
            for (int at = from; at < to; at++) {
                levels.writeInt(vector.isNull(chosen[at]) ? 0 : 1);
            }
        } else if (page.count() < rows) {
            throw new IllegalArgumentException("NULL in a key column would corrupt the file");
        }
        if (page.plainBytes() >= pageBytes || rows >= pageBytes / Long.BYTES) {
            endPage();
        }
    }

    long bufferedBytes() {
        return pages.getMemSize() + page.plainBytes() + dictionary.values.plainBytes();
    }

    void finish() throws IOException {
        if (rows > 0) {
            endPage();
        }
        if (dictionary.values.count() > 0) {
            pages.writeDictionaryPage(
                    new DictionaryPage(dictionary.values.plain(), dictionary.values.count(), DICTIONARY));
        }
    }

    private void endPage() throws IOException {
        Statistics<?> statistics = Statistics.createStats(column.getPrimitiveType());
        statistics.incrementNumNulls(rows - page.count());

        // Once a page is plain, all after it are: some readers cannot go back to the dictionary.
        triesDictionary = triesDictionary && page.count() > 0 && dictionary.take(page);
        // The dictionary's bounds hold for each of its pages, and are exact for the row group.
        (triesDictionary ? dictionary.values : page).describeTo(statistics);
        BytesInput values = triesDictionary ? ids() : page.plain();
        if (column.getMaxDefinitionLevel() > 0) {
            BytesInput present = levels.toBytes();
            values = BytesInput.concat(BytesInput.fromInt(Math.toIntExact(present.size())), present, values);
        }
        pages.writePage(
                values,
                rows,
                rows,
                statistics,
                Encoding.RLE,
                Encoding.RLE,
                triesDictionary ? DICTIONARY : Encoding.PLAIN);
        levels.reset();
        page.truncate(0);
        rows = 0;
    }

    private BytesInput ids() throws IOException {
        int bits = BytesUtils.getWidthFromMaxInt(dictionary.values.count() - 1);
        RunLengthBitPackingHybridEncoder ids = newRuns(bits);
        for (int index = 0; index < page.count(); index++) {
            ids.writeInt(dictionary.id(index));
        }
        return BytesInput.concat(BytesInput.from(new byte[] {(byte) bits}), ids.toBytes());
    }
}
