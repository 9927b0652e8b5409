package dev.landfall.source.jdbc;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.source.TableFilter;
import dev.landfall.source.jdbc.dialect.Dialect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * PostgreSQL's INHERITS, where a read of a parent gives its children's rows too, but only the parent's columns.
 *
 * @param unrouted the tables that have no route yet
 */
record Inheritance(List<Link> links, List<SourceName> unrouted) {
    record Link(SourceName child, SourceName parent, boolean addsColumns) {}

    static Inheritance read(Session session, List<SourceName> unrouted) throws SQLException {
        List<Link> links = new ArrayList<>();
        for (List<String> row : session.ask(session.dialect().inheritance())) {
            SourceName child = new SourceName(row.get(0), row.get(1));
            links.add(new Link(
                    child, new SourceName(row.get(2), row.get(3)), !row.get(4).isEmpty()));
        }
        return new Inheritance(links, unrouted);
    }

    /** A table that the filter does not match will get no route, so its parent lands its rows as any parent does. */
    Inheritance within(TableFilter filter) {
        Map<Boolean, List<SourceName>> matching = unrouted.stream()
                .collect(Collectors.partitioningBy(name -> filter.matches(name.schema(), name.table())));
        Set<SourceName> others = Set.copyOf(requireNonNull(matching.get(false)));
        return new Inheritance(
                links.stream()
                        .filter(link -> !others.contains(link.child) && !others.contains(link.parent))
                        .toList(),
                requireNonNull(matching.get(true)));
    }

    /** The table whose route lands these rows: a child that adds nothing to its only parent needs none of its own. */
    SourceName landsWith(SourceName table) {
        List<Link> parents = parents(table).toList();
        return unrouted.contains(table) && parents.size() == 1 && !parents.get(0).addsColumns
                ? landsWith(parents.get(0).parent)
                : table;
    }

    Optional<SourceName> routedAncestor(SourceName table) {
        return ancestors(table).filter(ancestor -> !unrouted.contains(ancestor)).findFirst();
    }

    private Stream<SourceName> ancestors(SourceName table) {
        return parents(table).flatMap(link -> Stream.concat(Stream.of(link.parent), ancestors(link.parent)));
    }

    /** Leaves out the rows that land by another route. A child that is created later stays in. */
    Optional<String> where(SourceName table, Dialect dialect) {
        String others = descendants(table)
                .distinct()
                .filter(child -> !landsWith(child).equals(table))
                .map(child -> "'" + child.quoted(dialect).replace("'", "''") + "'::regclass")
                .collect(joining(", "));
        return others.isEmpty() ? Optional.empty() : Optional.of("tableoid NOT IN (" + others + ")");
    }

    private Stream<SourceName> descendants(SourceName table) {
        return links.stream()
                .filter(link -> link.parent.equals(table))
                .flatMap(link -> Stream.concat(Stream.of(link.child), descendants(link.child)));
    }

    private Stream<Link> parents(SourceName table) {
        return links.stream().filter(link -> link.child.equals(table));
    }
}
