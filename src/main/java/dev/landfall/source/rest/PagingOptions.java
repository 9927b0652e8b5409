package dev.landfall.source.rest;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.Yaml;
import dev.landfall.source.file.format.DialectOptions;
import dev.landfall.source.http.Links;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/**
 * A route's {@code paging}.
 *
 * @param totalPath with {@code totalHeader}, where an answer says how many records there are in all
 * @param morePath where an answer says whether there is another page
 * @param recheck whether each page is asked for again after the next one; null to decide by the paging
 */
record PagingOptions(
        Paging paging,
        @Nullable String sizeParam,
        @Nullable Integer size,
        @Nullable String totalPath,
        @Nullable String totalHeader,
        @Nullable String morePath,
        @Nullable Boolean recheck) {

    static final List<String> NAMES = List.of(
            "type", "path", "param", "start", "sizeParam", "size", "totalPath", "totalHeader", "morePath", "recheck");

    private static final List<String> TYPES = List.of("cursor", "next-link", "link-header", "page", "offset", "none");

    static PagingOptions read(Options route) {
        Node node = route.node("paging").orElse(null);
        if (node == null) {
            return new PagingOptions(new Paging.None(false), null, null, null, null, null, null);
        }
        Options options = Options.of(
                node instanceof ScalarNode type ? Yaml.mapping("type", type.getValue()) : node,
                "paging",
                NAMES,
                route.place("paging"),
                route.problems());
        options.require("type", "paging needs a type: cursor, next-link, link-header, page or offset.");
        if (options.has("size") != options.has("sizeParam")) {
            options.problem(
                    options.has("size") ? "size" : "sizeParam",
                    "size and sizeParam go together: how many records, and the parameter that asks for them.");
        }
        return new PagingOptions(
                paging(
                        options.value("type", Parsers.oneOf(TYPES, Function.identity()))
                                .orElse("none"),
                        options),
                options.text("sizeParam").orElse(null),
                options.value("size", Parsers.between(1, 1_000_000)).orElse(null),
                path(options, "totalPath").orElse(null),
                options.text("totalHeader").orElse(null),
                path(options, "morePath").orElse(null),
                options.value("recheck", Parsers::flag).orElse(null));
    }

    private static Paging paging(String type, Options options) {
        List<String> needed = switch (type) {
            case "cursor" -> List.of("path", "param");
            case "next-link" -> List.of("path");
            default -> List.of();
        };
        List<String> allowed = type.matches("page|offset") ? List.of("param", "start") : needed;
        needed.forEach(name -> options.require(name, "paging of type %s needs %s.".formatted(type, name)));
        Stream.of("path", "param", "start")
                .filter(name -> !allowed.contains(name))
                .forEach(name -> options.unfit(name, "paging of type %s has no %s. Remove it.".formatted(type, name)));
        String param = options.text("param").orElse(type);
        Optional<Integer> start = options.value("start", Parsers.between(0, 1));
        return switch (type) {
            case "cursor" -> new Paging.Cursor(path(options, "path").orElse(""), param);
            case "next-link" -> new Paging.Link(path(options, "path"));
            case "link-header" -> new Paging.Link(Optional.empty());
            case "page" -> new Paging.PageNumber(param, start.orElse(null));
            case "offset" -> new Paging.Offset(param, start.orElse(0));
            default -> new Paging.None(true);
        };
    }

    private static Optional<String> path(Options options, String name) {
        return options.value(name, text -> String.join(".", DialectOptions.path(text)));
    }

    String sized(String url) {
        return sizeParam == null ? url : Links.withParameter(url, sizeParam, String.valueOf(size));
    }
}
