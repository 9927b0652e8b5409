package dev.landfall.target.query;

import static dev.landfall.util.duckdb.DuckDb.identifier;
import static dev.landfall.util.duckdb.DuckDb.literal;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.DuckTypes;
import dev.landfall.data.Schema;
import dev.landfall.data.TableName;
import dev.landfall.target.Targets;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Failure;
import dev.landfall.util.Message;
import dev.landfall.util.Names;
import dev.landfall.util.duckdb.DuckDb;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * One SELECT in DuckDB over some landed tables. Its result goes to a file, so that DuckDB's memory is free again before the rows land.
 *
 * @param place names the SQL in a message
 * @param tables all that it may read, by the name of their target
 */
public record DuckSelect(String place, String sql, Map<String, List<SqlTable>> tables) {
    /** Where plain names are looked for first. */
    private static final String PLAIN_NAMES = "main";

    /** {@code landing} has the type of each column unless the route says otherwise. */
    public record Result(Path file, Schema stored, List<ColumnType> landing) {}

    /** The rows come in the order of {@code keys}, in which the ledger and a merge are quickest. */
    public Result run(List<String> keys, Path file, Cancellation cancellation) {
        try (DuckDb duck = new DuckDb()) {
            createViews(duck);
            Map<String, String> types = duck.describe(sql);
            List<Column> stored = new ArrayList<>();
            List<ColumnType> landing = new ArrayList<>();
            List<String> selected = new ArrayList<>();
            types.forEach((name, type) -> {
                stored.add(new Column(name, DuckTypes.computed(type)));
                landing.add(landingOf(type));
                selected.add(DuckTypes.asLanding(identifier(name), type) + " AS " + identifier(name));
            });
            Schema schema = new Schema(
                    stored,
                    keys.stream()
                            .map(key -> Names.column(key, types.keySet(), "keys"))
                            .toList());
            String source = "query(" + literal(sql) + ")";
            refuseRepeatedNames(schema.names(), duck.describe("FROM " + source).keySet());
            String order = schema.keyed()
                    ? schema.keys().stream().map(DuckDb::identifier).collect(joining(", ", " ORDER BY ", ""))
                    : "";
            duck.execute("SET preserve_insertion_order = false");
            duck.execute(
                    "COPY (SELECT %s FROM %s%s) TO %s (FORMAT parquet, ROW_GROUP_SIZE_BYTES '32MB')"
                            .formatted(String.join(", ", selected), source, order, literal(file.toString())),
                    cancellation);
            return new Result(file, schema, landing);
        } catch (SQLException e) {
            throw explain(e);
        }
    }

    private Failure explain(SQLException error) {
        String reason = DuckDb.reason(error).replaceFirst("(?<![.?!])$", ".");
        String advice = reason.startsWith("Catalog Error: Table")
                ? "It can read only the tables in after: "
                        + tables.values().stream()
                                .flatMap(List::stream)
                                .map(SqlTable::toString)
                                .collect(joining(", ")) + "."
                : reason.startsWith("Out of Memory")
                        ? "Simplify the SQL, or give the route a connection."
                        : "Mend the SQL.";
        // Only while rows are read can DuckDB quote one.
        Message quoted = DuckDb.isAboutSql(error) ? Message.of(reason) : Message.value(reason);
        return new Failure(Message.format("%s failed in DuckDB: %s %s", place, quoted, advice), error);
    }

    /** DuckDB would number the second of them. */
    private void refuseRepeatedNames(List<String> written, Set<String> numbered) {
        numbered.stream().filter(name -> !written.contains(name)).findFirst().ifPresent(name -> {
            throw new Failure("%s gives two columns the name '%s'. Rename one with AS."
                    .formatted(place, name.replaceFirst("_\\d+$", "")));
        });
    }

    /** A name that two tables have would find whichever came first, so it fails. */
    private void createViews(DuckDb duck) throws SQLException {
        Map<String, List<String>> meanings = new TreeMap<>();
        List<SqlTable> main = new ArrayList<>(tables.getOrDefault(Targets.MAIN, List.of()));
        tables.forEach((target, own) -> own.forEach(table -> {
            String schema = requireNonNullElse(table.schema(), TableName.DEFAULT_SCHEMA);
            String full = (target.equals(Targets.MAIN) ? "" : target + ".") + schema + "." + table.name();
            for (String holder : List.of(PLAIN_NAMES, schema)) {
                meanings.computeIfAbsent(Names.fold(holder + "/" + table.name()), any -> new ArrayList<>())
                        .add(full);
            }
        }));
        meanings.forEach((name, all) -> {
            String[] parts = name.split("/", 2);
            if (Set.copyOf(all).size() > 1
                    && main.stream().noneMatch(table -> table.is(new TableName(parts[0], parts[1])))) {
                main.add(SqlTable.failing(
                        parts[0],
                        parts[1],
                        "Several inputs have the name %s. Write %s.".formatted(parts[1], String.join(" or ", all))));
            }
        });
        Map<String, List<SqlTable>> all = new TreeMap<>(tables);
        all.put(Targets.MAIN, main);
        new TableViews(duck, sql).addAll(all).use(List.of("memory." + PLAIN_NAMES), List.of());
    }

    /** A sum of integers is far more often a long than as large as its type allows. */
    private static ColumnType landingOf(String type) {
        return type.matches("U?HUGEINT") ? ColumnType.LONG : DuckTypes.computed(type);
    }
}
