package dev.landfall.transform;

import dev.landfall.data.Batch;
import dev.landfall.data.Column;
import dev.landfall.data.Extract;
import dev.landfall.data.JavaValues;
import dev.landfall.data.RouteAddress;
import dev.landfall.data.RouteCaller;
import dev.landfall.data.Schema;
import dev.landfall.data.TypeOverride;
import dev.landfall.data.ValueDoesNotFitException;
import dev.landfall.data.ValueWriter;
import dev.landfall.data.Vector;
import dev.landfall.util.Failure;
import dev.landfall.util.Message;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Sends each row, as a map, through a route of the user's, and takes the map that comes back.
 *
 * @param columns those that the route adds
 */
public record EachRow(RouteAddress to, Map<String, TypeOverride> columns) implements RouteStep {

    private static final String SKIP = "LandfallSkip";

    @Override
    public Extract apply(Extract extract, RouteCaller routes) {
        Schema source = extract.schema();
        RowStepExtract.requireNew(columns.keySet(), source, "each-row");
        Schema result = source.plus(columns.entrySet().stream()
                .map(each -> new Column(each.getKey(), each.getValue().type()))
                .toList());
        return new RowStepExtract(extract, this, true, source.names()) {
            @Override
            public Schema schema() {
                return result;
            }

            /** The route may change it. */
            @Override
            public Optional<String> markColumn() {
                return Optional.empty();
            }

            @Override
            BatchTransform newTransform() {
                return new Calls(EachRow.this, result, routes, this::quoting);
            }
        };
    }

    private static final class Calls implements BatchTransform {

        private final RouteAddress route;
        private final Schema schema;
        private final List<String> names;
        private final RouteCaller routes;
        private final Function<String, Message> quoting;
        private final ValueWriter[] writers;
        private final Batch spare;

        Calls(EachRow step, Schema schema, RouteCaller routes, Function<String, Message> quoting) {
            this.route = step.to;
            this.schema = schema;
            this.names = schema.names();
            this.routes = routes;
            this.quoting = quoting;
            this.writers = schema.columns().stream()
                    .map(column -> new ValueWriter(
                            step.columns.getOrDefault(column.name(), TypeOverride.exactly(column.type())),
                            Integer.MAX_VALUE))
                    .toArray(ValueWriter[]::new);
            this.spare = new Batch(schema.newVectors());
        }

        @Override
        public Batch apply(Batch batch) {
            Vector[] vectors = Stream.of(writers).map(ValueWriter::vector).toArray(Vector[]::new);
            Stream.of(vectors).forEach(Vector::clear);
            BitSet kept = new BitSet();
            for (int row = 0; row < batch.rows(); row++) {
                Optional<Map<?, ?>> answer = batch.isDeleted(row) ? Optional.empty() : call(batch, row);
                kept.set(row, answer.isPresent());
                write(answer.isPresent() ? answer.get() : asMap(batch, row), batch, row);
            }
            return RowStepExtract.keeping(batch.withColumns(vectors), kept::get, schema, spare);
        }

        private Map<String, @Nullable Object> asMap(Batch batch, int row) {
            Map<String, @Nullable Object> values = new LinkedHashMap<>();
            for (int column = 0; column < names.size(); column++) {
                values.put(
                        names.get(column),
                        column < batch.columns().length
                                ? JavaValues.get(schema.type(column), batch.columns()[column], row)
                                : null);
            }
            return values;
        }

        /** Empty for a row that the route leaves out. */
        private Optional<Map<?, ?>> call(Batch batch, int row) {
            RouteCaller.Answer answer = routes.call(route, asMap(batch, row), Map.of(), quoting);
            if (answer.isSet(SKIP)) {
                return Optional.empty();
            }
            if (!(answer.body() instanceof Map<?, ?> values)) {
                throw refusal("must leave the row's map in the body, or set the header " + SKIP + " to true");
            }
            if (values.size() != names.size() || !values.keySet().containsAll(names)) {
                throw refusal(
                        "added or removed a member of the row. Declare a new column in the step's columns, and remove one with drop-columns");
            }
            return Optional.of(values);
        }

        private void write(Map<?, ?> values, Batch batch, int row) {
            for (int column = 0; column < writers.length; column++) {
                String name = names.get(column);
                try {
                    JavaValues.put(values.get(name), writers[column]);
                } catch (ValueDoesNotFitException e) {
                    throw refusal("gave '%s' a value that does not fit %s. Mend the route, or the step's columns"
                            .formatted(name, schema.type(column)));
                }
            }
            for (int key : schema.keyIndexes()) {
                if (!Objects.deepEquals(
                        JavaValues.get(schema.type(key), writers[key].vector(), row),
                        JavaValues.get(schema.type(key), batch.columns()[key], row))) {
                    throw refusal("changed the key '%s'. Add a column instead".formatted(names.get(key)));
                }
            }
        }

        private Failure refusal(String problem) {
            return new Failure("The route direct:%s of each-row %s.".formatted(route.name(), problem));
        }
    }
}
