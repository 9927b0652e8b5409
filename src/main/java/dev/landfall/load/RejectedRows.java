package dev.landfall.load;

import dev.landfall.data.BadRow;
import dev.landfall.data.BadRowHandler;
import dev.landfall.data.Batch;
import dev.landfall.data.Schema;
import dev.landfall.data.Values;
import dev.landfall.data.Vector;
import dev.landfall.ledger.TargetIndex;
import dev.landfall.util.Message;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What a pass does about the keys of rows that cannot land. */
final class RejectedRows {

    private RejectedRows() {}

    /** Rejects each row that has a NULL in its key. */
    static void findWithoutKey(Batch batch, Schema schema, BadRowHandler handler) {
        for (String name : schema.keys()) {
            int key = schema.indexOf(name);
            Vector values = batch.columns()[key];
            int rows = values.hasNulls(0, batch.rows()) ? batch.rows() : 0;
            for (int row = 0; row < rows; row++) {
                if (values.isNull(row) && !batch.isRejected(row)) {
                    handler.accept(withoutKey(schema, batch, row, key));
                    batch.setRejected(row);
                }
            }
        }
    }

    private static BadRow withoutKey(Schema schema, Batch batch, int row, int blank) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        IntStream.range(0, schema.columns().size())
                .filter(column -> schema.columns().get(column).hashedWith() == null)
                .forEach(column -> values.put(
                        schema.columns().get(column).name(),
                        Values.text(schema.type(column), batch.columns()[column], row)));
        Message key = Message.value(schema.describeKey(batch.columns(), row));
        String remedy = "Choose other keys, leave such rows out with where, or set writeMode: overwrite.";
        return new BadRow(
                Message.format("A row has a NULL in its key (%s). %s", key, remedy),
                "",
                Message.format("key %s", key),
                schema.columns().get(blank).name(),
                "The key has no value. " + remedy,
                BadRow.asRecord(values),
                BadRow.identityOf(values));
    }

    /** The version that has landed is then neither deleted, nor a difference for a comparison. */
    static void spareKeys(Batch batch, PlannedPass pass, TargetIndex.@Nullable Reader landed) {
        Schema schema = pass.plan().mapping().landed();
        if (!schema.keyed() || pass.badRows().count() == 0) {
            return;
        }
        int[] keys = schema.keyIndexes();
        IntStream.range(0, batch.rows())
                .filter(row ->
                        batch.isRejected(row) && IntStream.of(keys).noneMatch(key -> batch.columns()[key].isNull(row)))
                .forEach(row -> {
                    pass.ledger().spare(batch, row);
                    if (landed != null) {
                        landed.match(batch, row);
                    }
                });
    }
}
