package dev.landfall.source.file.format;

import dev.landfall.data.Batch;
import dev.landfall.data.LongVector;
import dev.landfall.data.Spool;
import dev.landfall.data.Vector;
import dev.landfall.ledger.WinningRows;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Reads frames back from the spool, without the rows that another version has replaced. Not thread-safe. */
public final class SpoolReader implements AutoCloseable {

    private final InferredTable table;
    private final Spool.Handle spool;
    private final List<WinningRows> filters;
    private final Batch batch;
    private final Vector[] stored;
    private final int width;
    private final int elementIndex;

    public SpoolReader(InferredTable table, Spool spool, List<WinningRows> filters) {
        this.table = table;
        this.spool = spool.open();
        this.filters = filters;
        this.batch = new Batch(table.schema().newVectors());
        // Without a filter every row counts, and none needs copying.
        this.stored = filters.isEmpty() ? batch.columns() : table.schema().newVectors();
        this.width = table.types().size();
        this.elementIndex = table.parentKeys() == 0 ? -1 : table.schema().indexOf(Nesting.INDEX);
    }

    /** Valid until the next call. The caller fills any appended column. */
    public Batch read(Spool.Frame frame, int rank, LongUnaryOperator markOfScore) {
        batch.clear();
        spool.read(frame, List.of(stored).subList(0, width));
        for (int row = 0; row < frame.rows(); row++) {
            long score = table.score(stored, row, rank);
            if (wins(row, score, rank)) {
                for (int column = 0; !filters.isEmpty() && column < width; column++) {
                    batch.columns()[column].add(stored[column], row);
                }
                boolean hasNoElement =
                        elementIndex >= 0 && ((LongVector) stored[elementIndex]).get(row) == Nesting.NO_ELEMENT;
                batch.endRow(markOfScore.applyAsLong(score), hasNoElement);
            }
        }
        return batch;
    }

    private boolean wins(int row, long score, int rank) {
        for (WinningRows filter : filters) {
            if (!filter.wins(stored, row, score, rank)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void close() {
        try (spool) {
            filters.forEach(WinningRows::close);
        }
    }
}
