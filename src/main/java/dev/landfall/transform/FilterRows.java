package dev.landfall.transform;

import dev.landfall.data.Batch;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Extract;
import dev.landfall.data.LongVector;
import dev.landfall.data.RouteCaller;
import dev.landfall.data.Schema;
import dev.landfall.util.Failure;
import java.util.Map;

/** Keeps the rows for which a DuckDB condition is true. */
public record FilterRows(String where) implements RouteStep {

    @Override
    public Extract apply(Extract extract, RouteCaller routes) {
        Schema schema = extract.schema();
        RowExpressions condition = RowExpressions.check("filter-rows", schema, Map.of("landfall_condition", where));
        ColumnType type = condition.results().get(0).type();
        if (!type.equals(ColumnType.BOOLEAN)) {
            throw new Failure(
                    "The where of filter-rows gives a %s. Write a condition, such as amount > 0.".formatted(type));
        }
        return new RowStepExtract(extract, this, true, condition.inputNames()) {
            @Override
            BatchTransform newTransform() {
                BatchQuery query = new BatchQuery(condition, this::quoting);
                Batch spare = new Batch(schema.newVectors());
                return BatchTransform.closing(query::close, batch -> {
                    LongVector passes = (LongVector) query.evaluate(batch)[0];
                    return keeping(batch, row -> !passes.isNull(row) && passes.get(row) != 0, schema, spare);
                });
            }
        };
    }
}
