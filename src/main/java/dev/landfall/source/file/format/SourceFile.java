package dev.landfall.source.file.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.landfall.source.FoundColumn;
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
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** One file on the local disk, ready to be read any number of times. */
public final class SourceFile {

    /** How zip, old Excel and Parquet files begin. A header too can begin with PAR1, but no Thrift field follows it. */
    private static final Pattern NOT_TEXT = Pattern.compile("504b0304|d0cf11e0|5041523115");

    private static final Pattern SPACES = Pattern.compile("[\\s\\h]+");

    private final String name;
    private final Path path;
    private final Format format;
    private final FileDialect dialect;
    private final List<String> expected;
    private final Map<String, String> constants;
    private final boolean hasNullValues;

    /** A page passes no bad lines, since one without a key could stand for a row that would then be deleted. */
    private final boolean isPage;

    private final @Nullable TextFile text;

    private SourceFile(
            String name,
            Path path,
            Format format,
            FileDialect dialect,
            List<String> expected,
            Map<String, String> constants,
            boolean isPage)
            throws IOException {
        this.isPage = isPage;
        this.name = name;
        this.constants = constants;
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
            Path readable = format == Format.XLSX
                    ? Workbooks.plainCopy(path, temp)
                    : format.isText() ? unpacked(name, path, temp) : path;
            return new SourceFile(name, readable, format, dialect, expected, ConstantColumns.inFolders(name), false);
        } catch (IOException e) {
            throw unreadable(e);
        }
    }

    /** An answer of a service, in JSON unless the dialect says otherwise. Each of its rows also gets the {@code constants}. */
    public static SourceFile ofPage(
            String name, Path path, FileDialect dialect, List<String> expected, Map<String, String> constants) {
        try {
            return new SourceFile(
                    name, path, requireNonNullElse(dialect.format(), Format.JSON), dialect, expected, constants, true);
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
            throw new BadFileException("The gzip data is cut off or damaged. Supply all of it.");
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

    public String name() {
        return name;
    }

    public Set<String> constantNames() {
        return constants.keySet();
    }

    public boolean listsColumns() {
        return !format.isJson();
    }

    FileDialect dialect() {
        return dialect;
    }

    boolean isNull(Cells cells, int cell) {
        return (cells.length(cell) == 0 && cells.form(cell) == Cells.Form.LOOSE)
                || (hasNullValues && dialect.nullValues().contains(AmbiguousValue.strip(cells.text(cell))));
    }

    Records open() throws IOException {
        return withConstants(openContent());
    }

    Records withConstants(Records content) {
        return ConstantColumns.around(content, constants);
    }

    /** Without its constants. */
    Records openContent() throws IOException {
        return openContent(dialect.nesting());
    }

    private Records openContent(Nesting nesting) throws IOException {
        if (nesting.explodes() && !format.isJson()) {
            throw new BadFileException("explode is for JSON. Remove it, or leave this file out with include.");
        }
        if (format == Format.PARQUET) {
            return ParquetRecords.open(path);
        }
        if (text != null && format.isJson()) {
            return new JsonRecords(
                    text,
                    dialect.recordsPath(),
                    format == Format.JSONL,
                    !isPage && dialect.quarantines(),
                    new JsonMembers(nesting, expected, isPage));
        }
        return dialect.totalsRow() == FileDialect.TotalsRow.KEEP
                ? openLines()
                : new TotalsRows(openLines(), this::openLines, dialect.totalsRow() == FileDialect.TotalsRow.SKIP);
    }

    private Records openLines() throws IOException {
        Lines lines = text == null
                ? SheetLines.open(path, dialect.sheet())
                : CsvLines.open(text, dialect, expected, format == Format.TSV ? '\t' : ',');
        try {
            return new HeaderedRecords(lines, dialect.headerRow(), expected, !isPage);
        } catch (IOException | RuntimeException e) {
            lines.close();
            throw e;
        }
    }

    /** The file's columns. Those that need a type get one that suits every value that is read. */
    public List<FoundColumn> inferTypes(TypeInference.Request request, Cancellation cancellation) {
        try (Records records = open()) {
            return new TypeInference(this, records, new CellReader(this, records), request).infer(cancellation);
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** A hash for each record, before any explode: of its values in the {@code keys} that it has, or else of all. */
    public long[] fingerprints(List<String> keys) {
        Set<String> identities = keys.stream().map(SourceFile::identity).collect(toSet());
        LongStream.Builder hashes = LongStream.builder();
        BitSet isKey = new BitSet();
        int known = 0;
        try (Records records = openContent(new Nesting(dialect.nesting().flatten(), List.of(), List.of()))) {
            for (Cells cells = records.next(); cells != null; cells = records.next()) {
                for (; known < records.names().size(); known++) {
                    isKey.set(
                            known, identities.contains(identity(records.names().get(known))));
                }
                hashes.add(isKey.isEmpty() ? cells.hash() : cells.hashOf(isKey));
            }
        } catch (IOException e) {
            throw explain(e);
        }
        return hashes.build().toArray();
    }

    /** The first value of a column, as it is written. */
    public Optional<String> firstValue(String column) {
        try (Records records = open()) {
            for (Cells cells = records.next(); cells != null; cells = records.next()) {
                Optional<String> value = cells.textAt(records.names().stream()
                        .map(SourceFile::identity)
                        .toList()
                        .indexOf(identity(column)));
                if (value.isPresent()) {
                    return value;
                }
            }
            return Optional.empty();
        } catch (IOException e) {
            throw explain(e);
        }
    }

    /** Whether it lacks even a header, or an empty JSON array, to show that its export was completed. */
    public boolean isBlank() {
        try {
            if (text != null && format.isJson()) {
                try (BufferedReader lines = new BufferedReader(text.open())) {
                    return lines.lines().allMatch(String::isBlank);
                }
            }
            try (Records records = openContent()) {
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
