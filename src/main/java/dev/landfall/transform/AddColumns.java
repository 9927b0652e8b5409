package dev.landfall.transform;

import dev.landfall.data.Extract;
import dev.landfall.data.RouteCaller;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import java.util.Map;
import java.util.stream.Stream;

/** Adds columns that DuckDB expressions compute, by the name of each. An expression may use those before it. */
public record AddColumns(Map<String, String> columns) implements RouteStep {

    @Override
    public Extract apply(Extract extract, RouteCaller routes) {
        Schema source = extract.schema();
        RowStepExtract.requireNew(columns.keySet(), source, "add-columns");
        RowExpressions expressions = RowExpressions.check("add-columns", source, columns);
        return new RowStepExtract(extract, this, false, expressions.inputNames()) {
            @Override
            public Schema schema() {
                return source.plus(expressions.results());
            }

            @Override
            BatchTransform newTransform() {
                BatchQuery query = new BatchQuery(expressions, this::quoting);
                return BatchTransform.closing(
                        query::close,
                        batch -> batch.withColumns(
                                Stream.concat(Stream.of(batch.columns()), Stream.of(query.evaluate(batch)))
                                        .toArray(Vector[]::new)));
            }
        };
    }
}
