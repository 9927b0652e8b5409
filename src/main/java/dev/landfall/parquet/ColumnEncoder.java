package dev.landfall.parquet;

import dev.landfall.data.Batch;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Vector;
import java.io.IOException;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriteStore;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;

/**
 * Gathers one column of a row group into pages, and hands each to parquet-java whole. Its own column writers take a
 * value at a time, which costs several times as much.
 */
final class ColumnEncoder {
    /** What version 1 files call it, and what every reader knows. */
    @SuppressWarnings("deprecation")
    private static final Encoding DICTIONARY = Encoding.PLAIN_DICTIONARY;

    private final ColumnDescriptor column;
    private final ColumnType type;
    private final int pageBytes;
    private final PageValues page;

    private final RunLengthEncoder levelRuns = new RunLengthEncoder();
    private final RunLengthEncoder idRuns = new RunLengthEncoder();
    private PageWriter pages;
    private Dictionary dictionary;
    private int[] levels = new int[0];
    private boolean triesDictionary;
    private int rows;

    ColumnEncoder(ColumnType type, ColumnDescriptor column, PageWriter pages, int pageBytes) {
        this.type = type;
        this.column = column;
        this.pages = pages;
        this.pageBytes = pageBytes;
        this.page = newValues(type);
        this.dictionary = new Dictionary(newValues(type), pageBytes);
        this.triesDictionary = type.kind() != ColumnType.Kind.BOOLEAN;
    }

    private static PageValues newValues(ColumnType type) {
        return type.heldAsLong() ? new LongValues(type) : new ByteValues(type);
    }

    void write(Vector vector, int[] chosen, int from, int to) throws IOException {
        boolean hadNulls = page.count() < rows;
        page.add(vector, chosen, from, to);
        rows += to - from;
        if (page.count() < rows) {
            noteLevels(vector, chosen, from, to, hadNulls);
        }
        if (page.plainBytes() >= pageBytes || rows >= pageBytes / Long.BYTES) {
            endPage();
        }
    }

    /** Only a page with a NULL needs them. */
    private void noteLevels(Vector vector, int[] chosen, int from, int to, boolean hadNulls) {
        if (column.getMaxDefinitionLevel() == 0) {
            throw new IllegalArgumentException("NULL in a key column would corrupt the file");
        }
        if (levels.length < rows) {
            levels = Arrays.copyOf(levels, Math.max(rows, Math.min(rows * 2, pageBytes / Long.BYTES + Batch.CAPACITY)));
        }
        int first = rows - (to - from);
        if (!hadNulls) {
            Arrays.fill(levels, 0, first, 1);
        }
        for (int at = from; at < to; at++) {
            levels[first + at - from] = vector.presence(chosen[at]);
        }
    }

    /** A dictionary that did not pay in one group is not tried in the next. */
    void beginGroup(PageWriteStore store) {
        pages = store.getPageWriter(column);
        if (!dictionary.refusedFirstPage()) {
            dictionary = new Dictionary(newValues(type), pageBytes);
            triesDictionary = type.kind() != ColumnType.Kind.BOOLEAN;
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
        // The dictionary's bounds hold for each of its pages, and are exact for the row group. But NaNs are counted.
        boolean isFloating = type.kind() == ColumnType.Kind.FLOAT || type.kind() == ColumnType.Kind.DOUBLE;
        (triesDictionary && !isFloating ? dictionary.values : page).describeTo(statistics);
        BytesInput values = triesDictionary ? ids() : page.plain();
        if (column.getMaxDefinitionLevel() > 0) {
            BytesInput present =
                    page.count() < rows ? levelRuns.encode(levels, rows, 1) : levelRuns.encodeRun(1, rows, 1);
            values = BytesInput.concat(BytesInput.fromInt(Math.toIntExact(present.size())), present, values);
        }
        Encoding encoding = triesDictionary ? DICTIONARY : Encoding.PLAIN;
        pages.writePage(values, rows, rows, statistics, Encoding.RLE, Encoding.RLE, encoding);

        page.truncate(0);
        rows = 0;
    }

    private BytesInput ids() {
        int bits = BytesUtils.getWidthFromMaxInt(dictionary.values.count() - 1);
        return BytesInput.concat(
                BytesInput.from(new byte[] {(byte) bits}), idRuns.encode(dictionary.ids(), page.count(), bits));
    }
}
