package dev.landfall.transform;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.ColumnType;
import dev.landfall.data.Extract;
import dev.landfall.data.LongVector;
import dev.landfall.data.Origin;
import dev.landfall.data.ReadScope;
import dev.landfall.data.Schema;
import dev.landfall.data.Values;
import dev.landfall.data.Vector;
import dev.landfall.util.Failure;
import dev.landfall.util.Message;
import dev.landfall.util.Names;
import java.util.Optional;
import java.util.Set;

/** Turns rows that the source has flagged into deletes. It runs before the user's steps, on the source's names. */
public record DeletedFlag(String column) implements ColumnStep {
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
        return new ForwardingExtract(extract) {
            /** The flag chooses rows as a filter does. */
            @Override
            public Origin origin() {
                return inner.origin().alsoSelectedBy(name);
            }

            @Override
            ReadScope inward(ReadScope scope) {
                return scope.withColumns(without(scope.skipped(), Set.of(name)), scope.concealed());
            }

            @Override
            BatchTransform newTransform() {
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
        Optional<Boolean> truth = text.isBlank() ? Optional.of(false) : Values.truth(text);
        String problem =
                "deletedFlag column '%s' holds '%s', which is neither true nor false. Compute the flag in a query.";
        return truth.orElseThrow(() ->
                new Failure(Message.format(problem, column, Message.value(Values.display(type, flags, row))), null));
    }
}
