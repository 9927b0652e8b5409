package dev.landfall.source.jdbc;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Extract.Unreadable;
import dev.landfall.data.Floor;
import dev.landfall.data.ReadScope;
import dev.landfall.data.Schema;
import dev.landfall.data.TypeOverride;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.jdbc.Catalog.TableInfo;
import dev.landfall.source.jdbc.dialect.CatalogQuery;
import dev.landfall.source.jdbc.dialect.ColumnMapping;
import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.source.jdbc.dialect.SourceColumn;
import dev.landfall.source.jdbc.dialect.Sql;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table, view or query as the database describes it, with the route's options resolved against its columns.
 *
 * @param source what follows FROM
 * @param primaryKey the declared key, which {@code keys} may differ from
 */
record Relation(
        Sql source,
        @Nullable String where,
        List<Field> fields,
        List<Unreadable> unreadable,
        List<Field> keys,
        List<String> primaryKey,
        boolean keysEnforced,
        boolean hasShortRows,
        List<String> caveats,
        @Nullable Field watermark) {

    static Relation describe(Session session, JdbcSource source, ReadOptions options, DatabaseSettings settings)
            throws SQLException {
        Dialect dialect = session.dialect();
        TableInfo table =
                source.table() == null ? null : new Catalog(session).tableInfo(source.table(), settings.name());
        Sql from;
        Columns columns;
        if (table != null) {
            from = Sql.of(table.name().quoted(dialect));
            columns = Columns.ofTable(session, table.name(), settings.allowMasked());
        } else {
            from = dialect.asTable(requireNonNull(source.query()).replaceFirst("[;\\s]+$", ""));
            columns = Columns.ofQuery(session, from);
        }
        List<String> names = Stream.concat(
                        columns.readable().stream().map(SourceColumn::name),
                        columns.withheld().stream().map(Unreadable::name))
                .toList();
        Map<String, TypeOverride> overrides = new HashMap<>();
        options.types().forEach((typed, type) -> overrides.put(Names.column(typed, names, "types"), type));

        List<Field> fields = new ArrayList<>();
        List<Unreadable> unreadable = new ArrayList<>(columns.withheld());
        for (SourceColumn column : columns.readable()) {
            TypeOverride override = overrides.get(column.name());
            ColumnMapping mapping = dialect.map(column).orElse(override == null ? null : dialect.anyAsText());
            if (mapping == null) {
                unreadable.add(new Unreadable(column.name(), column.typeName()));
            } else {
                TypeOverride target = override == null ? TypeOverride.exactly(mapping.type()) : override;
                fields.add(new Field(column.name(), dialect.quote(column.name()), column, mapping, target));
            }
        }
        List<String> primaryKey = table == null ? List.of() : table.primaryKey();
        List<Field> keys = chosenKeys(options, primaryKey).stream()
                .map(typed -> find(fields, unreadable, typed, "keys"))
                .toList();
        keys.forEach(key -> key.target().requireExactKey(key.name()));
        boolean enforced = table != null
                && table.keyEnforced()
                && !primaryKey.isEmpty()
                && keys.stream().map(Field::name).toList().containsAll(primaryKey)
                && keys.stream().allMatch(Field::landsExactly);
        Field watermark = options.watermarkColumn() == null
                ? null
                : asWatermark(find(fields, unreadable, options.watermarkColumn(), "watermarkColumn"));
        refuseMasked(Stream.concat(keys.stream(), Stream.ofNullable(watermark)), columns);
        List<String> caveats = table == null ? List.of() : caveats(session, table, columns, watermark);
        return new Relation(
                from,
                source.where(),
                fields,
                unreadable,
                keys,
                primaryKey,
                enforced,
                table != null && table.hasShortRows(),
                caveats,
                watermark);
    }

    /** The server compares real values but returns masks, so a range that begins at a mask would skip rows. */
    private static void refuseMasked(Stream<Field> compared, Columns columns) {
        compared.map(Field::name).filter(columns.masked()::contains).findFirst().ifPresent(name -> {
            throw new Failure("Column '%s' is masked for this user, so it cannot be a key or a watermark. Grant UNMASK."
                    .formatted(name));
        });
    }

    private static List<String> caveats(Session session, TableInfo table, Columns columns, @Nullable Field watermark)
            throws SQLException {
        List<String> caveats = new ArrayList<>();
        if (table.hidesRows()) {
            caveats.add("Row-level security applies to this user, so only the rows that it lets through are mirrored.");
        }
        if (columns.readable().stream().map(SourceColumn::name).anyMatch(columns.masked()::contains)) {
            caveats.add("The source masks these columns for this user: " + String.join(", ", columns.masked()) + ".");
        }
        CatalogQuery nulls = session.dialect().unindexedNulls();
        SourceName name = table.name();
        if (watermark != null
                && !session.ask(nulls, name.schema(), name.table(), watermark.name())
                        .isEmpty()) {
            caveats.add(("Every run scans the whole table for rows whose %1$s is NULL. "
                            + "Declare the column NOT NULL, or create an index on (%1$s, 0).")
                    .formatted(watermark.sql()));
        }
        return caveats;
    }

    private static List<String> chosenKeys(ReadOptions options, List<String> primaryKey) {
        if (options.appendOnly() || !options.keys().isEmpty()) {
            return options.keys();
        }
        if (primaryKey.isEmpty()) {
            throw new Failure("The source has no primary key. Name the columns that identify a row in keys, "
                    + "or set " + ReadOptions.WITHOUT_KEY + ".");
        }
        return primaryKey;
    }

    private static Field asWatermark(Field field) {
        if (field.mapping().watermark().isEmpty()) {
            throw new Failure(("watermarkColumn '%s' has type %s. Name an integer, decimal, date, timestamp or "
                            + "rowversion column, or leave the option out to compare whole snapshots.")
                    .formatted(field.name(), field.source().typeName()));
        }
        return field;
    }

    private static Field find(List<Field> fields, List<Unreadable> unreadable, String typed, String option) {
        List<String> names = Stream.concat(
                        fields.stream().map(Field::name), unreadable.stream().map(Unreadable::name))
                .toList();
        String name = Names.column(typed, names, option);
        for (Unreadable column : unreadable) {
            if (column.name().equals(name) && column.refusal() != null) {
                throw new Failure("%s names column '%s', which this user may not select or sees masked. Grant it."
                        .formatted(option, name));
            }
        }
        return fields.stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Failure("%s names column '%s', whose type is unknown. Land it as text with %s."
                        .formatted(option, name, TypeOverride.example(name, ColumnType.STRING))));
    }

    /** The quoted name, or the query. */
    String from() {
        return source.text();
    }

    Field field(String typed, String option) {
        return find(fields, unreadable, typed, option);
    }

    List<String> keyNames() {
        return keys.stream().map(Field::name).toList();
    }

    Schema schema() {
        Stream<Column> columns = fields.stream()
                .map(field -> new Column(field.name(), field.target().type()));
        return new Schema(columns.toList(), keyNames());
    }

    /** {@code FROM ... WHERE ...} for the route's rows that also meet {@code conditions}. */
    Sql rows(List<Sql> conditions) {
        List<Sql> all = new ArrayList<>();
        if (where != null) {
            all.add(Sql.of("(" + where + "\n)"));
        }
        all.addAll(conditions);
        return Sql.of(" FROM ")
                .plus(source)
                .plus(all.isEmpty() ? "" : " WHERE ")
                .plus(Sql.join(" AND ", all));
    }

    /** The conditions, if any, for the rows in scope. */
    List<Sql> within(ReadScope scope) {
        List<Sql> conditions = new ArrayList<>(since(scope.from()));
        if (scope.to() != null && watermark != null) {
            conditions.add(watermark
                    .compare("<=", scope.to().toString())
                    .plus(" OR " + watermark.unordered())
                    .parenthesized());
        }
        return conditions;
    }

    /** The condition, if any, for the rows from {@code floor} up and those that have no watermark. */
    List<Sql> since(@Nullable Floor floor) {
        if (floor == null || watermark == null) {
            return List.of();
        }
        return List.of(watermark
                .compare(floor.inclusive() ? ">=" : ">", floor.value().toString())
                .plus(" OR " + watermark.unordered())
                .parenthesized());
    }
}
