package dev.landfall.source.file;

import static java.util.stream.Collectors.toSet;

import dev.landfall.ledger.Contest;
import dev.landfall.source.file.store.DropFile;
import dev.landfall.table.Extract;
import dev.landfall.table.Feed;
import dev.landfall.table.Floor;
import dev.landfall.table.Origin;
import dev.landfall.table.Probe;
import dev.landfall.table.Schema;
import dev.landfall.table.Scope;
import dev.landfall.table.StartOver;
import dev.landfall.table.Visit;
import dev.landfall.table.Watermark;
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
final class DropExtract implements Extract, Feed {
    private final DropSource source;
    private final DropSettings settings;
    private final Register before;
    private final Arrivals arrivals;
    private final Triage triage;
    private final DropShape shape;
    private final List<Survey.Seen> seen;
    private final Visit visit;
    private final Spool spool;
    private final Contest contest;
    private @Nullable List<Unpacker.Unpacked> unpacked;
    private Register after;
    private @Nullable Precedence precedence;

    /** In a comparison, another version with the same watermark may have come later, in a file that has gone or changed. */
    private boolean tiesStand;

    DropExtract(
            DropSource source,
            DropSettings settings,
            Register before,
            Arrivals arrivals,
            Triage triage,
            DropShape shape,
            List<Survey.Seen> seen,
            Visit visit) {
        this.source = source;
        this.settings = settings;
        this.before = before;
        this.after = before;
        this.arrivals = arrivals;
        this.triage = triage;
        this.shape = shape;
        this.seen = seen;
        this.visit = visit;
        this.spool = new Spool(visit.scratch());
        this.contest = new Contest(
                shape.schema(),
                shape.types().size(),
                shape.tracking()
                        .map(tracking ->
                                Precedence.ByWatermark.of(tracking.kind()).latestSound())
                        .orElse(Long.MAX_VALUE),
                visit.scratch());
    }

    @Override
    public Schema schema() {
        return shape.schema();
    }

    @Override
    public Origin origin() {
        return new Origin(
                "Files",
                settings.name(),
                source.include().toString(),
                DropSource.KIND,
                shape.tracking().orElse(null),
                true,
                List.of());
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
        return shape.tracking().map(Origin.Tracking::column);
    }

    /** The files' headers were read to find the schema. */
    @Override
    public void tryReading() {}

    @Override
    public Slices slice(Scope scope) {
        if (unpacked == null) {
            unpacked = unpack(scope);
            tiesStand = visit.purpose() == Visit.Purpose.COMPARE
                    && shape.watermark() >= 0
                    && (rowsOutOfSight() > 0
                            || before.files().values().stream().anyMatch(file -> file.id() != file.arrival()));
        }
        contest.reset();
        long rows = unpacked.stream()
                .flatMap(file -> file.frames().stream())
                .mapToLong(Spool.Frame::rows)
                .sum();
        return new Slices(Replay.of(shape, spool, contest, unpacked, scope.rowsPerSlice()), true, rows);
    }

    private List<Unpacker.Unpacked> unpack(Scope scope) {
        Unpacker unpacker =
                new Unpacker(shape, before, seen.isEmpty() ? 0 : before.lastArrival(), visit, scope, spool, contest);
        List<Unpacker.Unpacked> sound = triage.each(
                IntStream.range(0, seen.size()).boxed().toList(),
                rank -> seen.get(rank).file(),
                rank -> unpacker.read(seen.get(rank), rank, seen.size() == 1));
        Set<DropFile> landing = sound.stream().map(Unpacker.Unpacked::file).collect(toSet());
        if (seen.stream().anyMatch(file -> !file.columns().isEmpty() && !landing.contains(file.file()))) {
            // Types are locked for good, so a file that does not land must have no say in them.
            throw new StartOver("A file cannot land, so the columns are worked out without it.", false);
        }
        contest.decide(sound.stream().map(Unpacker.Unpacked::entrant).toList());
        if (visit.purpose() != Visit.Purpose.COMPARE
                && (!sound.isEmpty() || !shape.locked().equals(before.columns()))) {
            Map<String, Register.Landed> files = new LinkedHashMap<>(before.files());
            sound.forEach(file -> files.put(file.file().name(), file.landed()));
            Instant newest = landing.stream()
                    .map(DropFile::modified)
                    .reduce(before.newest(), BinaryOperator.maxBy(Comparator.naturalOrder()));
            after = new Register(shape.locked(), files, newest).within(Register.MOST_FILES, arrivals::present);
        }
        if (revisits() && shape.schema().keyed() && !sound.isEmpty()) {
            precedence = shape.tracking()
                    .<Precedence>map(tracking -> Precedence.ByWatermark.of(tracking.kind()))
                    .orElseGet(() -> Precedence.ByFile.of(source.order(), before, after));
        }
        return sound;
    }

    /** A new file that comes last replaces whatever has landed, so the usual run needs no ledger. */
    @Override
    public boolean revisits() {
        if (shape.watermark() >= 0
                || seen.stream().anyMatch(file -> before.find(file.file()).isPresent())) {
            return true;
        }
        return source.order() == DropSource.Order.NAME
                && !seen.isEmpty()
                && before.files().keySet().stream()
                        .anyMatch(name -> name.compareTo(seen.get(0).file().name()) > 0);
    }

    @Override
    public boolean outranks(long sent, long offered, boolean differs) {
        return (tiesStand && differs && sent == offered) || (precedence != null && precedence.outranks(sent, offered));
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // Comparing the content would slow an idle run.
    public Optional<byte[]> memo() {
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
        return arrivals.hasMore()
                && !triage.hasStopped()
                && (!seen.isEmpty() || !visit.setAside().isEmpty())
                && !isStuck();
    }

    /** Files with no column at all are not recorded, and the next pass would only meet them again. */
    private boolean isStuck() {
        return shape.locked().isEmpty() && !seen.isEmpty();
    }

    @Override
    public long rowsOutOfSight() {
        return before.files().values().stream().mapToLong(Register.Landed::rows).sum()
                - files().mapToLong(file -> file.landed().rows()).sum();
    }

    private Stream<Unpacker.Unpacked> files() {
        return Stream.ofNullable(unpacked).flatMap(List::stream);
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>(shape.notes());
        arrivals.note().ifPresent(notes::add);
        files().filter(file -> file.guess().isPresent())
                .findFirst()
                .ifPresent(file -> notes.add(
                        "In %s, %s.".formatted(file.file().name(), file.guess().orElseThrow())));
        if (isStuck()) {
            notes.add("No file has a row yet.");
        } else if (!shape.locked().isEmpty()
                && arrivals.due() > 0
                && (unpacked == null || visit.purpose() == Visit.Purpose.COMPARE)) {
            notes.add("Files waiting to land: " + arrivals.due() + ".");
        }
        if (visit.purpose() == Visit.Purpose.COMPARE && rowsOutOfSight() > 0) {
            notes.add("Rows that were not compared, since their files have gone or changed: " + rowsOutOfSight() + ".");
        }
        if (source.onBadFile() == DropSource.OnBadFile.STOP
                && visit.setAside().stream().anyMatch(file -> !file.busy())) {
            notes.add("Later files are held back. onBadFile: skip would land them.");
        }
        return notes;
    }
}
