package dev.landfall.source.odata;

import dev.landfall.data.Extract;
import dev.landfall.source.Connector;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.Source;
import dev.landfall.source.SourceContext;
import dev.landfall.util.Names;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The options of an {@code odata-entity} route for one entity set.
 *
 * @param companies Business Central companies by name or id, or {@code *}; empty for a service without them
 * @param path with {@code parent}, where the rows of each of its rows are
 */
public record EntitySource(
        String entity,
        List<String> select,
        @Nullable String filter,
        int pageSize,
        Paging paging,
        boolean changeTracking,
        List<String> companies,
        Optional<String> parent,
        String path)
        implements Source {
    public static final String KIND = "odata-entity";

    public enum Paging {
        AUTO,
        /** Only the service's links, whatever they look like. */
        LINKS,
        /** Only checked offsets. */
        SKIP;

        @Override
        public String toString() {
            return Names.fold(name());
        }
    }

    @Override
    public Extract open(Connector connector, ReadOptions options, SourceContext context) {
        EntityExtract extract = ((ODataConnector) connector).open(this, options);
        return parent.isEmpty() ? extract : extract.within(new ParentQueries(this, extract.queries(), context));
    }

    @Override
    public boolean hasOwnKey() {
        return true;
    }
}
