package dev.landfall.pipeline;

import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import dev.landfall.config.Location;
import dev.landfall.config.Timing;
import dev.landfall.data.TableName;
import dev.landfall.data.WriteMode;
import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.Source;
import dev.landfall.source.TableFilter;
import dev.landfall.source.jdbc.JdbcSource;
import dev.landfall.source.jdbc.SourceName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The entries of a route's {@code tables} that have wildcards. */
public record TablePatterns(List<Entry> entries) implements Listing {
    /**
     * One wildcard.
     *
     * @param model has the options that its tables share
     * @param mayOverwrite whether a table without a key is overwritten, since no option says otherwise
     */
    public record Entry(
            String glob, List<String> exclude, @Nullable String targetSchema, TableSpec model, boolean mayOverwrite) {
        public TableFilter filter() {
            return new TableFilter(List.of(glob), exclude);
        }

        /** The tables that it leaves alone: those with an entry in its route, or with a route that lands them where it would. */
        public List<Source> routedIn(Pipeline config) {
            return config.tables().stream()
                    .filter(table ->
                            table.listedBy().isEmpty() && table.connection().equals(model.connection()))
                    .filter(table -> table.route().equals(model.route()) || landsAlike(table))
                    .map(TableSpec::source)
                    .toList();
        }

        private boolean landsAlike(TableSpec other) {
            SourceName name = other.source() instanceof JdbcSource source ? source.table() : null;
            try {
                return name != null
                        && other.targetName().equals(model.targetName())
                        && other.target()
                                .identity()
                                .equals(target(name.ownSchema().orElse(null), name.table())
                                        .identity());
            } catch (IllegalArgumentException e) {
                // It could not land the table at all.
                return true;
            }
        }

        private TableName target(@Nullable String schema, String table) {
            return new TableName(targetSchema == null ? schema : targetSchema, table);
        }
    }

    /** A table that several wildcards match takes the options of the last. */
    public Optional<Entry> entryFor(SourceName table) {
        return entries.stream()
                .filter(entry -> entry.filter().matches(table.schema(), table.table()))
                .reduce((earlier, later) -> later);
    }

    private record Match(Entry entry, DiscoveredTable table) {}

    /** A table that has vanished is switched off: what follows it reads its landed rows, and no other takes its place. */
    @Override
    public List<Spec> expand(Entries found, Pipeline known) {
        Set<String> ids = known.specs().stream().map(Spec::id).collect(toCollection(HashSet::new));
        Set<String> routed = known.tables().stream().map(TableSpec::identity).collect(toSet());
        Map<String, SourceName> vanishedFrom = new HashMap<>();
        List<Spec> listed = new ArrayList<>();
        for (SourceName name : found.vanished()) {
            DiscoveredTable gone = new DiscoveredTable(
                    JdbcSource.KIND,
                    name.toString(),
                    name.ownSchema().orElse(null),
                    name.table(),
                    List.of(),
                    true,
                    null,
                    List.of(),
                    null,
                    List.of());
            if (entryFor(name).map(entry -> table(entry, gone, false, ids)).orElse(null) instanceof TableSpec table
                    && !routed.contains(table.identity())) {
                vanishedFrom.put(table.identity(), name);
                listed.add(table);
            }
        }

        Map<String, Match> matches = new TreeMap<>();
        entries.forEach(entry -> found.tables()
                .getOrDefault(entry.glob, List.of())
                .forEach(table -> matches.put(table.name(), new Match(entry, table))));
        for (Match match : matches.values()) {
            Spec spec = table(match.entry, match.table, match.entry.model.enabled(), ids);
            listed.add(
                    spec instanceof TableSpec table && table.enabled() && vanishedFrom.containsKey(table.identity())
                            ? invalid(
                                    spec.id(),
                                    "It would replace the rows of %s, which has vanished"
                                            .formatted(vanishedFrom.get(table.identity())))
                            : spec);
        }
        return ListedTables.withoutClashes(
                listed,
                known.specs(),
                "another table of its name",
                (id, other) -> invalid(id, "It would land where %s does".formatted(other)));
    }

    /** Whether it has the schema depends on the wildcards alone, so that no new table or entry changes another's id. */
    String idOf(@Nullable String schema, String table) {
        boolean bare = schema == null
                || entries.stream()
                        .allMatch(entry -> schema.equalsIgnoreCase(
                                SourceName.parse(entry.glob).schema()));
        return (id() + "." + (bare ? "" : schema + ".") + table).replaceAll("\\p{Cc}", "?");
    }

    /** Its id is added to {@code ids}. */
    private Spec table(Entry entry, DiscoveredTable found, boolean enabled, Set<String> ids) {
        String id = idOf(found.schema(), found.table());
        while (!ids.add(id)) {
            id += "~";
        }
        TableName target;
        try {
            target = entry.target(found.schema(), found.table());
        } catch (IllegalArgumentException e) {
            return invalid(id, "It cannot land under its own name: " + e.getMessage());
        }
        TableSpec model = entry.model;
        ReadOptions read = model.read();
        WriteMode mode = entry.mayOverwrite && found.keys().isEmpty()
                ? WriteMode.OVERWRITE
                : model.write().mode();
        boolean byUniqueIndex = mode.needsKey() && read.keys().isEmpty() && !found.keyIsPrimary();
        return model.listed(
                id,
                target,
                ((JdbcSource) model.source()).forTable(SourceName.parse(found.name()), found.where()),
                new ReadOptions(
                        byUniqueIndex ? found.keys() : read.keys(),
                        !mode.needsKey() && read.keys().isEmpty(),
                        read.watermarkColumn(),
                        read.types()),
                mode,
                model.options(),
                enabled,
                new Spec.Provenance(this, null));
    }

    private InvalidEntry invalid(String id, String problem) {
        return new InvalidEntry(id, this, problem + ". Exclude it, or give it an entry of its own with a targetTable.");
    }

    private TableSpec first() {
        return entries.get(0).model;
    }

    @Override
    public Kind kind() {
        return Kind.TABLE_LIST;
    }

    @Override
    public String id() {
        return first().route();
    }

    @Override
    public Location place() {
        return first().place();
    }

    @Override
    public boolean enabled() {
        return entries.stream().anyMatch(entry -> entry.model.enabled());
    }

    @Override
    public String connection() {
        return first().connection();
    }

    @Override
    public Timing timing() {
        return first().timing();
    }
}
