package dev.landfall.source.paged;

import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.Floor;
import dev.landfall.data.Origin;
import dev.landfall.data.Probe;
import dev.landfall.data.ReadScope;
import dev.landfall.data.Spool;
import dev.landfall.data.Watermark;
import dev.landfall.ledger.DuplicateResolver;
import dev.landfall.ledger.EarlierRows;
import dev.landfall.ledger.WinningRows;
import dev.landfall.source.file.format.BadFileException;
import dev.landfall.source.file.format.InferredTable;
import dev.landfall.source.file.format.RejectedKeys;
import dev.landfall.source.file.format.SpoolReader;
import dev.landfall.source.file.format.TypeInference;
import dev.landfall.source.file.format.TypedRows;
import dev.landfall.util.Failure;
import dev.landfall.util.Message;
import dev.landfall.util.RestartException;
import dev.landfall.util.TempFolder;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some pages of a chain. It is its own sequel, and is committed before the next ones are read. */
final class PagedSlice implements Extract.Slice {

    private final PageBuffer pages;
    private final InferredTable table;
    private final Origin.@Nullable Tracking tracking;
    private final PagedColumns columns;
    private final PageFiles files;
    private final ReadScope scope;
    private final EarlierRows earlier;
    private List<String> rest;
    private RejectedKeys rejected;
    private long newestMark = Long.MIN_VALUE;

    PagedSlice(
            PageBuffer pages,
            InferredTable table,
            Origin.@Nullable Tracking tracking,
            PagedColumns columns,
            PageFiles files,
            ReadScope scope) {
        this.pages = pages;
        this.table = table;
        this.tracking = tracking;
        this.columns = columns;
        this.files = files;
        this.scope = scope;
        this.rest = scope.resume();
        this.earlier = new EarlierRows(table.schema(), table.types().size(), table.parentKeys(), files.temp());
        this.rejected = new RejectedKeys(table.schema());
    }

    /** A row that is changed during the read can come twice, so the rows wait on the disk until the later version is known. */
    @Override
    public void read(Consumer<Batch> consumer) {
        // At an empty batch the consumer can stop the pass, and keeps its claim alive.
        Batch empty = new Batch(table.schema().newVectors());
        Runnable whileWaiting = () -> consumer.accept(empty);
        List<Page> taken = pages.take(scope.rowsPerSlice(), whileWaiting);
        if (!columns.having(taken).locked().equals(table.locked())) {
            throw new RestartException(
                    "A page has a new column or a wider type, so the pass starts again from its last commit.", false);
        }
        DuplicateResolver duplicates = table.newDuplicateResolver(files.temp());
        try (TempFolder temp = new TempFolder()) {
            Spool spool = new Spool(temp);
            DuplicateResolver.FileRows rows = duplicates.newFileRows(0);
            List<Spool.Frame> frames = spool(taken, spool, rows, whileWaiting);
            duplicates.decide(List.of(rows));
            List<WinningRows> filters = Stream.concat(duplicates.newRowFilter().stream(), earlier.newFilter().stream())
                    .toList();
            try (SpoolReader reader = new SpoolReader(table, spool, filters)) {
                frames.forEach(frame -> consumer.accept(reader.read(
                        frame,
                        0,
                        score -> tracking == null || score == InferredTable.UNDATED_SCORE ? Batch.UNDATED : score)));
            }
            rejected.handTo(consumer);
            rejected = new RejectedKeys(table.schema());
            if (!pages.hasEnded()) {
                earlier.add(rows);
            }
        } catch (DuplicateResolver.AmbiguousKeyException e) {
            throw Failure.transientFailure(
                    Message.format(
                            "Two rows have the key %s and differ. Unless one was changed during the read, add columns to keys, or name a watermarkColumn that tells which is newer.",
                            files.showsValues() ? Message.value(e.key()) : Message.HIDDEN),
                    null);
        }
        rest = taken.isEmpty() ? rest : taken.get(taken.size() - 1).rest();
    }

    private List<Spool.Frame> spool(
            List<Page> taken, Spool spool, DuplicateResolver.FileRows rows, Runnable whileWaiting) {
        List<Spool.Frame> frames = new ArrayList<>();
        try (Spool.Handle handle = spool.open()) {
            for (Page page : taken) {
                whileWaiting.run();
                convert(page, batch -> {
                    noteNewest(batch);
                    if (table.schema().keyed()) {
                        rows.add(batch);
                    }
                    frames.add(handle.write(batch));
                });
                TempFolder.discard(page.file());
            }
        }
        rows.finish();

        return frames;
    }

    private void convert(Page page, Consumer<Batch> consumer) {
        long lowestMark = Floor.lowestMarkCovered(page.isUnread() ? scope.start() : scope.from());
        try (TypedRows rows = new TypedRows(page.document(), TypeInference.Request.NONE, table.wanted(scope))) {
            while (rows.next()) {
                BadFileException fault = table.convert(rows, 0, lowestMark, rejected);
                if (fault != null) {
                    scope.badRows()
                            .accept(fault.asBadRow(page.document().name(), files.showsValues())
                                    .outsideAFile());
                }
                if (rows.batch.isFull()) {
                    consumer.accept(rows.batch);
                    rows.batch.clear();
                }
            }
            consumer.accept(rows.batch);
        } catch (BadFileException e) {
            throw files.explain(page.document().name(), e);
        }
    }

    private void noteNewest(Batch batch) {
        if (tracking != null) {
            long now = tracking.kind().temporal()
                    ? Probe.clockOnly(Instant.now()).now(tracking.kind()).mark(RoundingMode.FLOOR)
                    : Batch.UNDATED - 1;
            newestMark = IntStream.range(0, batch.rows())
                    .mapToLong(batch::mark)
                    .filter(mark -> mark <= now)
                    .reduce(newestMark, Math::max);
        }
    }

    @Override
    public List<String> rest() {
        return rest;
    }

    @Override
    public Optional<Extract.Slice> sequel() {
        return pages.hasEnded() ? Optional.empty() : Optional.of(this);
    }

    @Override
    public Optional<Watermark> newestRead() {
        return Optional.ofNullable(tracking)
                .filter(any -> newestMark > Long.MIN_VALUE)
                .map(known -> Watermark.ofMark(known.kind(), newestMark));
    }
}
