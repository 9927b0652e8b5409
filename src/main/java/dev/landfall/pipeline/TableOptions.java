package dev.landfall.pipeline;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.config.Options;
import dev.landfall.config.RouteOption;
import dev.landfall.data.TableName;
import dev.landfall.source.Connector;
import dev.landfall.source.SourceKind;
import dev.landfall.source.SourceTable;
import dev.landfall.source.TableFilter;
import dev.landfall.source.jdbc.JdbcSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the parameters of a source's route into one spec per table. */
record TableOptions(SourceKind kind) implements RouteKind.Reader {
    private record Entry(SourceTable table, Options options) {
        /** With a targetTable, the name is that of one table. */
        Optional<String> pattern() {
            return Optional.ofNullable(table.qualifiedName())
                    .filter(name -> table.source() instanceof JdbcSource
                            && TableFilter.isPattern(name)
                            && !options.has("targetTable"));
        }
    }

    List<RouteOption> options() {
        return RouteOption.both(kind.options(), SharedOptions.OPTIONS).stream()
                .filter(option -> !kind.unsupportedOptions().contains(option.name()))
                .toList();
    }

    /** The option that lists several tables, such as {@code tables}. */
    static Optional<String> listOption(SourceKind kind) {
        return kind.options().stream()
                .filter(option -> option.form() == RouteOption.Form.ENTRIES)
                .map(RouteOption::name)
                .findFirst();
    }

    @Override
    public List<Spec> read(SharedOptions shared, Options route) {
        Optional<List<Options>> listed = listOption(kind).flatMap(many -> listed(route, many));
        List<Entry> entries = listed.orElse(List.of(route)).stream()
                .map(options -> new Entry(kind.table(options, shared.hidesColumns()), options))
                // A listed table without a name has been reported.
                .filter(entry -> listed.isEmpty() || entry.table.name() != null)
                .toList();
        List<Entry> named =
                entries.stream().filter(entry -> entry.pattern().isEmpty()).toList();
        List<Spec> specs = new ArrayList<>();
        if (named.size() < entries.size()) {
            TablePatterns patterns = patterns(shared, entries);
            specs.add(patterns);
            named.forEach(entry -> spec(
                            shared, patterns.idOf(entry.table.schema(), requireNonNull(entry.table.name())), entry)
                    .ifPresent(specs::add));
        } else {
            route.unfit("exclude", "exclude is for tables with a wildcard, such as \"sales.*\". Remove it.");
            named.forEach(entry -> spec(
                            shared, shared.route() + (listed.isEmpty() ? "" : "." + idOf(entry.table, named)), entry)
                    .ifPresent(specs::add));
        }
        return specs;
    }

    private TablePatterns patterns(SharedOptions shared, List<Entry> entries) {
        List<TablePatterns.Entry> patterns = new ArrayList<>();
        for (Entry entry : entries) {
            entry.pattern().ifPresent(glob -> {
                Options options = entry.options;
                String connection = shared.connection(options, "connection", kind::canRead);
                TableSpec model = shared.spec(
                        shared.route(),
                        entry.table.source(),
                        connection,
                        new TableName(null, "model"),
                        entry.table.changes(),
                        options);
                if (patterns.stream()
                        .anyMatch(other -> other.glob().equals(glob)
                                || !other.model().connection().equals(connection)
                                || !other.model().timing().equals(model.timing()))) {
                    options.problem(
                            "table",
                            "A route's wildcards must differ, and share its connection and schedule. Move this one to a route of its own.");
                }
                boolean mayOverwrite = Stream.of(
                                "writeMode", "appendOnly", "keys", "watermarkColumn", "changeTracking", "splitColumn")
                        .noneMatch(options::has);
                patterns.add(new TablePatterns.Entry(
                        glob, options.texts("exclude"), targetSchema(options).orElse(null), model, mayOverwrite));
            });
        }
        return new TablePatterns(patterns);
    }

    /** Empty if the route is for one table. */
    private Optional<List<Options>> listed(Options route, String many) {
        List<String> names = new ArrayList<>(RouteOption.names(options()));
        String one = names.get(0);
        boolean takesQuery = names.remove("query");
        if (Stream.of(one, many, "query").filter(route::has).count() != 1) {
            String ways = takesQuery
                    ? "exactly one of %s, %s and query".formatted(one, many)
                    : "either %s or %s".formatted(one, many);
            route.problem(takesQuery ? "query" : many, "%s needs %s.".formatted(kind.name(), ways));
        }
        return route.has(many) ? Optional.of(route.entries(many, one, names)) : Optional.empty();
    }

    /** The schema is part of an id only where it is needed to tell two tables apart. */
    private static @Nullable String idOf(SourceTable table, List<Entry> all) {
        boolean ambiguous = all.stream()
                .anyMatch(other -> Objects.equals(other.table.name(), table.name())
                        && !Objects.equals(other.table.qualifiedName(), table.qualifiedName()));
        return ambiguous ? table.qualifiedName() : table.name();
    }

    private Optional<TableSpec> spec(SharedOptions shared, String id, Entry entry) {
        Optional<TableName> target =
                target(entry.options, entry.table.schema(), requireNonNullElse(entry.table.name(), shared.route()));
        // Read even without a target, so that every problem is reported at once.
        if (!kind.needsConnection()) {
            entry.options.ignoreDefaults("connection");
        }
        String connection = kind.needsConnection() || entry.options.has("connection")
                ? shared.connection(entry.options, "connection", kind::canRead)
                : Connector.NO_CONNECTION;
        TableName name = target.orElse(new TableName(null, "unnamed"));
        TableSpec spec = shared.spec(id, entry.table.source(), connection, name, entry.table.changes(), entry.options);
        return target.map(any -> spec);
    }

    static Optional<String> targetSchema(Options options) {
        return options.value("targetSchema", name -> {
            TableName.check(name);
            return name;
        });
    }

    static Optional<TableName> target(Options options, @Nullable String schema, String table) {
        Optional<String> given = targetSchema(options);
        if (options.has("targetTable")) {
            return options.value("targetTable", TableName::parse)
                    .map(name -> name.schema() == null ? new TableName(given.orElse(null), name.table()) : name);
        }
        try {
            return Optional.of(new TableName(given.orElse(schema), table));
        } catch (IllegalArgumentException e) {
            options.problem(
                    "table",
                    "'%s' cannot land under its own name: %s. Add a targetTable.".formatted(table, e.getMessage()));
            return Optional.empty();
        }
    }
}
