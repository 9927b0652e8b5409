package dev.landfall.source.file.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.data.ColumnType;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import dev.landfall.util.TempFolder;
import dev.landfall.util.TextFile;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PushbackInputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** One file on the local disk, ready to be read any number of times. */
public final class SourceFile {

    /** How zip, old Excel and Parquet files begin. A header too can begin with PAR1, but no Thrift field follows it. */
    private static final Pattern NOT_TEXT = Pattern.compile("504b0304|d0cf11e0|5041523115");

    private static final Pattern SPACES = Pattern.compile("[\\s\\h]+");

    /**
     * A column as a file has it.
     *
     * @param type null while it has shown only blanks
     * @param strayLine where a word among numbers or dates made it text, or 0
     */
    public record Found(String name, @Nullable ColumnType type, long strayLine) {
        public Found widenedBy(@Nullable ColumnType other) {
            if (type == null || other == null || type.equals(other)) {
                return type == null ? new Found(name, other, strayLine) : this;
            }
            ColumnType both = Stream.of(type, other, ColumnType.UNDECLARED_DECIMAL)
                    .filter(wide -> type.fitsIn(wide) && other.fitsIn(wide))
                    .findFirst()
                    .orElse(ColumnType.STRING);
            return new Found(name, both, strayLine);
        }

        private Found after(Cells cells, int cell, CellReader reader) {
            Found wider = widenedBy(reader.guess(cells, cell));
            boolean stray = type != null
                    && ColumnType.STRING.equals(wider.type)
                    && cells.text(cell).chars().noneMatch(each -> each >= '1' && each <= '9');
            return stray ? new Found(name, wider.type, cells.line) : wider;
        }
    }

    private final Path path;
    private final Format format;
    private final FileDialect dialect;
    private final List<String> expected;
    private final boolean hasNullValues;
    private final @Nullable TextFile text;

    private SourceFile(Path path, Format format, FileDialect dialect, List<String> expected) throws IOException {
        this.path = path;
        this.format = format;
        this.dialect = dialect;
        this.expected = expected;
        this.hasNullValues = !dialect.nullValues().isEmpty();
        this.text = format.isText() ? asText(path, dialect.encoding()) : null;
    }

    static TextFile asText(Path path, @Nullable Charset given) throws IOException {
        try (InputStream in = Files.newInputStream(path)) {
            if (NOT_TEXT.matcher(HexFormat.of().formatHex(in.readNBytes(5))).lookingAt()) {
                throw new BadFileException(
                        "This is a zip, Excel or Parquet file, and not text. Give it its own extension, or set format.");
            }
            return TextFile.of(path, given);
        } catch (TextFile.PartlyUtf8Exception e) {
            throw new BadFileException(
                    new TextFile(path, UTF_8).firstBadLine(),
                    "The file is partly UTF-8, but this line is not. Mend it, or name the file's encoding.");
        }
    }

