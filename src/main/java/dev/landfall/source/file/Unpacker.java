package dev.landfall.source.file;

import static java.util.Objects.requireNonNull;

import dev.landfall.ledger.Contest;
import dev.landfall.source.file.format.BadFile;
import dev.landfall.source.file.format.TypedRows;
import dev.landfall.source.file.store.DropFile;
import dev.landfall.table.Batch;
import dev.landfall.table.Floor;
import dev.landfall.table.Handover;
import dev.landfall.table.Scope;
import dev.landfall.table.Visit;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Reads files into the spool, leaving out what has landed before. Thread-safe. */
final class Unpacker {
    /**
     * A file that has been read and found sound.
     *
     * @param rank its place among the pass's files
     */
    record Unpacked(
            DropFile file,
            Register.Landed landed,
            int rank,
            List<Spool.Frame> frames,
            Contest.Entrant entrant,
            Optional<String> guess) {}

    private final DropShape shape;
    private final Register register;
    private final Visit visit;
    private final Spool spool;
    private final Contest contest;
    private final TypedRows.Wanted wanted;
    private final int frameRows;
    private final long lowestMark;
    private final long lastArrival;

    Unpacker(
            DropShape shape,
            Register register,
            long lastArrival,
            Visit visit,
            Scope scope,
            Spool spool,
            Contest contest) {
        this.shape = shape;
        this.register = register;
        this.visit = visit;
        this.spool = spool;
        this.contest = contest;
        Set<String> skipped = new HashSet<>(scope.skipped());
        shape.schema().keys().forEach(skipped::remove);
        shape.tracking().ifPresent(tracking -> skipped.remove(tracking.column()));
        this.wanted = new TypedRows.Wanted(
                shape.schema(), shape.types(), shape.guessedNumbers(), skipped, scope.maxValueBytes());
        this.frameRows = scope.rowsPerSlice();
        this.lowestMark = Floor.lowestMarkCovered(scope.from());
        this.lastArrival = lastArrival;
    }

    /** Empty if a comparison finds that the file no longer starts with what landed. */
    Optional<Unpacked> read(Survey.Seen seen, int rank, boolean alone) {
        Register.Landed before = register.find(seen.file()).orElse(null);
        boolean compares = visit.purpose() == Visit.Purpose.COMPARE;
        long known = before == null ? 0 : before.rows();
        // Where rows can be told apart, the ledger knows which are new. Elsewhere only their place in the file does.
        long skip = compares || shape.rowsCompete() ? 0 : known;
        boolean startsAsBefore = known == 0;
        try (TypedRows rows = new TypedRows(seen.document(), wanted);
                Deposit deposit = new Deposit(shape, rank, alone, spool, contest);
                Handover handover = new Handover(deposit::add)) {
            long count = 0;
            while ((!compares || count < known) && rows.next()) {
                if (++count == known) {
                    startsAsBefore = rows.digest() == requireNonNull(before).digest();
                }
                if (count > skip) {
                    take(rows, rank);
                }
                if (rows.batch.rows() == frameRows || rows.batch.isFull()) {
                    visit.stopIfCancelled();
                    handover.pass(rows.batch);
                }
            }
            if (rows.batch.rows() > 0) {
                handover.pass(rows.batch);
            }
            handover.finish();
            if (!startsAsBefore && compares) {
                return Optional.empty();
            } else if (!startsAsBefore && !shape.rowsCompete()) {
                throw new BadFile(
                        0,
                        "It has changed since it landed, and not just by growing, so its rows would land twice. Restore or remove it, or give new rows a new file name.");
            }
            deposit.entrant.finish();
            boolean same = before != null && startsAsBefore && count == known;
            long arrival = same ? requireNonNull(before).arrival() : lastArrival + rank + 1;
            Register.Landed landed = new Register.Landed(
                    before == null ? arrival : before.id(), arrival, seen.file().tag(), count, rows.digest());
            return Optional.of(
                    same && !compares
                            ? new Unpacked(seen.file(), landed, rank, List.of(), contest.newEntrant(), Optional.empty())
                            : new Unpacked(seen.file(), landed, rank, deposit.frames, deposit.entrant, rows.guess()));
        } catch (Contest.Tie tie) {
            throw new BadFile(
                            0,
                            "Two of its rows have this key and differ, so one would be lost. Add columns to keys, or name a watermarkColumn that tells which is newer.")
                    .holding(tie.key());
        }
    }

    private void take(TypedRows rows, int rank) {
        Batch batch = rows.batch;
        int row = batch.rows();
        rows.convert();
        long score = shape.score(batch.columns(), row, rank);
        if (shape.watermark() >= 0 && score < lowestMark && !batch.columns()[shape.watermark()].isNull(row)) {
            Stream.of(batch.columns()).forEach(column -> column.truncate(row));
            return;
        }

        batch.endRow(score, false);
    }
}
