package dev.landfall.source.file;

import static java.util.stream.Collectors.toSet;

import dev.landfall.data.Extract;
import dev.landfall.data.ExtractTraits;
import dev.landfall.data.Feed;
import dev.landfall.data.Floor;
import dev.landfall.data.Origin;
import dev.landfall.data.Probe;
import dev.landfall.data.ReadScope;
import dev.landfall.data.Schema;
import dev.landfall.data.Spool;
import dev.landfall.data.Watermark;
import dev.landfall.ledger.DuplicateResolver;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.SourceContext;
import dev.landfall.source.file.FileSpooler.SpooledFile;
import dev.landfall.source.file.format.InferredTable;
import dev.landfall.source.file.format.RejectedKeys;
import dev.landfall.storage.folder.ListedFile;
import dev.landfall.util.Failure;
import dev.landfall.util.RestartException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that are due, as an extract. Unlike others it reads its rows when it is sliced, and only once. */
final class FileExtract implements Extract, Feed {
    private static final int MOST_GUESSES = 3;

    private final FilePass pass;
    private final LandedFiles before;
    private final DueFiles dueFiles;
    private final ParallelFileReader fileReader;
    private final InferredTable table;
    private final List<SchemaInference.InspectedFile> inspected;

    private final Spool spool;
    private final RejectedKeys rejectedKeys;
    private final DuplicateResolver duplicates;
    private @Nullable List<SpooledFile> spooled;
    private LandedFiles after;
    private @Nullable Precedence precedence;

    /** In a comparison, another version with the same watermark may have come later, in a file that has gone or changed. */
    private boolean keepsLandedOnTie;

    FileExtract(FilePass pass, ReadOptions options) {
        this.pass = pass;
        this.before = pass.landed();
        this.after = before;
        this.fileReader = new ParallelFileReader(pass);
        this.dueFiles = new DueFiles(pass);
        SchemaInference inference = new SchemaInference(pass, options);
        this.inspected = fileReader.each(dueFiles.files(), file -> file, inference::inspect);
        this.table = inference.infer(inspected);
        this.spool = new Spool(pass.context().temp());
        this.rejectedKeys = new RejectedKeys(table.schema());
        this.duplicates = table.newDuplicateResolver(pass.context().temp());
    }

    @Override
    public Schema schema() {
        return table.schema();
    }

    @Override
    public Origin origin() {
        String include = pass.source().include().toString();
        Origin.Tracking tracking = table.tracking().orElse(null);
        return new Origin("Files", pass.folder().name(), include, FileSource.KIND, tracking, true, List.of());
    }

    @Override
    public ExtractTraits traits() {
        return new ExtractTraits(null, List.of(), false, table.parentKeys(), false);
    }

    @Override
    public Optional<Feed> feed() {
        return Optional.of(this);
    }

    @Override
    public List<Unreadable> unreadable() {
        return List.of();
    }

    @Override
    public Probe probe(@Nullable Floor floor) {
        return new Probe(null, Instant.now(), LocalDateTime.now(ZoneOffset.UTC), false, false);
    }

    @Override
    public Optional<String> markColumn() {
        return table.tracking().map(Origin.Tracking::column);
    }

    /** The files' headers were read to find the schema. */
    @Override
    public void tryReading() {}

    @Override
    public Slices slice(ReadScope scope) {
        if (spooled == null) {
            spooled = spoolFiles(scope);
            keepsLandedOnTie = pass.compares()
                    && table.watermark() >= 0
                    && (rowsUnreadable() > 0
                            || before.files().values().stream().anyMatch(file -> file.id() != file.arrival()));
        }
        duplicates.reset();
        long rows = spooled.stream()
                .flatMap(file -> file.frames().stream())
                .mapToLong(Spool.Frame::rows)
                .sum();
        List<Slice> slices = new ArrayList<>();
        SpoolSlice.pack(spooled, scope.rowsPerSlice())
                .forEach(parts -> slices.add(new SpoolSlice(table, spool, duplicates, parts)));
        if (files().anyMatch(file -> file.landed().rejected().length > 0)) {
            slices.add(Slice.whole(rejectedKeys::handTo));
        }
        return new Slices(slices, true, rows);
    }

