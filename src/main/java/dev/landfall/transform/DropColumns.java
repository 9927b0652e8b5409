package dev.landfall.transform;

import dev.landfall.data.Extract;
import dev.landfall.data.ReadScope;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import dev.landfall.util.Failure;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Keeps columns out of the landing zone. A source does not even fetch them. */
public record DropColumns(List<String> columns, boolean ifPresent) implements ColumnStep {
    @Override
    public Extract apply(Extract extract) {
        Schema source = extract.schema();
        List<String> known = Stream.concat(
                        source.names().stream(), extract.unreadable().stream().map(Extract.Unreadable::name))
                .toList();
        Set<String> dropped = ForwardingExtract.resolve(columns, known, ifPresent, "drop-columns");
        for (String key : source.keys()) {
            if (dropped.contains(key)) {
                throw new Failure("drop-columns cannot drop key column '" + key + "'. Hash it, or choose other keys.");
            }
        }
        int[] kept = IntStream.range(0, source.columns().size())
                .filter(index -> !dropped.contains(source.columns().get(index).name()))
                .toArray();
        return new ForwardingExtract(extract) {
            @Override
            public Schema schema() {
                return new Schema(
                        Arrays.stream(kept).mapToObj(source.columns()::get).toList(), source.keys());
            }

            @Override
            public List<Unreadable> unreadable() {
                return inner.unreadable().stream()
                        .filter(column -> !dropped.contains(column.name()))
                        .toList();
            }

            @Override
            ReadScope inward(ReadScope scope) {
                return scope.withColumns(union(scope.skipped(), dropped), union(scope.concealed(), dropped));
            }

            @Override
            BatchTransform newTransform() {
                return batch -> batch.withColumns(Arrays.stream(kept)
                        .mapToObj(index -> batch.columns()[index])
                        .toArray(Vector[]::new));
            }
        };
    }
}
