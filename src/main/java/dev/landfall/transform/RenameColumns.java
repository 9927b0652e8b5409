package dev.landfall.transform;

import static java.util.stream.Collectors.toSet;

import dev.landfall.data.Extract;
import dev.landfall.data.ReadScope;
import dev.landfall.data.Schema;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Gives columns new names, all at once, so two names can be swapped. Keys follow their columns. */
public record RenameColumns(Map<String, String> newNames, boolean ifPresent) implements ColumnStep {
    @Override
    public Extract apply(Extract extract) {
        Schema source = extract.schema();
        Map<String, String> renamed = new HashMap<>();
        newNames.forEach((typed, newName) -> ForwardingExtract.resolve(
                        List.of(typed), source.names(), ifPresent, "rename-columns")
                .forEach(old -> renamed.put(old, newName)));
        UnaryOperator<String> outward = name -> renamed.getOrDefault(name, name);
        return new ForwardingExtract(extract) {
            @Override
            public Schema schema() {
                return new Schema(
                        source.columns().stream()
                                .map(column -> column.named(outward.apply(column.name())))
                                .toList(),
                        source.keys().stream().map(outward).toList());
            }

            @Override
            public Optional<String> markColumn() {
                return inner.markColumn().map(outward);
            }

            @Override
            ReadScope inward(ReadScope scope) {
                return scope.withColumns(oldNames(scope.skipped()), oldNames(scope.concealed()));
            }

            private Set<String> oldNames(Set<String> names) {
                return source.names().stream()
                        .filter(old -> names.contains(outward.apply(old)))
                        .collect(toSet());
            }

            @Override
            BatchTransform newTransform() {
                return BatchTransform.NONE;
            }
        };
    }
}