    private List<SpooledFile> spoolFiles(ReadScope scope) {
        FileSpooler spooler = new FileSpooler(pass, table, scope, spool, duplicates, rejectedKeys);
        List<SpooledFile> valid = withoutDoubtfulNumbers(fileReader.each(
                IntStream.range(0, inspected.size()).boxed().toList(),
                rank -> inspected.get(rank).file(),
                rank -> spooler.read(inspected.get(rank), rank, inspected.size() == 1)));
        Set<ListedFile> landing = valid.stream().map(SpooledFile::file).collect(toSet());
        if (inspected.stream().anyMatch(file -> !file.columns().isEmpty() && !landing.contains(file.file()))) {
            // Types are locked for good, so a file that does not land must have no say in them.
            throw new RestartException("A file cannot land, so the columns are worked out without it.", false);
        }
        duplicates.decide(valid.stream().map(SpooledFile::fileRows).toList());
        if (pass.context().mode() == SourceContext.Mode.WHOLE) {
            if (valid.isEmpty() && pass.context().skippedFiles().isEmpty()) {
                throw new Failure(dueFiles.note().orElse("No file can be read.")
                        + " The table was left as it is. To empty it, supply a file with only a header.");
            }
            inspected.stream()
                    .filter(SchemaInference.InspectedFile::blank)
                    .findFirst()
                    .ifPresent(file -> {
                        throw new Failure(
                                "%s is empty, as after an export that failed, so the table was left as it is. Replace or remove the file."
                                        .formatted(file.file().name()));
                    });
            // Every pass reads every file, so only the columns and the decimal comma are remembered.
            LandedFiles.Separators separators =
                    new LandedFiles.Separators(separatorsAfter(valid).sawComma(), false);
            after = table.locked().equals(before.columns())
                            && before.files().isEmpty()
                            && separators.equals(before.separators())
                    ? before
                    : new LandedFiles(table.locked(), Map.of(), Instant.EPOCH, separators);
        } else if (!pass.compares() && (!valid.isEmpty() || !table.locked().equals(before.columns()))) {
            Map<String, LandedFiles.Landed> files = new LinkedHashMap<>(before.files());
            valid.forEach(file -> files.put(file.file().name(), file.landed()));
            Instant newest = landing.stream()
                    .map(ListedFile::modified)
                    .reduce(before.newest(), BinaryOperator.maxBy(Comparator.naturalOrder()));
            after = new LandedFiles(table.locked(), files, newest, separatorsAfter(valid))
                    .within(LandedFiles.MOST_FILES, dueFiles::present);
        }
        if (revisits() && table.schema().keyed() && !valid.isEmpty()) {
            precedence = table.tracking()
                    .<Precedence>map(tracking -> new Precedence.ByWatermark(table.latestValidMark()))
                    .orElseGet(() -> Precedence.ByFile.of(pass.source().order(), before, after));
        }
        return valid;
    }

    private LandedFiles.Separators separatorsAfter(List<SpooledFile> files) {
        return new LandedFiles.Separators(
                before.separators().sawComma() || files.stream().anyMatch(SpooledFile::showsDecimalComma),
                before.separators().assumedPoint()
                        || files.stream()
                                .anyMatch(file -> file.assumedDecimalPoint().isPresent()));
    }

    /** Once any file has shown a decimal comma, 1.250 is no longer taken for a fraction. */
    private List<SpooledFile> withoutDoubtfulNumbers(List<SpooledFile> files) {
        if (pass.compares()
                || !separatorsAfter(files).sawComma()
                || files.stream().allMatch(file -> file.assumedDecimalPoint().isEmpty())) {
            return files;
        }
        return fileReader.each(files, SpooledFile::file, file -> {
            file.assumedDecimalPoint().ifPresent(doubt -> {
                throw doubt;
            });
            return Optional.of(file);
        });
    }

    /** A new file that comes last replaces whatever has landed, so the usual run needs no ledger. */
    @Override
    public boolean revisits() {
        if (table.watermark() >= 0
                || inspected.stream().anyMatch(file -> before.find(file.file()).isPresent())) {
            return true;
        }
        return pass.source().order() == FileSource.Order.NAME
                && !inspected.isEmpty()
                && before.files().keySet().stream()
                        .anyMatch(name -> name.compareTo(inspected.get(0).file().name()) > 0);
    }

    @Override
    public boolean supersedes(long sent, long offered, boolean differs) {
        return (keepsLandedOnTie && differs && sent == offered)
                || (precedence != null && precedence.supersedes(sent, offered));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Comparing the content would slow an idle run.
    public Optional<byte[]> sourceState() {
        return after == before ? Optional.empty() : Optional.of(after.toBytes());
    }

    @Override
    public Optional<Watermark> newest() {
        return Optional.of(after.newest().truncatedTo(ChronoUnit.SECONDS))
                .filter(time -> !after.files().isEmpty())
                .map(time -> Watermark.of(Watermark.Kind.INSTANT, LocalDateTime.ofInstant(time, ZoneOffset.UTC)));
    }

    @Override
    public boolean hasMore() {
        return dueFiles.hasMore()
                && !fileReader.hasStopped()
                && (!inspected.isEmpty() || !pass.context().skippedFiles().isEmpty())
                && !hasNoColumnsYet();
    }

    /** Files with no column at all are not recorded, and the next pass would only read them again. */
    private boolean hasNoColumnsYet() {
        return table.locked().isEmpty() && !inspected.isEmpty();
    }

    @Override
    public long rowsUnreadable() {
        return before.files().values().stream()
                        .mapToLong(LandedFiles.Landed::goodRows)
                        .sum()
                - files().mapToLong(file -> file.landed().goodRows()).sum();
    }

    private Stream<SpooledFile> files() {
        return Stream.ofNullable(spooled).flatMap(List::stream);
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>(table.notes());
        dueFiles.note().ifPresent(notes::add);
        files().flatMap(file -> file.guesses().stream()
                        .map(guess -> "In %s, %s.".formatted(file.file().name(), guess)))
                .limit(MOST_GUESSES)
                .forEach(notes::add);
        if (before.separators().assumedPoint()
                && !before.separators().sawComma()
                && after.separators().sawComma()) {
            notes.add(
                    "A file has a decimal comma, and values such as 1.250 in earlier files were read as fractions. If they were thousands, set decimalSeparator and reseed.");
        }
        if (hasNoColumnsYet()) {
            notes.add("No file has a row yet.");
        } else if (!table.locked().isEmpty() && dueFiles.due() > 0 && (spooled == null || pass.compares())) {
            notes.add("Files waiting to land: " + dueFiles.due() + ".");
        }
        if (pass.compares() && rowsUnreadable() > 0) {
            notes.add("Rows that were not compared, since their files have gone or changed: " + rowsUnreadable() + ".");
        }
        if (pass.stopsAtBadFile() && pass.context().skippedFiles().stream().anyMatch(file -> !file.busy())) {
            notes.add("Later files are held back. onBadFile: skip would land them.");
        }
        return notes;
    }
}
