package dev.landfall.source.file;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.BadRowHandler;
import dev.landfall.data.Batch;
import dev.landfall.data.BatchPipe;
import dev.landfall.data.Floor;
import dev.landfall.data.ReadScope;
import dev.landfall.data.Spool;
import dev.landfall.ledger.DuplicateResolver;
import dev.landfall.ledger.KeyOrderCheck;
import dev.landfall.source.file.format.BadFileException;
import dev.landfall.source.file.format.InferredTable;
import dev.landfall.source.file.format.RejectedKeys;
import dev.landfall.source.file.format.TypedRows;
import dev.landfall.storage.folder.ListedFile;
import dev.landfall.util.Formats;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads files into the spool, leaving out what has landed before. A file is read to its end before any of it is sent,
 * so that a fault in its last line keeps back its first. Thread-safe.
 */
final class FileSpooler {
    /**
     * A file that has been read and found valid.
     *
     * @param rank its place among the pass's files
     */
    record SpooledFile(
            ListedFile file,
            LandedFiles.Landed landed,
            int rank,
            List<Spool.Frame> frames,
            DuplicateResolver.FileRows fileRows,
            List<String> guesses,
            boolean showsDecimalComma,
            Optional<BadFileException> assumedDecimalPoint) {}

    private final InferredTable table;
    private final FilePass pass;
    private final Spool spool;
    private final DuplicateResolver duplicates;
    private final TypedRows.Wanted wanted;
    private final RejectedKeys rejectedKeys;
    private final BadRowHandler badRows;
    private final int frameRows;
    private final long lowestMark;
    private final long lastArrival;

    FileSpooler(
            FilePass pass,
            InferredTable table,
            ReadScope scope,
            Spool spool,
            DuplicateResolver duplicates,
            RejectedKeys rejectedKeys) {
        this.pass = pass;
        this.rejectedKeys = rejectedKeys;
        this.badRows = scope.badRows();
        this.table = table;
        this.spool = spool;
        this.duplicates = duplicates;
        this.wanted = table.wanted(scope);
        this.frameRows = scope.rowsPerSlice();
        this.lowestMark = Floor.lowestMarkCovered(scope.from());
        this.lastArrival = pass.landed().lastArrival();
    }

