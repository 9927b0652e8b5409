package dev.landfall.pipeline;

import static dev.landfall.config.Yaml.scalar;
import static java.util.stream.Collectors.joining;

import dev.landfall.config.Yaml;
import dev.landfall.data.TableName;
import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.SourceKind;
import dev.landfall.source.TableFilter;
import dev.landfall.source.jdbc.JdbcSource;
import dev.landfall.source.jdbc.SourceName;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes discovered tables as routes that load beside those of a config. */
public final class RouteWriter {
    private static final int LONGEST_NAME = 90;

    private final String connection;
    private final List<TablePatterns> wildcards;
    private final Set<String> ids = new HashSet<>();
    private final Set<String> targets = new HashSet<>();

    public RouteWriter(String connection, Pipeline config) {
        this.connection = connection;
        this.wildcards = config.specs().stream()
                .filter(spec ->
                        spec instanceof TablePatterns && spec.connection().equals(connection))
                .map(TablePatterns.class::cast)
                .toList();
        config.specs().forEach(spec -> ids.addAll(List.of(spec.id(), spec.route())));
        config.tables().forEach(table -> targets.add(table.target().identity()));
    }

    /** Whether a wildcard of the config lands it already. */
    public boolean isMatched(DiscoveredTable table) {
        return wildcards.stream()
                .anyMatch(patterns ->
                        patterns.entryFor(SourceName.parse(table.name())).isPresent());
    }

    public String route(DiscoveredTable table) {
        return route(plainName(table), table.kind(), options(table));
    }

    /** One route with wildcards, in which only a table that needs options has an entry. */
    public String shortRoute(List<DiscoveredTable> tables, TableFilter filter) {
        List<String> patterns = filter.include().isEmpty()
                ? tables.stream()
                        .map(table ->
                                new SourceName(SourceName.parse(table.name()).schema(), "*").toString())
                        .distinct()
                        .toList()
                : filter.include();
        List<String> lines = new ArrayList<>(List.of("tables:"));
        patterns.stream().filter(TableFilter::isPattern).forEach(pattern -> lines.add("  - " + scalar(pattern)));
        boolean hasWildcard = lines.size() > 1;
        for (DiscoveredTable table : tables) {
            SourceName name = SourceName.parse(table.name());
            List<String> options = options(table);
            boolean needsOptions = table.problem() != null
                    || table.watermarkColumn() != null
                    || !table.unknownTypes().isEmpty()
                    || options.stream().anyMatch(option -> option.startsWith("targetTable:"));
            if (needsOptions
                    || !hasWildcard
                    || !new TableFilter(
                                    patterns.stream()
                                            .filter(TableFilter::isPattern)
                                            .toList(),
                                    List.of())
                            .matches(name.schema(), name.table())) {
                IntStream.range(0, options.size())
                        .forEach(index -> lines.add((index == 0 ? "  - " : "    ") + options.get(index)));
            }
        }
        if (hasWildcard && !filter.exclude().isEmpty()) {
            lines.add("exclude: " + filter.exclude().stream().map(Yaml::scalar).collect(joining(", ", "[", "]")));
        }
        return route(plain(connection), JdbcSource.KIND, lines);
    }

    private static String plainName(DiscoveredTable table) {
        return plain((table.schema() == null ? "" : table.schema() + "_") + table.table());
    }

    /** As lines of YAML, its name first. */
    private List<String> options(DiscoveredTable discovered) {
        SourceKind kind = RouteKind.SOURCES.stream()
                .filter(each -> each.name().equals(discovered.kind()))
                .findFirst()
                .orElseThrow();
        List<String> options =
                new ArrayList<>(List.of(kind.options().get(0).name() + ": " + scalar(discovered.name())));
        // Only a kind whose routes can list tables is sure to land each under its own name.
        if (TableOptions.listOption(kind).isEmpty() || !landsUnderOwnName(discovered)) {
            options.add("targetTable: "
                    + scalar(unused(plainName(discovered), name -> targets.add(new TableName(null, name).identity()))));
        }
        options.addAll(kind.proposeOptions(discovered));
        if (discovered.where() != null) {
            options.add("where: " + scalar(discovered.where()) + "  # These tables land by other routes.");
        }
        if (!discovered.unknownTypes().isEmpty()) {
            options.add("types: "
                    + discovered.unknownTypes().stream()
                            .map(name -> scalar(name) + ": string")
                            .collect(joining(", ", "{", "}")));
        }
        return options;
    }

    private String route(String id, String kind, List<String> options) {
        return """
                - route:
                    id: %s
                    from:
                      uri: kamelet:%s
                      parameters:
                        %s
                      steps:
                        - to: direct:land
                """.formatted(
                        scalar(unused(id, ids::add)),
                        kind,
                        Stream.concat(Stream.of("connection: " + scalar(connection)), options.stream())
                                .collect(joining("\n        ")));
    }

    private boolean landsUnderOwnName(DiscoveredTable table) {
        try {
            return targets.add(new TableName(table.schema(), table.table()).identity());
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static String plain(String name) {
        String unaccented = Normalizer.normalize(name.replace("ß", "ss"), Normalizer.Form.NFKD)
                .replaceAll("\\p{M}", "");
        String plain = unaccented.replaceAll("\\W+", "_").replaceAll("^_+|_+$", "");
        return plain.isEmpty() ? "table" : plain.substring(0, Math.min(plain.length(), LONGEST_NAME));
    }

    /** The name, numbered if need be, that {@code take} first accepts. */
    private static String unused(String name, Predicate<String> take) {
        String candidate = name;
        for (int number = 2; !take.test(candidate); number++) {
            candidate = name + "_" + number;
        }
        return candidate;
    }
}
