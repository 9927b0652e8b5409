package dev.landfall.transform;

import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.Feed;
import dev.landfall.data.ReadScope;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** A source as {@code writeMode: overwrite} sees it: its rows as they are now, with no key, watermark or deletes. */
public final class WholeSource extends ForwardingExtract {
    public WholeSource(Extract inner) {
        super(inner);
    }

    @Override
    public Schema schema() {
        return new Schema(inner.schema().columns(), List.of());
    }

    @Override
    public Optional<Feed> feed() {
        return Optional.empty();
    }

    /** A row that moved between two slices would be missed, as by a pass that finds deletes. */
    @Override
    ReadScope inward(ReadScope scope) {
        return new ReadScope(
                null,
                true,
                List.of(),
                null,
                scope.rowsPerSlice(),
                scope.maxValueBytes(),
                scope.skipped(),
                scope.concealed());
    }

    @Override
    UnaryOperator<Batch> newTransform() {
        Batch kept = new Batch(schema().newVectors());
        RowSelection live = new RowSelection();
        return batch -> {
            live.setFirst(0);
            IntStream.range(0, batch.rows())
                    .filter(row -> !batch.isDeleted(row))
                    .forEach(live::add);
            return live.size() == batch.rows() ? batch : kept.copyOf(batch, live);
        };
    }
}
