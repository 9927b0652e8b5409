package dev.landfall.transform;

import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.ReadScope;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Watermark;
import java.math.RoundingMode;

/** The rows whose watermark is at most a value, and those that have none. */
public final class RowsUpTo extends ForwardingExtract {

    private final Watermark last;

    public RowsUpTo(Extract inner, Watermark last) {
        super(inner);
        this.last = last;
    }

    @Override
    ReadScope inward(ReadScope scope) {
        return scope.upTo(last);
    }

    @Override
    boolean showsNewest() {
        return false;
    }

    @Override
    BatchTransform newTransform() {
        long highest = last.mark(RoundingMode.FLOOR);
        Batch kept = new Batch(schema().newVectors());
        RowSelection chosen = new RowSelection();
        return batch -> {
            chosen.choose(
                    batch.rows(),
                    row -> batch.mark(row) <= highest || batch.mark(row) == Batch.UNDATED || batch.isRejected(row));
            return chosen.size() == batch.rows() ? batch : kept.copyOf(batch, chosen);
        };
    }
}
