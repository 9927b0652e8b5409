package dev.landfall.target.delta;

import dev.landfall.data.Batch;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.LongVector;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import dev.landfall.target.delta.log.TableSchema;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The columns that a table has for {@code writeMode: history}. */
final class HistoryColumns {
    static final Column VALID_FROM = new Column("_valid_from", ColumnType.TIMESTAMP);
    static final Column VALID_TO = new Column("_valid_to", ColumnType.TIMESTAMP);
    static final Column IS_CURRENT = new Column("_is_current", ColumnType.BOOLEAN);
    private static final List<Column> ALL = List.of(VALID_FROM, VALID_TO, IS_CURRENT);

    private HistoryColumns() {}

    /** Refuses a table that has one of their names. */
    static Schema addedTo(Schema landed) {
        for (String name : landed.names()) {
            if (ALL.stream().anyMatch(column -> column.name().equals(Names.fold(TableSchema.nameOf(name))))) {
                throw new Failure(
                        "writeMode: history adds the column '%s', which the source has too. Rename or drop the source's."
                                .formatted(name));
            }
        }
        return landed.plus(ALL);
    }

    static boolean isSet(Vector flags, int row) {
        return !flags.isNull(row) && ((LongVector) flags).get(row) != 0;
    }

    /** Hands over only the current rows. {@code reader} reads all rows in the schema that it is given. */
    static void readCurrent(Schema schema, BiConsumer<Schema, Consumer<Batch>> reader, Consumer<Batch> consumer) {
        int width = schema.columns().size();
        Batch kept = new Batch(schema.newVectors());
        RowSelection current = new RowSelection();
        reader.accept(
                schema.plus(List.of(IS_CURRENT)),
                batch -> consumer.accept(kept.copyOf(
                        batch, current.choose(batch.rows(), row -> isSet(batch.columns()[width], row)))));
    }
}
