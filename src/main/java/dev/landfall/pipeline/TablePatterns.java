package dev.landfall.pipeline;

import static java.util.stream.Collectors.toCollection;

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
import java.util.HashSet;
import java.util.List;
import java.util.Map;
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

        /** The tables that have an entry or a route of their own into the same target, even one that is switched off. */
        public List<Source> routedIn(Pipeline config) {
            return config.tables().stream()
                    .filter(table -> table.listedBy().isEmpty()
                            && table.connection().equals(model.connection())
                            && table.targetName().equals(model.targetName()))
                    .map(TableSpec::source)
                    .toList();
        }
    }

    /** Whether it would land this table of its connection. */
    boolean matches(DiscoveredTable table) {
        SourceName name = SourceName.parse(table.name());
        return entries.stream().anyMatch(entry -> entry.filter().matches(name.schema(), name.table()));
    }

    private record Match(Entry entry, DiscoveredTable table) {}

    /** A table that several patterns match takes the options of the last. */
    @Override
    public List<Spec> expand(Entries found, Pipeline known) {
        Map<String, Match> matches = new TreeMap<>();
        for (Entry entry : entries) {
            found.tables()
                    .getOrDefault(entry.glob, List.of())
                    .forEach(table -> matches.put(table.name(), new Match(entry, table)));
        }
        Set<String> ids = known.specs().stream().map(Spec::id).collect(toCollection(HashSet::new));
        List<Spec> listed = new ArrayList<>();
        for (Match match : matches.values()) {
            String id = idOf(match.table);
            while (!ids.add(id)) {
                id += "~";
            }
            listed.add(table(id, match.entry, match.table));
        }
        return ListedTables.withoutClashes(
                listed,
                known.specs(),
                "another table that matches",
                (id, other) -> invalid(id, "It would land where %s does".formatted(other)));
    }

    /** Whether it has the schema depends on the patterns alone, so that a new table changes no other's id. */
    private String idOf(DiscoveredTable table) {
        List<@Nullable String> schemas = entries.stream()
                .<@Nullable String>map(entry -> SourceName.parse(entry.glob).schema())
                .distinct()
                .toList();
        String only = schemas.size() == 1 ? schemas.get(0) : null;
        boolean bare = table.schema() == null || (only != null && !TableFilter.isPattern(only));
        return (id() + "." + (bare ? "" : table.schema() + ".") + table.table()).replaceAll("\\p{Cc}", "?");
    }

    private Spec table(String id, Entry entry, DiscoveredTable found) {
        TableName target;
        try {
            target = new TableName(entry.targetSchema == null ? found.schema() : entry.targetSchema, found.table());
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
                model.enabled(),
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
