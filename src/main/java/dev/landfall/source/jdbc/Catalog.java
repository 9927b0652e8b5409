package dev.landfall.source.jdbc;

import static java.util.function.Predicate.not;

import dev.landfall.source.jdbc.dialect.CatalogQuery;
import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.source.jdbc.dialect.Grammar;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the database says of its tables and their keys. */
record Catalog(Session session) {
    private static final Pattern READABLE = Pattern.compile("(?!SYSTEM|TEMPORARY).*(TABLE|VIEW|SYNONYM)");

    /**
     * What the catalog says of one table or view.
     *
     * @param keyEnforced whether the primary key rules out duplicates; warehouses and disabled constraints only declare it
     * @param hidesRows whether the database is known to filter its rows for this user
     * @param hasShortRows whether it is known to hold no value that could exhaust the heap
     */
    record TableInfo(
            SourceName name, List<String> primaryKey, boolean keyEnforced, boolean hidesRows, boolean hasShortRows) {}

    TableInfo tableInfo(SourceName typed, String connection) throws SQLException {
        Optional<TableInfo> exact = lookUp(typed);
        if (exact.isPresent()) {
            return exact.get();
        }
        SourceName name = resolve(typed, connection);
        Optional<TableInfo> resolved = lookUp(name);
        return resolved.isPresent()
                ? resolved.get()
                : new TableInfo(name, primaryKey(name), session.dialect().enforcesPrimaryKeys(), false, false);
    }

    private Optional<TableInfo> lookUp(SourceName name) throws SQLException {
        List<List<String>> rows = session.ask(session.dialect().table(), name.schema(), name.table());
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        List<String> key = rows.stream()
                .map(row -> row.get(2))
                .filter(not(String::isEmpty))
                .toList();
        List<String> first = rows.get(0);
        SourceName found = new SourceName(first.get(0), first.get(1));
        List<String> flags = first.subList(3, first.size());
        return Optional.of(new TableInfo(
                found, key, flags.contains("enforced"), flags.contains("hides rows"), flags.contains("short rows")));
    }

    /** Finds a table by its exact name or, since databases fold names differently, by the only one that matches. */
    private SourceName resolve(SourceName typed, String connection) throws SQLException {
        String schema = typed.schema() == null ? session.connection().getSchema() : typed.schema();
        SourceName exact = new SourceName(schema, typed.table());
        if (tables(pattern(schema), pattern(typed.table())).contains(exact)) {
            return exact;
        }
        List<SourceName> all = userTables();
        List<SourceName> alike = alike(typed, schema, all);
        if (alike.size() == 1) {
            return alike.get(0);
        }
        Function<SourceName, String> shown = name -> typed.schema() == null && Objects.equals(name.schema(), schema)
                ? new SourceName(null, name.table()).toString()
                : name.toString();
        List<SourceName> elsewhere = all.stream()
                .filter(name -> name.table().equalsIgnoreCase(typed.table()))
                .toList();
        List<String> choices =
                (elsewhere.isEmpty() ? all : elsewhere).stream().map(shown).toList();
        throw new Failure("Connection '%s' has no table or view '%s' that this user can see. %s"
                .formatted(connection, typed, Names.suggestion(typed.toString(), choices)));
    }

    boolean has(SourceName typed) throws SQLException {
        String schema = typed.schema() == null ? session.connection().getSchema() : typed.schema();
        return lookUp(new SourceName(schema, typed.table())).isPresent()
                || userTables().stream()
                        .anyMatch(name -> name.table().equalsIgnoreCase(typed.table())
                                && (schema == null || schema.equalsIgnoreCase(name.schema())));
    }

    private static List<SourceName> alike(SourceName typed, @Nullable String schema, List<SourceName> all) {
        return all.stream()
                .filter(name -> name.table().equalsIgnoreCase(typed.table()))
                .filter(name -> (schema != null && schema.equalsIgnoreCase(name.schema()))
                        || (typed.schema() == null && name.ownSchema().isEmpty()))
                .toList();
    }

    List<SourceName> userTablesExcept(List<SourceName> leftOut) throws SQLException {
        List<SourceName> tables = new ArrayList<>(userTables());
        session.ask(session.dialect().partitions())
                .forEach(row -> tables.remove(new SourceName(row.get(0), row.get(1))));
        String current = session.connection().getSchema();
        for (SourceName typed : leftOut) {
            SourceName exact = new SourceName(typed.schema() == null ? current : typed.schema(), typed.table());
            if (!tables.remove(exact)) {
                tables.removeAll(alike(typed, exact.schema(), tables));
            }
        }
        if (current == null || !session.dialect().schemasAreDatabases()) {
            return tables;
        }
        return tables.stream().filter(name -> current.equals(name.schema())).toList();
    }

