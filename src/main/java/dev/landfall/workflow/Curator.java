package dev.landfall.workflow;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.Column;
import dev.landfall.data.Extract;
import dev.landfall.load.PassContext;
import dev.landfall.load.Purpose;
import dev.landfall.load.Sources;
import dev.landfall.load.TableLoad;
import dev.landfall.load.plan.AuditColumns;
import dev.landfall.pipeline.InvalidEntry;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.StepSpec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.source.jdbc.Database;
import dev.landfall.source.jdbc.JdbcSource;
import dev.landfall.source.jdbc.dialect.Grammar;
import dev.landfall.sql.Script;
import dev.landfall.target.query.DuckSelect;
import dev.landfall.target.query.SqlTable;
import dev.landfall.transform.CheckedSource;
import dev.landfall.transform.DropColumns;
import dev.landfall.transform.SyntheticKey;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Makes the SELECT of a curated table its source. */
public record Curator(Sources sources, StepPlanner planner) {

    /** Whether there is something to try the SQL on. If there is not, the run says so and is done. */
    public boolean canTry(TableWork table) {
        InputTables tables = new InputTables(table.run);
        Predicate<TableSpec> known = database(table).isPresent()
                ? tables::hasLanded
                : input -> tables.columnsOf(input).isPresent();
        Optional<Spec> unknown = table.inputs().stream()
                .filter(input -> input instanceof InvalidEntry
                        || table.run.pipeline().isUnread(input)
                        || (input instanceof TableSpec other && other.enabled() && !known.test(other)))
                .findFirst();
        if (unknown.isPresent() && table.run.purpose().compares()) {
            throw new InputNotReadyException(unknown.get(), "has not landed in full");
        }
        unknown.ifPresent(input -> table.done("its SQL cannot be checked until " + input.id() + " has landed"));
        return unknown.isEmpty();
    }

    /** For a run that writes nothing. */
    public TableLoad trial(TableWork table) {
        return table.load();
    }

    public TableLoad load(DueStep due) {
        TableWork table = (TableWork) due.item();
        table.planned(due);
        return table.load();
    }

    public Extract open(TableWork table) {
        DueStep due = table.due();
        TableSpec spec = table.spec();
        Script script = due != null
                ? requireNonNull(due.script())
                : ((StepSpec.Sql) table.step().work()).text().read();
        PassContext pass = table.load().beginPass(sources);
        Extract result = database(table)
                .map(database -> new JdbcSource(
                                null, script.select(database.dialect().grammar()), null, null, false)
                        .open(database, spec.read()))
                .orElseGet(() -> inDuckDb(table, script, pass));
        Extract checked = due == null ? result : new CheckedSource(result, () -> planner.requireSameInputs(due));
        return new DropColumns(inputsOwnColumns(spec, checked.schema().keys()), true).apply(checked);
    }

    /** Landfall's columns that {@code SELECT *} brings along, and that the table may get anew. */
    private static List<String> inputsOwnColumns(TableSpec spec, List<String> keys) {
        Stream<String> audit =
                spec.options().auditColumns() ? AuditColumns.COLUMNS.stream().map(Column::name) : Stream.of();
        return Stream.concat(audit, Stream.of(SyntheticKey.COLUMN.name()).filter(name -> !keys.contains(name)))
                .toList();
    }

    private static Extract inDuckDb(TableWork table, Script script, PassContext pass) {
        InputTables tables = new InputTables(table.run);
        boolean readsRows = table.run.purpose().readsRows();
        Map<String, List<SqlTable>> inputs = InputTables.byTarget(
                Pipeline.tablesAmong(table.inputs()),
                input -> readsRows ? Optional.of(tables.landed(input)) : tables.empty(input));
        DuckSelect.Result result = new DuckSelect(script.name(), script.select(Grammar.STANDARD), inputs)
                .run(table.spec().read().keys(), pass.temp().newFile(), pass.cancellation());
        return new CuratedExtract(
                result,
                table.spec().id(),
                table.spec().read(),
                table.run.purpose() instanceof Purpose.DryRun
                        ? List.of(
                                "It was tried on the rows that have landed, without those that its inputs are about to get.")
                        : List.of());
    }

    private Optional<Database> database(TableWork table) {
        return Optional.ofNullable(
                (Database) sources.connectors().get(table.spec().connection()));
    }
}
