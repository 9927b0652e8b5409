package dev.landfall.transform;

import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.ExtractTraits;
import dev.landfall.data.Feed;
import dev.landfall.data.ReadScope;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.ledger.DuplicateCheck;
import dev.landfall.util.TempFolder;
import java.util.List;
import java.util.Optional;

/** A source as {@code writeMode: overwrite} sees it: its rows as they are now, with no key, watermark or deletes. */
public final class WholeSource extends ForwardingExtract {
    private final TempFolder temp;

    public WholeSource(Extract inner, TempFolder temp) {
        super(inner);
        this.temp = temp;
    }

    @Override
    public Schema schema() {
        return new Schema(inner.schema().columns(), List.of());
    }

    @Override
    public Optional<Feed> feed() {
        return Optional.empty();
    }

    @Override
    public ExtractTraits traits() {
        return inner.traits().asWholeTable();
    }

    /** A row that moved between two slices would be missed, as by a pass that finds deletes. */
    @Override
    ReadScope inward(ReadScope scope) {
        // Only a key that the source enforces is sure to stay where it is.
        int rowsPerSlice =
                inner.schema().keyed() && !inner.origin().keysEnforced() ? Integer.MAX_VALUE : scope.rowsPerSlice();
        return new ReadScope(
                null,
                null,
                null,
                true,
                List.of(),
                null,
                rowsPerSlice,
                scope.maxValueBytes(),
                scope.skipped(),
                scope.concealed(),
                scope.badRows());
    }

    /** Several slices are ranges of an enforced key. A single read, or a chain of pages, can show a row twice. */
    @Override
    public Slices slice(ReadScope scope) {
        Slices source = super.slice(scope);
        if (!inner.schema().keyed() || (source.all().size() > 1 && !inner.mayRepeatRows())) {
            return source;
        }
        Slice checked = Slice.whole(consumer -> {
            DuplicateCheck keys =
                    new DuplicateCheck(inner.schema(), inner.origin().keysEnforced(), temp);
            source.readAll(batch -> {
                keys.add(batch);
                consumer.accept(batch);
            });
            keys.finish();
        });
        return new Slices(List.of(checked), false, source.estimatedRows());
    }

    @Override
    BatchTransform newTransform() {
        Batch kept = new Batch(schema().newVectors());
        RowSelection live = new RowSelection();
        return batch -> {
            live.choose(batch.rows(), row -> !batch.isDeleted(row));
            return live.size() == batch.rows() ? batch : kept.copyOf(batch, live);
        };
    }
}