    private List<SourceName> userTables() throws SQLException {
        return tables(null, "%").stream()
                .filter(name -> name.schema() == null || !session.dialect().isSystemSchema(name.schema()))
                .sorted(Comparator.comparing(SourceName::toString))
                .toList();
    }

    private List<String> primaryKey(SourceName name) throws SQLException {
        SortedMap<Integer, String> columns = new TreeMap<>();
        try (ResultSet keys = metadata().getPrimaryKeys(catalog(), name.schema(), name.table())) {
            while (keys.next()) {
                // Some drivers take the name as a pattern, in which _ matches anything.
                if (name.table().equals(keys.getString("TABLE_NAME"))) {
                    columns.put(keys.getInt("KEY_SEQ"), keys.getString("COLUMN_NAME"));
                }
            }
        }
        return List.copyOf(columns.values());
    }

    /** The columns of the narrowest unique index that covers every row and allows no NULL; empty if there is none. */
    List<String> uniqueKey(SourceName name) throws SQLException {
        Optional<CatalogQuery> own = session.dialect().uniqueIndexes();
        Map<String, List<String>> indexes = new TreeMap<>();
        List<List<String>> parts =
                own.isPresent() ? session.ask(own.get(), name.schema(), name.table()) : uniqueIndexes(name);
        for (List<String> part : parts) {
            indexes.computeIfAbsent(part.get(0), any -> new ArrayList<>()).add(part.get(1));
        }
        return indexes.values().stream()
                .filter(columns -> !columns.contains(""))
                .min(Comparator.comparingInt(List::size))
                .orElse(List.of());
    }

    /** The driver's answer, in the form of {@link Dialect#uniqueIndexes}. */
    private List<List<String>> uniqueIndexes(SourceName name) throws SQLException {
        Set<String> required = new HashSet<>();
        try (ResultSet columns = metadata().getColumns(catalog(), pattern(name.schema()), pattern(name.table()), "%")) {
            while (columns.next()) {
                String column = columns.getString("COLUMN_NAME");
                if (columns.getInt("NULLABLE") == DatabaseMetaData.columnNoNulls) {
                    required.add(column);
                }
            }
        }
        List<List<String>> found = new ArrayList<>();
        try (ResultSet parts = metadata().getIndexInfo(catalog(), name.schema(), name.table(), true, true)) {
            while (parts.next()) {
                String index = parts.getString("INDEX_NAME");
                String column = parts.getString("COLUMN_NAME");
                if (index != null && parts.getString("FILTER_CONDITION") == null) {
                    found.add(List.of(index, required.contains(column) ? column : ""));
                }
            }
        }
        return found;
    }

    private List<SourceName> tables(@Nullable String schemaPattern, @Nullable String tablePattern) throws SQLException {
        List<SourceName> names = new ArrayList<>();
        try (ResultSet tables = metadata().getTables(catalog(), schemaPattern, tablePattern, null)) {
            while (tables.next()) {
                SourceName name = new SourceName(tables.getString("TABLE_SCHEM"), tables.getString("TABLE_NAME"));
                if (READABLE.matcher(String.valueOf(tables.getString("TABLE_TYPE")))
                        .matches()) {
                    names.add(name);
                }
            }
        }
        return names;
    }

    private @Nullable String pattern(@Nullable String name) throws SQLException {
        Grammar grammar = session.dialect().grammar();
        return name == null ? null : pattern(name, metadata().getSearchStringEscape(), grammar);
    }

    /** Oracle's escape is a slash, and is an error before anything but a wildcard or itself. */
    static String pattern(String name, String escape, Grammar grammar) {
        String wildcards = grammar == Grammar.TRANSACT ? "[_%\\[]" : "[_%]";
        return name.replaceAll(Pattern.quote(escape) + "|" + wildcards, Matcher.quoteReplacement(escape) + "$0");
    }

    private @Nullable String catalog() throws SQLException {
        return session.connection().getCatalog();
    }

    private DatabaseMetaData metadata() throws SQLException {
        return session.connection().getMetaData();
    }
}
