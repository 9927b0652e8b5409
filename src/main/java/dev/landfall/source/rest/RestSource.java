package dev.landfall.source.rest;

import dev.landfall.data.Extract;
import dev.landfall.source.Connector;
import dev.landfall.source.PathTemplate;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.Source;
import dev.landfall.source.SourceContext;
import dev.landfall.source.paged.PagedExtract;
import dev.landfall.source.paged.PagedOptions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options of a {@code rest-endpoint} route.
 *
 * @param placesRecords whether the route says where the records are, even if that is the whole answer
 */
record RestSource(
        String path,
        Map<String, String> params,
        PagingOptions paging,
        Optional<String> parent,
        @Nullable String watermarkParam,
        boolean placesRecords,
        PagedOptions paged)
        implements Source {

    static final String KIND = "rest-endpoint";

    List<String> parentColumns() {
        return parent.isEmpty()
                ? List.of()
                : PathTemplate.columnsIn(Stream.concat(Stream.of(path), params.values().stream()));
    }

    @Override
    public Extract open(Connector connector, ReadOptions options, SourceContext context) {
        return new PagedExtract(
                new Endpoint(this, (RestClient) connector, context, options.watermarkColumn() != null),
                paged,
                options,
                context);
    }
}
