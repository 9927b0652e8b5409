package dev.landfall.config;

import dev.landfall.landing.TableName;
import dev.landfall.plan.Policy;
import dev.landfall.source.jdbc.JdbcSource;
import dev.landfall.source.jdbc.SourceName;
import dev.landfall.table.ReadOptions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** Reads the parameters of a {@code jdbc-table} route into one spec per table. */
final class JdbcTableOptions {
    static final String KIND = "jdbc-table";
    static final List<String> NAMES = Stream.concat(
                    Stream.of("table", "tables", "query", "where", "splitColumn", "parallelism", "changeTracking"),
                    SharedOptions.NAMES.stream())
            .toList();

    private static final List<String> ENTRY_NAMES = NAMES.stream()
            .filter(name -> !name.equals("tables") && !name.equals("query"))
            .toList();

    private record Entry(SourceName table, Options options) {}

    private final String route;
    private final Set<String> connections;

    JdbcTableOptions(String route, Set<String> connections) {
        this.route = route;
        this.connections = connections;
    }

    List<TableSpec> read(Options options) {
        long given = Stream.of("table", "tables", "query").filter(options::has).count();
        if (given != 1) {
            options.problem("query", KIND + " needs exactly one of table, tables and query.");
        }
        if (!options.has("tables")) {
            return spec(route, options.value("table", SourceName::parse).orElse(null), options).stream()
                    .toList();
        }
        if (options.node("tables").orElse(null) instanceof ScalarNode one
                && one.getValue().contains(",")) {
            options.problem("tables", "Write several tables in brackets: [" + one.getValue() + "].");
            return List.of();
        }
        List<Entry> entries = options.items("tables").stream()
                .flatMap(item -> entry(item, options).stream())
                .toList();
        return entries.stream()
                .flatMap(entry -> spec(idOf(entry, entries), entry.table, entry.options).stream())
                .toList();
    }

    /** The schema is part of an id only where it is needed to tell two tables apart. */
    private String idOf(Entry entry, List<Entry> all) {
        boolean shared = all.stream()
                .anyMatch(other ->
                        !other.table.equals(entry.table) && other.table.table().equals(entry.table.table()));
        return route + "." + (shared ? entry.table : entry.table.table());
    }

    private static Optional<Entry> entry(Node item, Options route) {
        Node mapping = item instanceof ScalarNode name ? Yaml.mapping("table", name.getValue()) : item;
        Options own = Options.of(
                mapping, "An entry of tables", ENTRY_NAMES, route.place().at(item), route.problems());
        if (!own.has("table")) {
            own.problem("table", "An entry of tables needs a table.");
        }
        return own.value("table", SourceName::parse).map(table -> new Entry(table, own.over(route)));
    }

    private Optional<TableSpec> spec(String id, @Nullable SourceName table, Options options) {
        boolean changeTracking = options.flag("changeTracking", false);
        ReadOptions read = SharedOptions.read(options);
        if (changeTracking && (options.has("query") || options.has("watermarkColumn") || read.appendOnly())) {
            options.problem("changeTracking", "changeTracking does not go with query, watermarkColumn or appendOnly.");
        }
        if (options.has("query") && !options.has("keys") && !read.appendOnly()) {
            options.problem("query", "A query has no primary key. Add keys, or appendOnly: true.");
        }
        JdbcSource source = new JdbcSource(
                table,
                options.text("query").orElse(null),
                options.text("where").orElse(null),
                options.text("splitColumn").orElse(null),
                changeTracking);
        boolean enabled = options.flag("enabled", true);
        String connection = SharedOptions.connection(options, connections);
        Policy policy = SharedOptions.policy(options, changeTracking);
        String deletedFlag = options.text("deletedFlag").orElse(null);
        String reseedEpoch = options.text("reseedEpoch").orElse(null);
        Integer parallelism =
                options.value("parallelism", Parsers.between(1, 64)).orElse(null);
        Optional<TableName> target = table == null
                ? SharedOptions.target(options, null, route)
                : SharedOptions.target(options, table.ownSchema().orElse(null), table.table());
        return target.map(name -> new TableSpec(
                id,
                route,
                options.place(),
                enabled,
                connection,
                name,
                source,
                read,
                policy,
                deletedFlag,
                reseedEpoch,
                parallelism));
    }
}
