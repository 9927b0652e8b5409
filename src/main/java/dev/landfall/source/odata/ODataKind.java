package dev.landfall.source.odata;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.source.ConnectionBlock;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.PathTemplate;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.SourceKind;
import dev.landfall.source.SourceTable;
import dev.landfall.source.SourceTable.Changes;
import dev.landfall.source.http.HttpSettingsReader;
import dev.landfall.source.http.Links;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Entity sets of an OData service. */
public final class ODataKind implements SourceKind {
    @Override
    public String name() {
        return EntitySource.KIND;
    }

    @Override
    public List<RouteOption> options() {
        return List.of(
                RouteOption.text("entity", "An entity set."),
                RouteOption.entries("entities", "Several entity sets, in place of entity."),
                RouteOption.texts("select", "The properties to land. Default: all."),
                RouteOption.sql("filter", "An OData condition."),
                RouteOption.number("pageSize", "How many rows a request asks for. Default: 5000."),
                RouteOption.choice("paging", EntitySource.Paging.class, "How the next page is found."),
                RouteOption.flag("changeTracking", "true follows the service's delta links."),
                RouteOption.texts("companies", "Business Central companies by name or id, or *."),
                RouteOption.text("parent", "The id of the table for each of whose rows this one is asked for."),
                RouteOption.text("path", "With parent, such as salesOrders({id})/salesOrderLines."));
    }

    @Override
    public SourceTable table(Options options, boolean hidesColumns) {
        Optional<String> entity = options.text("entity");
        boolean changeTracking = options.flag("changeTracking", false);
        if (changeTracking) {
            options.ignoreDefaults("watermarkColumn", "companies", "keys");
        }
        if (changeTracking
                && (Stream.of("watermarkColumn", "appendOnly", "companies", "keys")
                                .anyMatch(options::has)
                        || !ReadOptions.writeMode(options).needsKey())) {
            options.problem(
                    "changeTracking",
                    "changeTracking does not go with watermarkColumn, appendOnly, companies or keys, nor with writeMode append or overwrite.");
        }
        String path = options.text("path").orElse("").replaceFirst("^/", "");
        if (options.has("parent") == PathTemplate.columnsIn(Stream.of(path)).isEmpty()
                || (options.has("path") && !options.has("parent"))) {
            options.problem(
                    "parent",
                    "parent and path go together, and path must use a column of the parent, as in salesOrders({id})/salesOrderLines.");
        }
        if (path.contains("?")) {
            options.problem("path", "path cannot have a query. Use filter and select.");
        }
        if (options.has("parent")) {
            Stream.of("watermarkColumn", "changeTracking")
                    .forEach(name -> options.unfit(name, "A table with a parent is read whole. Remove " + name + "."));
        }
        EntitySource source = new EntitySource(
                entity.orElse(""),
                options.texts("select"),
                options.text("filter").orElse(null),
                options.value("pageSize", Parsers.between(2, 1_000_000)).orElse(5000),
                options.value("paging", Parsers.oneOf(EntitySource.Paging.class))
                        .orElse(EntitySource.Paging.AUTO),
                changeTracking,
                options.texts("companies"),
                options.text("parent"),
                path);
        return new SourceTable(source, entity.orElse(null), changeTracking ? Changes.CHANGE_LOG : Changes.SNAPSHOT);
    }

    @Override
    public List<String> proposeOptions(DiscoveredTable table) {
        List<String> lines = new ArrayList<>(table.keyAndWatermarkOptions());
        if (table.perCompany()) {
            lines.add(0, "companies: \"*\"  # Or a list of names.");
        }
        return lines;
    }

    @Override
    public UrlMatch match(ConnectionBlock block) {
        return block.url().matches("(?s)https?://.*") ? UrlMatch.SCHEME : UrlMatch.NONE;
    }

    @Override
    public List<SettingGroup> settings() {
        return List.of(
                HttpSettingsReader.SETTINGS,
                Links.SETTINGS,
                new SettingGroup("OData connections", List.of("metadata-cache", "metadata-max-age")));
    }

    @Override
    public ConnectionSettings connection(ConnectionBlock block) {
        return new ODataSettings(
                Links.read(block),
                block.dir().resolve(block.text("metadata-cache").orElse("~/.cache/landfall")),
                block.value("metadata-max-age", Parsers::duration).orElse(Duration.ofDays(1)));
    }

    @Override
    public boolean canRead(ConnectionSettings connection) {
        return connection instanceof ODataSettings;
    }
}
