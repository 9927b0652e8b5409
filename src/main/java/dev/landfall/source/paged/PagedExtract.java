package dev.landfall.source.paged;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.Extract;
import dev.landfall.data.Extract.Unreadable;
import dev.landfall.data.ExtractTraits;
import dev.landfall.data.Floor;
import dev.landfall.data.InferredColumns;
import dev.landfall.data.Origin;
import dev.landfall.data.Probe;
import dev.landfall.data.ReadScope;
import dev.landfall.data.Schema;
import dev.landfall.data.SourceIdentity;
import dev.landfall.data.Watermark;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.SourceContext;
import dev.landfall.source.file.format.ColumnInference;
import dev.landfall.source.file.format.Dates;
import dev.landfall.source.file.format.InferredTable;
import dev.landfall.source.paged.PageSource.Wanted;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A chain of pages as an extract. Only its rows show its columns, so a first load reads its first slice ahead, and a later page with another
 * column makes the pass start again from its last commit.
 */
public final class PagedExtract implements Extract {

    /** Before any page was read, even one that was read ahead. */
    private final Instant began = Instant.now().truncatedTo(ChronoUnit.MICROS);

    private final PageSource source;
    private final PageSource.About about;
    private final PagedOptions options;
    private final SourceContext context;
    private final PageFiles files;
    private final PagedColumns columns;
    private final InferredTable table;
    private final boolean isFirstLoad;
    private final Origin.@Nullable Tracking tracking;

    /** The start of a read of all rows, until a slice takes it over. */
    private @Nullable PageBuffer sample;

    /** Set if the pass reads all that is due, and not just up to some value. */
    private @Nullable PageBuffer whole;

    public PagedExtract(PageSource source, PagedOptions options, ReadOptions read, SourceContext context) {
        this.source = source;
        this.about = source.about();
        this.options = options;
        this.context = context;
        Optional<InferredColumns> committed = context.inferredColumns();
        ColumnInference inference = new ColumnInference(
                read, options.dialect(), committed.map(InferredColumns::columns).orElse(List.of()));
        this.files = new PageFiles(
                options.dialect(), inference.expected(), identifying(read), options.showsValues(), context.temp());
        this.columns = new PagedColumns(inference, files, context);
        Optional<Origin.Tracking> known = committed
                .map(InferredColumns::watermark)
                .filter(before -> String.valueOf(before.column()).equalsIgnoreCase(read.watermarkColumn()));
        this.isFirstLoad = committed.isEmpty();
        List<Page> first = List.of();
        if (committed.isEmpty() || (read.watermarkColumn() != null && known.isEmpty())) {
            sample = open(Wanted.startingAt(null));
            first = sample.peek(committed.isEmpty() ? context.rowsToSample() : 1, () -> {});
        }
        this.table = columns.having(first);
        this.tracking = tracking(known, first);
    }

    /** With the watermark, since a source may list several versions of one key. */
    private static List<String> identifying(ReadOptions read) {
        return read.keys().isEmpty()
                ? List.of()
                : Stream.concat(read.keys().stream(), Stream.ofNullable(read.watermarkColumn()))
                        .toList();
    }

    /** A time without a zone is asked for without one, or the source would shift it. */
    private Origin.@Nullable Tracking tracking(Optional<Origin.Tracking> known, List<Page> first) {
        Origin.Tracking byType = table.tracking().orElse(null);
        if (byType == null
                || byType.kind() != Watermark.Kind.INSTANT
                || table.types().get(table.watermark()).epoch() != null) {
            return byType;
        }
        String column = requireNonNull(byType.column());
        boolean isLocal = known.map(before -> before.kind() == Watermark.Kind.LOCAL_TIME)
                .or(() -> first.stream()
                        .flatMap(page -> page.document().firstValue(column).stream())
                        .findFirst()
                        .map(text -> !Dates.hasZone(text)))
                .orElse(false);
        return isLocal ? new Origin.Tracking(column, Watermark.Kind.LOCAL_TIME) : byType;
    }

    private PageBuffer open(Wanted wanted) {
        return new PageBuffer(source.open(wanted, files), context.cancellation());
    }

    private @Nullable String asSent(@Nullable Floor floor) {
        return floor == null ? null : options.watermarkFormat().below(floor);
    }

    @Override
    public Schema schema() {
        return table.schema();
    }

    /** Its slices make sure that each key has one row. */
    @Override
    public Origin origin() {
        Stream<String> nesting = Stream.of(
                        options.dialect().recordsPath(),
                        options.dialect().nesting().flatten(),
                        options.dialect().nesting().explode())
                .map(String::valueOf);
        String selection =
                Origin.digest(Stream.concat(about.selection().stream(), nesting).toList());
        return new Origin(about.product(), about.connection(), about.table(), selection, tracking, true, table.notes());
    }

    @Override
    public ExtractTraits traits() {
        return new ExtractTraits(
                new InferredColumns(table.locked(), tracking),
                List.of(),
                false,
                table.parentKeys(),
                about.deletesOnlyIfAsked());
    }

    @Override
    public List<Unreadable> unreadable() {
        return List.of();
    }

    @Override
    public Probe probe(@Nullable Floor floor) {
        return Probe.clockOnly(began);
    }

    @Override
    public boolean mayRepeatRows() {
        return true;
    }

    @Override
    public Optional<SourceIdentity> identity() {
        return Optional.ofNullable(about.identity());
    }

    @Override
    public Optional<String> markColumn() {
        return Optional.ofNullable(tracking).map(Origin.Tracking::column);
    }

    /** A first load sends no watermark, so one that the source refuses would show only in the second run. */
    @Override
    public void tryReading() {
        if (tracking != null) {
            Watermark.Kind kind = tracking.kind();
            Floor now = Floor.at(kind.temporal() ? probe(null).now(kind) : new Watermark(kind, BigDecimal.ONE));
            open(Wanted.startingAt(asSent(now))).peek(1, () -> {});
        } else if (sample == null) {
            open(Wanted.startingAt(null)).peek(1, () -> {});
        }
    }

    @Override
    public Slices slice(ReadScope scope) {
        // A read that is resumed may have to start again, which only keys make harmless; and a cursor can show a value.
        boolean resumes =
                about.resumes() && table.schema().keyed() && scope.concealed().isEmpty();
        List<String> resume = resumes ? scope.resume() : List.of();
        boolean isSampled =
                sample != null && scope.from() == null && resume.isEmpty() && (isFirstLoad || !scope.findsDeletes());
        PageBuffer pages = isSampled
                ? requireNonNull(sample)
                : open(new Wanted(
                        asSent(scope.from()), asSent(scope.start()), resume, scope.findsDeletes(), scope.concealed()));
        sample = null;
        // A sample was opened before it was known which values must not be stored.
        whole = scope.to() == null && (!isSampled || scope.concealed().isEmpty()) ? pages : null;

        return new Slices(List.of(new PagedSlice(pages, table, tracking, columns, files, scope)), !resumes, 0);
    }

    @Override
    public Optional<byte[]> sourceState() {
        return Optional.ofNullable(whole).filter(PageBuffer::hasEnded).flatMap(PageBuffer::sourceState);
    }
}
