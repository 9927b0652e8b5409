package dev.landfall.source.odata;

import dev.landfall.table.Column;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Schema;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An entity with a route's options resolved against it.
 *
 * @param unknownProperty is told of a member that the model does not have, and throws
 */
record Shape(
        Entity entity,
        List<String> keys,
        Entity.@Nullable Leaf watermark,
        boolean hasCompanies,
        boolean tracksChanges,
        Consumer<String> unknownProperty) {
    static final String COMPANY = "_company";

    Schema schema() {
        Stream<Column> own = entity.leaves().stream()
                .map(leaf -> new Column(leaf.name(), leaf.target().type()));
        return new Schema(
                Stream.concat(
                                own,
                                Stream.of(new Column(COMPANY, ColumnType.STRING))
                                        .filter(company -> hasCompanies))
                        .toList(),
                keys);
    }
}
