package dev.landfall.source.camel;

import dev.landfall.data.Extract;
import dev.landfall.data.RouteAddress;
import dev.landfall.source.Connector;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.Source;
import dev.landfall.source.SourceContext;
import dev.landfall.source.paged.PageFiles;
import dev.landfall.source.paged.PageSource;
import dev.landfall.source.paged.PagedExtract;
import dev.landfall.source.paged.PagedOptions;
import java.util.List;

/** The options of a {@code camel-source} route. */
record CamelSource(RouteAddress fetch, PagedOptions paged) implements Source {

    static final String KIND = "camel-source";

    @Override
    public Extract open(Connector connector, ReadOptions options, SourceContext context) {
        PageSource pages = new PageSource() {
            @Override
            public About about() {
                return new About("Camel", "camel", fetch.name(), List.of(fetch.toString()), null, true, true);
            }

            @Override
            public Chain open(Wanted wanted, PageFiles files) {
                return new RouteChain(fetch, context.routes(), wanted.from(), wanted.resume(), files);
            }
        };
        return new PagedExtract(pages, paged, options, context);
    }
}
