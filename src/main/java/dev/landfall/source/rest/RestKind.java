package dev.landfall.source.rest;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.source.ConnectionBlock;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.PathTemplate;
import dev.landfall.source.SourceKind;
import dev.landfall.source.SourceKind.SettingGroup;
import dev.landfall.source.SourceTable;
import dev.landfall.source.SourceTable.Changes;
import dev.landfall.source.http.HttpSettingsReader;
import dev.landfall.source.http.Links;
import dev.landfall.source.paged.PagedOptions;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Endpoints of a REST API. */
public final class RestKind implements SourceKind {

    @Override
    public String name() {
        return RestSource.KIND;
    }

    @Override
    public List<RouteOption> options() {
        return RouteOption.both(
                List.of(
                        RouteOption.text(
                                "path", "Below the connection's url. {column} stands for a value of the parent's row."),
                        RouteOption.pairs("params", "Query parameters."),
                        RouteOption.pairs(
                                "paging",
                                "How the next page is found. Its type is cursor, next-link, link-header, page or offset."),
                        RouteOption.text("parent", "The id of the table for each of whose rows this one is asked for."),
                        RouteOption.text(
                                "watermarkParam", "The query parameter that asks for rows from a watermark on.")),
                PagedOptions.OPTIONS);
    }

    @Override
    public SourceTable table(Options options, boolean hidesColumns) {
        options.require("path", "rest-endpoint needs a path, below the connection's url.");
        if (!options.has("watermarkColumn")) {
            options.unfit(
                    "watermarkParam", "watermarkParam needs a watermarkColumn. Add one, or remove watermarkParam.");
        }
        RestSource source = new RestSource(
                options.value("path", RestKind::path).orElse(""),
                options.byColumn("params", Function.identity()),
                PagingOptions.read(options),
                options.text("parent"),
                options.text("watermarkParam").orElse(null),
                options.has("recordsPath"),
                PagedOptions.read(options, hidesColumns));
        if (source.parent().isPresent() && source.parentColumns().isEmpty()) {
            options.problem(
                    "parent", "With parent, path or params must use one of its columns, as in orders/{id}/lines.");
        } else if (source.parent().isPresent() && options.has("watermarkColumn") && !options.has("keys")) {
            options.problem(
                    "parent",
                    "With parent and watermarkColumn, a new parent's children are read from their start, which needs keys. Add keys, or remove watermarkColumn.");
        } else if (source.parent().isEmpty()
                && !PathTemplate.columnsIn(Stream.of(source.path())).isEmpty()) {
            options.problem("path", "path has a column in braces, so the route needs a parent whose rows fill it.");
        }
        return new SourceTable(source, null, Changes.SNAPSHOT);
    }

    private static String path(String text) {
        Parsers.require(
                !text.matches("(?s)(\\w+:)?//.*|(.*/)?\\.\\.(/.*)?|.*#.*"),
                "write what follows the connection's url, such as orders");
        return text.replaceFirst("^/", "");
    }

    @Override
    public Optional<String> connectionType() {
        return Optional.of("rest");
    }

    @Override
    public List<SettingGroup> settings() {
        return List.of(HttpSettingsReader.SETTINGS, Links.SETTINGS);
    }

    @Override
    public ConnectionSettings connection(ConnectionBlock block) {
        block.required("url");
        return new RestConnection(Links.read(block));
    }

    @Override
    public boolean canRead(ConnectionSettings connection) {
        return connection instanceof RestConnection;
    }
}
