package dev.landfall.workflow;

import static java.util.stream.Collectors.groupingBy;

import dev.landfall.data.Schema;
import dev.landfall.data.TableName;
import dev.landfall.load.Purpose;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.target.Target;
import dev.landfall.target.query.SqlTable;
import dev.landfall.util.Failure;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The tables that a step's SQL reads, as DuckDB is to see them. */
record InputTables(Run run) {
    /** The rows that have landed. In a dry run, the table also has the columns that it is about to get. */
    SqlTable landed(TableSpec table) {
        TableName name = nameOf(table);
        Optional<SqlTable> stored = target(table)
                .sqlTables()
                .orElseThrow(() -> new Failure(
                        "%s is in a mirrored database, which only Fabric can read. Give the route a connection to its SQL endpoint."
                                .formatted(table.id())))
                .stream()
                .filter(each -> each.is(name))
                .findFirst();
        Optional<Schema> planned = run.purpose() instanceof Purpose.DryRun ? columnsOf(table) : Optional.empty();
        return planned.map(columns ->
                        stored.map(rows -> rows.withColumns(columns)).orElseGet(() -> SqlTable.empty(name, columns)))
                .or(() -> stored)
                .orElseGet(() ->
                        SqlTable.failing(name.schema(), name.table(), table.id() + " has not landed. Run it first."));
    }

    /** With no rows. Empty if its columns are not known yet. */
    Optional<SqlTable> empty(TableSpec table) {
        return columnsOf(table).map(columns -> SqlTable.empty(nameOf(table), columns));
    }

    /** Whether it has landed with the columns that this run has found it to have. */
    boolean hasLanded(TableSpec table) {
        Optional<Schema> stored = stored(table);
        return stored.isPresent()
                && planned(table)
                        .filter(columns -> !columns.equals(stored.get()))
                        .isEmpty();
    }

    /** As this run has planned them, or else as they have landed. */
    Optional<Schema> columnsOf(TableSpec table) {
        return planned(table)
                .or(() -> stored(table))
                .map(columns -> table.placement().settings().tableSchema(columns, table.write()));
    }

    private Optional<Schema> planned(TableSpec table) {
        return run.find(table).flatMap(item -> ((TableWork) item).load().plannedColumns());
    }

    private Optional<Schema> stored(TableSpec table) {
        return run.purpose().reachesTarget()
                ? Checkpoint.of(target(table).table(table.target()).state())
                        .map(checkpoint -> checkpoint.shape().schema())
                : Optional.empty();
    }

    private Target target(TableSpec table) {
        return run.context().targets().named(table.targetName());
    }

    private static TableName nameOf(TableSpec table) {
        return table.placement().settings().qualified(table.target());
    }

    /** By the name of their target. */
    static Map<String, List<SqlTable>> byTarget(List<TableSpec> tables, Function<TableSpec, Optional<SqlTable>> view) {
        return tables.stream()
                .collect(groupingBy(
                        TableSpec::targetName,
                        TreeMap::new,
                        Collectors.flatMapping(table -> view.apply(table).stream(), Collectors.toList())));
    }
}
