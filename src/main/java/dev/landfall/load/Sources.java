package dev.landfall.load;

import dev.landfall.data.Extract;
import dev.landfall.data.RouteCaller;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.source.Connector;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.SourceContext;
import dev.landfall.transform.DeletedFlag;
import java.util.Map;

/** All that a table's source can read through: the connections by their names, and the user's own routes. */
public record Sources(Map<String, Connector> connectors, RouteCaller routes) {

    /** With the source's own names, and its flagged rows as deletes. */
    Extract open(TableSpec spec, ReadOptions options, SourceContext context) {
        Extract extract =
                spec.source().open(connectors.getOrDefault(spec.connection(), Connector.NONE), options, context);
        return spec.deletedFlag() == null || extract.schema().columns().isEmpty()
                ? extract
                : new DeletedFlag(spec.deletedFlag()).apply(extract);
    }
}
