package dev.landfall.source.file.format;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.landfall.util.Failure;
import dev.landfall.util.TextFile;
import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** Delimited text. */
final class CsvLines implements Lines {
    private static final int SAMPLE_CHARS = 64 * 1024;
    private static final Pattern SEPARATOR_LINE = Pattern.compile("(?i)\\A\"?sep=([^\"])\"?[,;\\t]*\\R");

    private final Reader text;
    private final char delimiter;
    private final Quoting quoting;
    private final SwallowedRows swallowed;
    private final Iterator<Cells> rows;
    private final Cells cells = new Cells();

    CsvLines(Reader source, char delimiter, Quoting quoting, boolean padded, int linesToSkip) {
        this.text = quoting.escape() == null ? source : new EscapedText(source, quoting, delimiter);
        this.delimiter = delimiter;
        this.quoting = quoting;
        this.swallowed = new SwallowedRows(delimiter, padded);
        if (delimiter == quoting.character()) {
            throw new BadFileException("Its delimiter is also the quote. Set delimiter or quote.");
        }
        CsvReader<Cells> reader = CsvReader.builder()
                .fieldSeparator(delimiter)
                .quoteCharacter(quoting.character())
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .allowUnclosedQuote(false)
                .trimWhitespacesAroundQuotes(padded)
                .maxBufferSize(Limits.RECORD_BYTES)
                .build(new Handler(), text);
        reader.skipLines(linesToSkip);
        this.rows = reader.iterator();
    }

    /** Unless the dialect or the file states a delimiter, it is found from the file's start, or else is the {@code usual} one. */
    static Lines open(TextFile file, FileDialect dialect, List<String> expected, char usual) throws IOException {
        DelimiterSearch search = new DelimiterSearch(sample(file), dialect, expected);
        Matcher stated = SEPARATOR_LINE.matcher(search.sample());
        boolean states = stated.lookingAt();
        Character given = dialect.delimiter();
        char delimiter = given != null ? given : states ? stated.group(1).charAt(0) : search.find(usual);
        return new CsvLines(file.open(), delimiter, dialect.quoting(), search.isPadded(delimiter), states ? 1 : 0);
    }

    private static String sample(TextFile file) throws IOException {
        try (Reader text = file.open()) {
            char[] start = new char[(int) Math.min(SAMPLE_CHARS, Files.size(file.path()))];
            return new String(start, 0, IOUtils.read(text, start));
        }
    }

    @Override
    public @Nullable Cells next() throws IOException {
        try {
            return rows.hasNext() ? rows.next() : null;
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } catch (CsvParseException e) {
            if (Failure.root(e) instanceof BadFileException bad) {
                throw bad;
            }
            throw String.valueOf(Failure.root(e).getMessage()).contains("buffer size")
                    ? Limits.longRecord(cells.line)
                    : new BadFileException(
                                    cells.line,
                                    "A quote is not closed, or text follows its end. The file may be cut off. If its quotes are ordinary text, set quote: none; "
                                            + "if a backslash stands before them, set escape: '\\'.")
                            .in(Integer.toString(cells.width + 1));
        }
    }

    @Override
    public boolean suggestsDecimalComma() {
        return delimiter == ';';
    }

    @Override
    public void close() throws IOException {
        text.close();
    }

    private final class Handler extends AbstractBaseCsvCallbackHandler<Cells> {
        @Override
        protected void handleBegin(long line) {
            cells.begin(line);
            cells.width = 0;
        }

        @Override
        protected void handleField(int position, char[] buffer, int offset, int length, boolean quoted) {
            cells.width = position + 1;
            if (length > 0) {
                if (position >= Limits.COLUMNS) {
                    throw Limits.manyColumns(cells.line);
                }
                if (text instanceof EscapedText escaped) {
                    if (!quoted && escaped.isNull(buffer, offset, length)) {
                        return;
                    }
                    escaped.restore(buffer, offset, length);
                }
                cells.add(position, Cells.Form.LOOSE, buffer, offset, length);
                if (quoted && quoting.quote() == null && cells.hasLineBreak(cells.count - 1)) {
                    cells.overLines = cells.count - 1;
                }
            }
        }

        @Override
        protected Cells buildRecord() {
            if (cells.overLines >= 0) {
                swallowed.refuse(cells, cells.overLines);
            }
            return cells;
        }
    }
}
