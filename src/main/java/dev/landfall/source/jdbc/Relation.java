package dev.landfall.source.jdbc;

import static java.util.Objects.requireNonNull;

import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.source.jdbc.dialect.SourceColumn;
import dev.landfall.source.jdbc.dialect.Sql;
import dev.landfall.source.jdbc.dialect.TableFacts;
import dev.landfall.table.Column;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Extract;
import dev.landfall.table.Failure;
import dev.landfall.table.Floor;
import dev.landfall.table.Names;
import dev.landfall.table.ReadOptions;
import dev.landfall.table.Schema;
import dev.landfall.table.TypeOverride;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table, view or query as the database describes it, with the route's options resolved against its columns.
 *
 * @param from what follows FROM
 * @param primaryKey the declared key, which {@code keys} may differ from
 */
record Relation(
        String from,
        @Nullable String where,
        List<Field> fields,
        List<Extract.Unreadable> unreadable,
        List<Field> keys,
        List<String> primaryKey,
        boolean keysEnforced,
        boolean hidesRows,
        @Nullable Field watermark) {

    static Relation describe(Session session, JdbcSource source, ReadOptions options, String connection)
            throws SQLException {
        TableFacts table = source.table() == null ? null : new Catalog(session).facts(source.table(), connection);
        // The line break ends a trailing comment, which would swallow the rest of the statement.
        String from = table != null
                ? new SourceName(table.schema(), table.table()).quoted(session.dialect())
                : "(" + requireNonNull(source.query()).replaceFirst("[;\\s]+$", "") + "\n) landfall_source";
        List<SourceColumn> columns = session.describe(from);
        List<String> names = columns.stream().map(SourceColumn::name).toList();
        Map<String, TypeOverride> overrides = new HashMap<>();
        options.types().forEach((typed, type) -> overrides.put(Names.column(typed, names, "types"), type));

        List<Field> fields = new ArrayList<>();
        List<Extract.Unreadable> unreadable = new ArrayList<>();
        for (SourceColumn column : columns) {
            field(session.dialect(), column, overrides.get(column.name()))
                    .ifPresentOrElse(
                            fields::add,
                            () -> unreadable.add(new Extract.Unreadable(column.name(), column.typeName())));
        }

        List<String> primaryKey = table == null ? List.of() : table.primaryKey();
        List<Field> keys = keyNames(options, primaryKey).stream()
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
        boolean hidesRows = table != null && table.hidesRows();
        return new Relation(from, source.where(), fields, unreadable, keys, primaryKey, enforced, hidesRows, watermark);
    }

    private static Optional<Field> field(Dialect dialect, SourceColumn column, @Nullable TypeOverride override) {
        return dialect.map(column)
                .or(() -> override == null ? Optional.empty() : Optional.of(dialect.anyAsText()))
                .map(mapping -> new Field(
                        column.name(),
                        dialect.quote(column.name()),
                        column,
                        mapping,
                        override == null ? TypeOverride.exactly(mapping.type()) : override));
    }

    private static List<String> keyNames(ReadOptions options, List<String> primaryKey) {
        if (options.appendOnly() || !options.keys().isEmpty()) {
            return options.keys();
        }
        if (primaryKey.isEmpty()) {
            throw new Failure("The source has no primary key. Name the columns that identify a row in keys, "
                    + "or set appendOnly: true if rows are only ever added.");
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

    private static Field find(List<Field> fields, List<Extract.Unreadable> unreadable, String typed, String option) {
        List<String> names = Stream.concat(
                        fields.stream().map(Field::name), unreadable.stream().map(Extract.Unreadable::name))
                .toList();
        String name = Names.column(typed, names, option);
        return fields.stream()
                .filter(field -> field.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new Failure("%s names column '%s', whose type is unknown. Land it as text with %s."
                        .formatted(option, name, TypeOverride.example(name, ColumnType.STRING))));
    }

    Field field(String typed, String option) {
        return find(fields, unreadable, typed, option);
    }

    Schema schema() {
        return new Schema(
                fields.stream()
                        .map(field -> new Column(field.name(), field.target().type()))
                        .toList(),
                keys.stream().map(Field::name).toList());
    }

    /** {@code FROM ... WHERE ...} for the route's rows that also meet {@code conditions}. */
    Sql rows(List<Sql> conditions) {
        List<Sql> all = new ArrayList<>();
        if (where != null) {
            all.add(Sql.of("(" + where + "\n)"));
        }
        all.addAll(conditions);
        return Sql.of(" FROM " + from + (all.isEmpty() ? "" : " WHERE ")).plus(Sql.join(" AND ", all));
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