    /** Empty if a comparison finds that the file no longer starts with what landed. */
    Optional<SpooledFile> read(SchemaInference.InspectedFile inspected, int rank, boolean alone) {
        ListedFile file = inspected.file();
        LandedFiles.Landed before = pass.landed().find(file).orElse(null);
        boolean compares = pass.compares();
        long known = before == null ? 0 : before.rows();
        // Where rows can be told apart, the ledger knows which are new. Elsewhere only their place in the file does.
        long skip = compares || table.rowsCanRepeat() ? 0 : known;
        boolean startsAsBefore = known == 0;
        long[] wereRejected = before == null ? new long[0] : before.rejected();
        BadLines bad = new BadLines(pass, file, badRows);
        try (TypedRows rows = new TypedRows(inspected.document(), inspected.request(), wanted);
                SpoolWriter writer = new SpoolWriter(rank, alone);
                BatchPipe pipe = new BatchPipe(writer::add)) {
            long count = 0;
            while ((!compares || count < known) && rows.next()) {
                boolean wasRejected = Arrays.binarySearch(wereRejected, ++count) >= 0;
                // A row that was mended waits for the next run. Without a ledger, a repair could not even note it.
                boolean waits = wasRejected
                        && compares
                        && !(table.rowsCanRepeat() && pass.landed().hasUnchanged(file));
                BadFileException fault = waits
                        ? table.faultOf(rows)
                        : count > skip || wasRejected ? table.convert(rows, rank, lowestMark, rejectedKeys) : null;
                if (fault != null) {
                    bad.add(count, fault);
                }
                rows.noteRejection(fault != null, wasRejected);
                if (count == known) {
                    startsAsBefore =
                            rows.digestAsLanded() == requireNonNull(before).digest();
                }
                if (rows.batch.rows() == frameRows || rows.batch.isFull()) {
                    pass.context().cancellation().throwIfCancelled();
                    pipe.pass(rows.batch);
                }
            }
            if (rows.batch.rows() > 0) {
                pipe.pass(rows.batch);
            }
            pipe.finish();
            bad.requireNone();
            if (!startsAsBefore && compares) {
                return Optional.empty();
            } else if (!startsAsBefore && !table.rowsCanRepeat()) {
                throw new BadFileException(
                        "It has changed since it landed, and not just by growing, so its rows would land twice. Restore or remove it, or give new rows a new file name.");
            }
            writer.fileRows.finish();
            long[] rejected = bad.finish();
            boolean isAsBefore = before != null && startsAsBefore && count == known;
            boolean same = isAsBefore && Arrays.equals(rejected, wereRejected);
            // A file in which only rejected lines have changed does not overtake later ones.
            long arrival = isAsBefore ? requireNonNull(before).arrival() : lastArrival + rank + 1;
            long id = before == null ? arrival : before.id();
            LandedFiles.Landed landed = new LandedFiles.Landed(
                    id, arrival, file.tag(), count, rows.digest(), compares ? wereRejected : rejected);
            if (same && !compares) {
                return Optional.of(new SpooledFile(
                        file,
                        landed,
                        rank,
                        List.of(),
                        duplicates.newFileRows(rank),
                        List.of(),
                        false,
                        Optional.empty()));
            }
            return Optional.of(new SpooledFile(
                    file,
                    landed,
                    rank,
                    writer.frames,
                    writer.fileRows,
                    Stream.of(
                                    rows.guesses(),
                                    inspected.notes(),
                                    mended(compares ? wereRejected.length - rejected.length : 0, file))
                            .flatMap(List::stream)
                            .toList(),
                    rows.showsDecimalComma(),
                    rows.assumedDecimalPoint()));
        } catch (DuplicateResolver.AmbiguousKeyException tie) {
            throw new BadFileException(
                            "Two of its rows have this key and differ, so one would be lost. Add columns to keys, or name a watermarkColumn that tells which is newer.")
                    .holding(tie.key());
        }
    }

    private List<String> mended(int rows, ListedFile file) {
        return rows > 0 && !table.rowsCanRepeat() && pass.landed().hasUnchanged(file)
                ? List.of(Formats.count(rows, "rejected row") + " can now land, once the file is saved again")
                : List.of();
    }

    /** Puts one file's batches in the spool, and gives their rows to the duplicate resolver. Not thread-safe. */
    private final class SpoolWriter implements AutoCloseable {
        final List<Spool.Frame> frames = new ArrayList<>();
        final DuplicateResolver.FileRows fileRows;

        private final int rank;
        private final Spool.Handle handle = spool.open();

        /** While the keys of a pass's only file rise, each row wins, and the resolver has been given none. */
        private @Nullable KeyOrderCheck keyOrder;

        SpoolWriter(int rank, boolean alone) {
            this.rank = rank;
            this.fileRows = duplicates.newFileRows(rank);
            this.keyOrder = alone && table.schema().keyed() && table.parentKeys() == 0
                    ? new KeyOrderCheck(table.schema())
                    : null;
        }

        void add(Batch batch) {
            if (keyOrder != null && !keyOrder.goesOnThrough(batch)) {
                keyOrder = null;
                addEarlierRows();
            }
            if (keyOrder == null && table.rowsCanRepeat()) {
                fileRows.add(batch);
            }
            frames.add(handle.write(batch));
        }

        private void addEarlierRows() {
            Batch batch = new Batch(
                    Arrays.copyOf(table.schema().newVectors(), table.types().size()));
            for (Spool.Frame frame : frames) {
                batch.clear();
                handle.read(frame, List.of(batch.columns()));
                for (int row = 0; row < frame.rows(); row++) {
                    batch.endRow(table.score(batch.columns(), row, rank), false);
                }
                fileRows.add(batch);
            }
        }

        @Override
        public void close() {
            handle.close();
        }
    }
}
