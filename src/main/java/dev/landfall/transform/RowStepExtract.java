package dev.landfall.transform;

import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.ExtractTraits;
import dev.landfall.data.ReadScope;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.util.Failure;
import dev.landfall.util.Message;
import java.util.Collection;
import java.util.Set;
import java.util.function.IntPredicate;

/** The extract after a step that computes or chooses rows by their values. */
abstract class RowStepExtract extends ForwardingExtract {

    private final RouteStep step;
    private final boolean leavesRowsOut;
    private final Set<String> inputs;
    private volatile boolean hidesValues;

    /** {@code inputs} are the columns that the step reads, which must be fetched even if a later one drops them. */
    RowStepExtract(Extract inner, RouteStep step, boolean leavesRowsOut, Collection<String> inputs) {
        super(inner);
        this.step = step;
        this.leavesRowsOut = leavesRowsOut;
        this.inputs = Set.copyOf(inputs);
    }

    @Override
    public ExtractTraits traits() {
        return inner.traits().afterStep(step.toString(), leavesRowsOut);
    }

    @Override
    ReadScope inward(ReadScope scope) {
        hidesValues |= !scope.concealed().isEmpty();
        return scope.withColumns(without(scope.skipped(), inputs), scope.concealed());
    }

    /** For a reason that may show a row's values. */
    Message quoting(String reason) {
        return Message.reason(reason, !hidesValues);
    }

    /** A keyed table may have an earlier version of a row that is left out, so there it becomes a delete. */
    static Batch keeping(Batch batch, IntPredicate keeps, Schema schema, Batch spare) {
        if (!schema.keyed()) {
            RowSelection kept = new RowSelection();
            kept.choose(batch.rows(), keeps);
            return spare.copyOf(batch, kept);
        }
        for (int row = 0; row < batch.rows(); row++) {
            if (!keeps.test(row)) {
                batch.setDeleted(row);
            }
        }
        return batch;
    }

    /** A source that gains a column of the same name must not lose it in silence. */
    static void requireNew(Collection<String> added, Schema source, String step) {
        for (String name : added) {
            if (source.names().stream().anyMatch(name::equalsIgnoreCase)) {
                throw new Failure(
                        "%s cannot add '%s', which the table already has. Choose another name, or first move the old column aside with rename-columns."
                                .formatted(step, name));
            }
        }
    }
}
