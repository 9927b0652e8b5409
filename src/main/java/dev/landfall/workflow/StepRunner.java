package dev.landfall.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.StepSpec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.source.Connector;
import dev.landfall.source.jdbc.Database;
import dev.landfall.source.jdbc.dialect.Grammar;
import dev.landfall.sql.Script;
import dev.landfall.sql.SqlBatch;
import dev.landfall.target.Targets;
import dev.landfall.target.Warehouse;
import dev.landfall.target.query.SqlTable;
import dev.landfall.util.Cancellation;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Does a step's work: its SQL, or its job in Fabric. */
public record StepRunner(Targets targets, Map<String, Connector> connectors, Cancellation cancellation) {
    Optional<Database> database(StepSpec step) {
        return Optional.ofNullable(connectors.get(step.connection()) instanceof Database database ? database : null);
    }

    /** Tells where a step puts its results, or where a curated table's SQL runs. */
    String warehouseIdentity(StepSpec step) {
        return step.work() instanceof StepSpec.Job
                ? step.destination()
                : database(step)
                        .map(database -> database.settings().identity())
                        .orElseGet(() -> step.work() instanceof StepSpec.Select
                                ? step.connection()
                                : warehouse().identity());
    }

    Warehouse warehouse() {
        return targets.main().warehouse().orElseThrow();
    }

    Grammar grammar(StepSpec step) {
        return database(step).map(database -> database.dialect().grammar()).orElse(Grammar.STANDARD);
    }

    public DueStep awaitTarget(DueStep due) {
        due.changed()
                .forEach(table -> targets.named(table.targetName())
                        .table(table.target())
                        .follow(true, cancellation)
                        .awaitApplied());
        return due;
    }

    /** The endpoint can lag the tables by minutes, and a step that read it then would miss rows for good. */
    public DueStep refreshEndpoint(DueStep due) {
        if (((StepSpec.Sql) due.spec().work()).refreshes()
                && !due.spec().connection().equals(StepSpec.DUCKDB)) {
            due.changed().stream()
                    .collect(groupingBy(
                            TableSpec::targetName, Collectors.mapping(TableSpec::target, Collectors.toList())))
                    .forEach((name, tables) -> targets.named(name)
                            .fabric()
                            .ifPresent(fabric -> fabric.api().refreshSqlEndpoint(tables)));
        }
        return due;
    }

    public SqlBatch statements(DueStep due) {
        StepSpec step = due.spec();
        Script script = requireNonNull(due.script());
        return new SqlBatch(
                () -> database(step)
                        .map(database -> database.begin(true))
                        .orElseGet(
                                () -> warehouse().begin(otherTargets(due.item().inputs()), script.text())),
                script.calls(
                        grammar(step),
                        LocalDateTime.ofInstant(due.lastSuccess(), ZoneOffset.UTC),
                        due.item().run.id()));
    }

    /** The tables of those named targets that have one of these inputs. */
    Map<String, List<SqlTable>> otherTargets(List<Spec> inputs) {
        Map<String, List<SqlTable>> tables = new TreeMap<>();
        Pipeline.tablesAmong(inputs).stream()
                .map(TableSpec::targetName)
                .distinct()
                .filter(name -> !name.equals(Targets.MAIN))
                .forEach(name -> targets.named(name).sqlTables().ifPresent(known -> tables.put(name, known)));
        return tables;
    }

    public boolean isJob(DueStep due) {
        return due.spec().work() instanceof StepSpec.Job;
    }

    public DueStep runJob(DueStep due) {
        Map<String, String> values = Map.of(
                ":last_success",
                due.lastSuccess().toString(),
                ":run_id",
                due.item().run.id());
        targets.anyFabric()
                .orElseThrow()
                .scheduler(((StepSpec.Job) due.spec().work()).job())
                .run(text -> values.getOrDefault(text, text), cancellation);
        return due;
    }
}
