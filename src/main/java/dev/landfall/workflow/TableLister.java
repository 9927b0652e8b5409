package dev.landfall.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toCollection;

import dev.landfall.data.Origin;
import dev.landfall.load.Receipt;
import dev.landfall.pipeline.Listing;
import dev.landfall.pipeline.TablePatterns;
import dev.landfall.source.Connector;
import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.TableFilter;
import dev.landfall.source.jdbc.Database;
import dev.landfall.source.jdbc.SourceName;
import dev.landfall.target.PipelineFiles;
import dev.landfall.target.StateFormat;
import dev.landfall.util.Failure;
import dev.landfall.util.Formats;
import dev.landfall.util.Json;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the tables that a route's wildcards match, and reports those that have vanished. */
public record TableLister(Map<String, Connector> connectors, PipelineFiles files, String pipeline) {
    /**
     * The names of these components are the state format.
     *
     * @param tables each that the route has matched, until it is there again or no wildcard takes it
     */
    public record Seen(int format, List<String> tables) {}

    public void list(PlainWork reading) {
        TablePatterns patterns = (TablePatterns) reading.spec();
        Database database = (Database) requireNonNull(connectors.get(patterns.connection()));
        Map<String, List<DiscoveredTable>> found = new LinkedHashMap<>();
        List<String> unmatched = new ArrayList<>();
        for (TablePatterns.Entry entry : patterns.entries()) {
            List<DiscoveredTable> tables = database.discover(entry.routedIn(reading.run.pipeline()), entry.filter());
            found.put(entry.glob(), tables);
            // It may match only tables that have routes of their own.
            if (tables.isEmpty() && database.discover(List.of(), entry.filter()).isEmpty()) {
                unmatched.add(entry.glob());
            }
        }
        Set<String> names = found.values().stream()
                .flatMap(List::stream)
                .map(DiscoveredTable::name)
                .collect(toCollection(TreeSet::new));
        if (unmatched.size() == found.size()) {
            throw new Failure(
                    "%s: No table matches %s. Check the names and this user's rights with: landfall discover %s"
                            .formatted(patterns.place(), String.join(" or ", found.keySet()), patterns.connection()));
        }

        List<String> notes = new ArrayList<>();
        unmatched.forEach(glob -> notes.add("No table matches " + glob + "."));
        String file = "_landfall_listed_%s.json".formatted(Origin.digest(List.of(pipeline, patterns.id())));
        List<String> before = files.read(file)
                .map(content -> StateFormat.read(content, Seen.class, file).tables)
                .orElse(List.of());
        List<String> vanished = before.stream()
                .filter(name -> !names.contains(name) && hasVanished(SourceName.parse(name), patterns, database))
                .toList();
        vanished.forEach(name -> notes.add(
                "%s is gone from the source, or hidden from this user. Its landed rows stay. Exclude it to end this note."
                        .formatted(name)));
        List<String> seen =
                Stream.concat(names.stream(), vanished.stream()).sorted().toList();
        if (reading.run.purpose().writes() && !seen.equals(before)) {
            files.write(file, Json.bytes(new Seen(StateFormat.VERSION, seen)));
        }
        reading.run
                .entries()
                .put(
                        patterns.id(),
                        new Listing.Entries(
                                List.of(),
                                found,
                                vanished.stream().map(SourceName::parse).toList()));
        reading.done(Receipt.of("found " + Formats.count(names.size(), "table")).withNotes(notes));
    }

    /** It may instead have got a route of its own. */
    private static boolean hasVanished(SourceName table, TablePatterns patterns, Database database) {
        TableFilter itself = new TableFilter(List.of("*." + table.table()), List.of());
        return patterns.entryFor(table).isPresent()
                && database.discover(List.of(), itself).stream()
                        .noneMatch(found -> found.name().equals(table.toString()));
    }
}
