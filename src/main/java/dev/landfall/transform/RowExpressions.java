package dev.landfall.transform;

import static dev.landfall.util.duckdb.DuckDb.identifier;
import static java.util.stream.Collectors.joining;

import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.DuckTypes;
import dev.landfall.data.Schema;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import dev.landfall.util.duckdb.DuckDb;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Some DuckDB expressions over the columns of one row, which DuckDB has accepted.
 *
 * @param step names them in a message
 * @param inputs the columns of {@code source} that they may use
 * @param select gives each result, from the table function {@link BatchQuery#ROWS}
 */
record RowExpressions(String step, Schema source, List<Integer> inputs, String select, List<Column> results) {

    /** {@code expressions} are by the name of their result. */
    static RowExpressions check(String step, Schema source, Map<String, String> expressions) {
        // Handing a column to DuckDB costs time, and one whose name is not in the text cannot be used.
        String text = Names.fold(String.join(" ", expressions.values())).replace("\"\"", "\"");
        List<Integer> all = IntStream.range(0, source.columns().size()).boxed().toList();
        List<Integer> inputs = all.stream()
                .filter(index -> text.matches("(?s).*\\bcolumns\\s*\\(.*")
                        || text.contains(Names.fold(source.names().get(index))))
                .toList();
        String list = expressions.entrySet().stream()
                .map(each -> "(" + each.getValue() + "\n) AS " + identifier(each.getKey()))
                .collect(joining(", "));
        Map<String, String> types = describe(step, source, list, expressions.keySet());
        List<Column> results = new ArrayList<>();
        List<String> outputs = new ArrayList<>();
        types.forEach((name, duckType) -> {
            ColumnType type = DuckTypes.computed(duckType);
            results.add(new Column(name, type));
            outputs.add(BatchQuery.output(DuckTypes.asLanding(identifier(name), duckType), type));
        });
        String from = Stream.concat(
                        Stream.of("landfall_row"),
                        inputs.stream()
                                .map(index ->
                                        BatchQuery.input(index, source.columns().get(index))))
                .collect(joining(", ", "(SELECT ", " FROM " + BatchQuery.ROWS + "())"));
        String select = "SELECT %s FROM (SELECT %s FROM %s)".formatted(String.join(", ", outputs), list, from);
        return new RowExpressions(step, source, inputs, select, results);
    }

    /** No aggregate or window may stand in a WHERE. Their results would depend on how the rows fall into batches. */
    private static Map<String, String> describe(String step, Schema source, String list, Set<String> names) {
        String row = source.columns().stream()
                .map(column -> "NULL::" + DuckTypes.of(column.type()) + " AS " + identifier(column.name()))
                .collect(joining(", "));
        String where = names.stream().map(name -> identifier(name) + " IS NULL").collect(joining(" AND "));
        try (DuckDb duck = BatchQuery.newDuckDb()) {
            duck.execute("CREATE TABLE landfall_rows AS SELECT " + row);
            Map<String, String> types = duck.describe("SELECT " + list + " FROM landfall_rows WHERE " + where);
            if (!List.copyOf(types.keySet()).equals(List.copyOf(names))) {
                throw new Failure("Each expression of %s must give one column. Mend the step.".formatted(step));
            }
            return types;
        } catch (SQLException e) {
            throw new Failure(
                    "%s cannot be computed from one row. %s Mend its SQL, which is DuckDB's."
                            .formatted(step, DuckDb.reason(e).replaceFirst("(?<![.?!])$", ".")),
                    e);
        }
    }

    List<String> inputNames() {
        return inputs.stream().map(source.names()::get).toList();
    }
}
