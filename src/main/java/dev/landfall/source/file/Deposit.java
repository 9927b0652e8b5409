package dev.landfall.source.file;

import dev.landfall.ledger.Ascent;
import dev.landfall.ledger.Contest;
import dev.landfall.table.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Puts one file's batches in the spool, and enters their rows in the contest. Not thread-safe. */
final class Deposit implements AutoCloseable {
    final List<Spool.Frame> frames = new ArrayList<>();
    final Contest.Entrant entrant;

    private final DropShape shape;
    private final int rank;
    private final Spool.Handle spool;

    /** While the keys of a pass's only file rise, each row wins, and none has been entered. */
    private @Nullable Ascent ascent;

    Deposit(DropShape shape, int rank, boolean alone, Spool spool, Contest contest) {
        this.shape = shape;
        this.rank = rank;
        this.entrant = contest.newEntrant();
        this.ascent = alone && shape.schema().keyed() ? new Ascent(shape.schema()) : null;
        this.spool = spool.open();
    }

    void add(Batch batch) {
        if (ascent != null && !ascent.goesOnThrough(batch)) {
            ascent = null;
            enterEarlierRows();
        }
        if (ascent == null && shape.rowsCompete()) {
            entrant.add(batch);
        }
        frames.add(spool.write(batch));
    }

    private void enterEarlierRows() {
        Batch batch = new Batch(
                Arrays.copyOf(shape.schema().newVectors(), shape.types().size()));
        for (Spool.Frame frame : frames) {
            batch.clear();
            spool.read(frame, List.of(batch.columns()));
            for (int row = 0; row < frame.rows(); row++) {
                batch.endRow(shape.score(batch.columns(), row, rank), false);
            }
            entrant.add(batch);
        }
    }

    @Override
    public void close() {
        spool.close();
    }
}