    /** {@code expected} are the names that the table is known to have. They help to find a header. */
    public static SourceFile of(String name, Path path, FileDialect dialect, List<String> expected, TempFolder temp) {
        Format format = Optional.ofNullable(dialect.format())
                .or(() -> Format.of(name))
                .orElseThrow(() -> new BadFileException(
                        "Its extension does not tell its format. Set format, or leave it out with include."));
        try {
            if (format == Format.XLSX) {
                SheetLines.measure(path);
            }
            return new SourceFile(format.isText() ? unpacked(name, path, temp) : path, format, dialect, expected);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    private static Path unpacked(String name, Path path, TempFolder temp) throws IOException {
        try (PushbackInputStream in = new PushbackInputStream(Files.newInputStream(path), 2)) {
            byte[] start = in.readNBytes(2);
            in.unread(start);
            // Some tools unpack a download and leave its name alone, so the content decides.
            boolean cutShort = start.length < 2 && Names.fold(name).endsWith(".gz");
            if (!cutShort && !HexFormat.of().formatHex(start).equals("1f8b")) {
                return path;
            }
            Path copy = temp.newFile();
            // Java's own stream ends quietly at a later member that is cut off.
            try (InputStream gzip = GzipCompressorInputStream.builder()
                            .setInputStream(new BufferedInputStream(in))
                            .setDecompressConcatenated(true)
                            .get();
                    OutputStream out = Files.newOutputStream(copy)) {
                Limits.unpack(gzip, out, Files.size(path));
            }
            return copy;
        } catch (FileSystemException e) {
            throw e;
        } catch (IOException e) {
            throw new BadFileException("The gzip data is cut off or damaged. Drop the whole file.");
        }
    }

    public static String tidy(String name) {
        return Normalizer.normalize(SPACES.matcher(AmbiguousValue.strip(name)).replaceAll(" "), Normalizer.Form.NFC);
    }

    /** Equal for two names that differ only in case or padding. */
    public static String identity(String name) {
        return Names.fold(tidy(name));
    }

    Optional<String> guess() {
        boolean guessed =
                dialect.encoding() == null && text != null && text.encoding().equals(TextFile.WINDOWS_1252);
        return Optional.of("the text is not UTF-8, and was read as Windows-1252. encoding says otherwise")
                .filter(any -> guessed);
    }

    FileDialect dialect() {
        return dialect;
    }

    boolean isNull(Cells cells, int cell) {
        return (cells.length(cell) == 0 && cells.form(cell) == Cells.Form.LOOSE)
                || (hasNullValues && dialect.nullValues().contains(AmbiguousValue.strip(cells.text(cell))));
    }

    Records open() throws IOException {
        if (format == Format.PARQUET) {
            return ParquetRecords.open(path);
        }
        if (text != null && (format == Format.JSON || format == Format.JSONL)) {
            return new JsonRecords(text.open(), dialect.recordsPath());
        }
        Lines lines = text == null
                ? SheetLines.open(path, dialect.sheet())
                : CsvLines.open(text, dialect.delimiter(), format == Format.TSV ? '\t' : ',');
        try {
            return new HeaderedRecords(lines, dialect.headerRow(), expected);
        } catch (IOException | RuntimeException e) {
            lines.close();
            throw e;
        }
    }

    /** The file's columns. Those that {@code needsType} accepts, by identity, get one that suits their every value. */
    public List<Found> inferTypes(Predicate<String> needsType, Cancellation cancellation) {
        try (Records records = open()) {
            CellReader reader = new CellReader(this, records);
            List<Found> found = new ArrayList<>();
            BitSet open = new BitSet();
            Runnable takeNewNames = () -> {
                for (int column = found.size(); column < records.names().size(); column++) {
                    String name = records.names().get(column);
                    ColumnType stated = records.typeOf(column).orElse(null);
                    found.add(new Found(name, stated, 0));
                    open.set(column, stated == null && needsType.test(identity(name)));
                }
            };
            takeNewNames.run();
            boolean hasRows = false;
            while (!hasRows || records.mayGrow() || !open.isEmpty()) {
                Cells cells = records.next();
                takeNewNames.run();
                if (cells == null) {
                    break;
                }
                hasRows = true;
                cancellation.throwIfCancelled();
                for (int cell = 0; cell < cells.count; cell++) {
                    int column = cells.column(cell);
                    if (open.get(column) && !cells.isBlank(cell) && !isNull(cells, cell)) {
                        found.set(column, found.get(column).after(cells, cell, reader));
                        open.set(column, !ColumnType.STRING.equals(found.get(column).type));
                    }
                }
            }
            // A header alone, as from a day without data, would lock every column as text.
            return hasRows ? found : List.of();
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** Whether it lacks even a header, or an empty JSON array, to show that its export was completed. */
    public boolean isBlank() {
        try {
            if (text != null && (format == Format.JSON || format == Format.JSONL)) {
                try (BufferedReader lines = new BufferedReader(text.open())) {
                    return lines.lines().allMatch(String::isBlank);
                }
            }
            try (Records records = open()) {
                return records.names().isEmpty();
            }
        } catch (IOException e) {
            throw explain(e);
        }
    }

    BadFileException explain(IOException error) {
        if (error instanceof CharacterCodingException && text != null) {
            try {
                return new BadFileException(
                        text.firstBadLine(),
                        "This is not %s text. Name the file's encoding.".formatted(text.encoding()));
            } catch (IOException e) {
                return unreadable(e);
            }
        }
        return unreadable(error);
    }

    static BadFileException unreadable(IOException error) {
        return new BadFileException("It cannot be read: %s. Check its permissions.".formatted(Failure.reason(error)));
    }
}
