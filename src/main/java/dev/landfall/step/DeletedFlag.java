package dev.landfall.step;

import static java.util.Objects.requireNonNull;

import dev.landfall.table.Batch;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Extract;
import dev.landfall.table.Failure;
import dev.landfall.table.LongVector;
import dev.landfall.table.Names;
import dev.landfall.table.Origin;
import dev.landfall.table.Schema;
import dev.landfall.table.Scope;
import dev.landfall.table.Values;
import dev.landfall.table.Vector;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Turns rows that the source has flagged into deletes. It runs before the user's steps, on the source's names. */
public record DeletedFlag(String column) implements Step {
    @Override
    public Extract apply(Extract extract) {
        Schema source = extract.schema();
        String name = Names.column(column, source.names(), "deletedFlag");
        int index = source.indexOf(name);
        ColumnType type = source.type(index);
        switch (type.kind()) {
            case BOOLEAN, INT, LONG, DECIMAL, STRING -> {}
            default ->
                throw new Failure(
                        "deletedFlag column '%s' is a %s. Name a boolean, number or text, or compute one in a query."
                                .formatted(name, type));
        }
        return new Decorated(extract) {
            /** The flag chooses rows as a filter does. */
            @Override
            public Origin origin() {
                return inner.origin().alsoSelectedBy(name);
            }

            @Override
            Scope inward(Scope scope) {
                return scope.withColumns(without(scope.skipped(), Set.of(name)), scope.concealed());
            }

            @Override
            UnaryOperator<Batch> newTransform() {
                return batch -> {
                    for (int row = 0; row < batch.rows(); row++) {
                        if (isSet(type, batch.columns()[index], row)) {
                            batch.setDeleted(row);
                        }
                    }
                    return batch;
                };
            }
        };
    }

    private boolean isSet(ColumnType type, Vector flags, int row) {
        if (flags.isNull(row)) {
            return false;
        }
        if (flags instanceof LongVector numbers) {
            return numbers.get(row) != 0;
        }
        if (type.kind() == ColumnType.Kind.DECIMAL) {
            return Values.decimal(type, flags, row).signum() != 0;
        }
        String text = requireNonNull(Values.string(flags, row));
        return !text.isBlank()
                && Values.truth(text)
                        .orElseThrow(() -> new Failure(
                                "deletedFlag column '%s' holds '%s', which is neither true nor false. Compute the flag in a query."
                                        .formatted(column, Values.display(type, flags, row))));
    }
}
