package dev.landfall.source.file.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.data.ValueWriter;
import dev.landfall.util.TextFile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The rows of a CSV in which nothing is guessed about what they mean. Methods throw {@link BadFileException} for a broken one. */
public final class PlainCsv implements AutoCloseable {
    private final Lines lines;
    private Cells row = new Cells();
    private int[] cellOf = new int[0];

    private PlainCsv(Lines lines) {
        this.lines = lines;
    }

    /** UTF-8 with commas, as a service writes it. */
    public static PlainCsv exact(Path file) throws IOException {
        return new PlainCsv(new CsvLines(new TextFile(file, UTF_8).open(), ',', new Quoting('"', null), false, 0));
    }

    /** In whichever encoding and with whichever delimiter a person has saved it. */
    public static PlainCsv asSaved(Path file) throws IOException {
        return new PlainCsv(CsvLines.open(SourceFile.asText(file, null), FileDialect.OPEN, List.of(), ','));
    }

    public boolean next() throws IOException {
        Cells next = lines.next();
        if (next == null) {
            return false;
        }
        row = next;
        cellOf = cellOf.length < row.width ? new int[row.width] : cellOf;
        Arrays.fill(cellOf, -1);
        for (int cell = 0; cell < row.count; cell++) {
            cellOf[row.column(cell)] = cell;
        }
        return true;
    }

    public long line() {
        return row.line;
    }

    public int width() {
        return row.width;
    }

    public String text(int column) {
        return cellOf[column] < 0 ? "" : row.text(cellOf[column]);
    }

    public List<String> texts() {
        return IntStream.range(0, row.width).mapToObj(this::text).toList();
    }

    /** An empty field is NULL. */
    public void put(int column, ValueWriter to) {
        int cell = cellOf[column];
        if (cell < 0) {
            to.putNull();
        } else {
            to.putUtf8(row.bytes, row.start(cell), row.length(cell));
        }
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}
