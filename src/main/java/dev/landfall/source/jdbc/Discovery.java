package dev.landfall.source.jdbc;

import static java.util.function.Predicate.not;

import dev.landfall.data.Extract;
import dev.landfall.data.Watermark;
import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.TableFilter;
import dev.landfall.source.jdbc.dialect.ColumnMapping;
import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.source.jdbc.dialect.SourceColumn;
import dev.landfall.util.Failure;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Looks through a database for tables to land, and proposes options for each. */
record Discovery(Database database, Inheritance inheritance) {
    /** {@code leftOut} are names as routes have them, so perhaps without a schema or in another case. */
    static List<DiscoveredTable> of(Database database, List<SourceName> leftOut, TableFilter filter) {
        Inheritance inheritance = database.with(
                        session -> Inheritance.read(session, new Catalog(session).userTablesExcept(leftOut)))
                .within(filter);
        return inheritance.unrouted().stream()
                .filter(table -> inheritance.landsWith(table).equals(table))
                .map(new Discovery(database, inheritance)::propose)
                .toList();
    }

    private DiscoveredTable propose(SourceName table) {
        try {
            return database.with(session -> propose(session, table));
        } catch (Failure e) {
            if (e.isTransient()) {
                throw e;
            }
            return DiscoveredTable.refused(
                    JdbcSource.KIND, table.toString(), table.ownSchema().orElse(null), table.table(), e);
        }
    }

    private DiscoveredTable propose(Session session, SourceName table) throws SQLException {
        Dialect dialect = session.dialect();
        Catalog catalog = new Catalog(session);
        Columns all = Columns.ofTable(session, table, database.settings().allowMasked());

        List<String> primaryKey =
                catalog.tableInfo(table, database.settings().name()).primaryKey();
        List<String> unknown = new ArrayList<>();
        List<String> versions = new ArrayList<>();
        List<String> stamps = new ArrayList<>();
        for (SourceColumn column : all.readable()) {
            Optional<ColumnMapping> mapping = dialect.map(column);
            Watermark.Kind kind = mapping.flatMap(ColumnMapping::watermark).orElse(null);
            if (mapping.isEmpty()) {
                unknown.add(column.name());
            } else if (kind == Watermark.Kind.VERSION) {
                versions.add(column.name());
            } else if (kind != null && kind.temporal() && DiscoveredTable.isChangeStamp(column.name())) {
                stamps.add(column.name());
            }
        }
        Stream<String> watermarks = Stream.concat(versions.stream(), stamps.stream());
        boolean inOwnDatabase =
                dialect.schemasAreDatabases() && session.connection().getSchema() != null;
        SourceName name = inOwnDatabase ? new SourceName(null, table.table()) : table;
        return new DiscoveredTable(
                JdbcSource.KIND,
                name.toString(),
                name.ownSchema().orElse(null),
                name.table(),
                primaryKey.isEmpty() ? catalog.uniqueKey(table) : primaryKey,
                !primaryKey.isEmpty(),
                watermarks.filter(not(all.masked()::contains)).findFirst().orElse(null),
                unknown,
                problem(table, all).orElse(null),
                List.of(),
                inheritance.where(table, dialect).orElse(null),
                false);
    }

    private Optional<String> problem(SourceName table, Columns columns) {
        return inheritance
                .routedAncestor(table)
                .map(routed ->
                        "Its rows also land with %s, in that table's columns, unless a where on tableoid leaves them out."
                                .formatted(routed))
                .or(() -> columns.withheld().stream().findFirst().map(Extract.Unreadable::refusal));
    }
}
