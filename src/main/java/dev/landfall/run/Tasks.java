package dev.landfall.run;

import static java.util.Objects.requireNonNull;

import dev.landfall.config.Config;
import dev.landfall.config.TableSpec;
import dev.landfall.config.TaskSpec;
import dev.landfall.landing.TableName;
import dev.landfall.mirror.LocalMirror;
import dev.landfall.source.Connector;
import dev.landfall.source.jdbc.Database;
import dev.landfall.source.jdbc.Transaction;
import dev.landfall.source.jdbc.dialect.Grammar;
import dev.landfall.sql.Script;
import dev.landfall.sql.SqlBatch;
import dev.landfall.table.Failure;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.camel.Exchange;

/** What the routes call to move a step along. */
public final class Tasks {
    private final Destination destination;
    private final Map<String, Connector> connectors;
    private final TaskPlanner planner;
    private final Runnable stopIfCancelled;

    Tasks(Destination destination, Map<String, Connector> connectors, TaskPlanner planner, Runnable stopIfCancelled) {
        this.destination = destination;
        this.connectors = connectors;
        this.planner = planner;
        this.stopIfCancelled = stopIfCancelled;
    }

    private static TaskRun taskOf(Exchange exchange) {
        return (TaskRun) Errand.of(exchange);
    }

    public void awaitInputs(Exchange exchange) {
        planner.requireInputs(taskOf(exchange));
        stopIfCancelled.run();
    }

    public void plan(Exchange exchange) {
        TaskRun task = taskOf(exchange);
        task.startClock();
        if (task.run.mode != Mode.LAND) {
            task.receipt = Receipt.of(describe(task));
            return;
        }
        task.due = planner.plan(task, warehouse(task.spec())).orElse(null);
        if (task.due == null && task.receipt == null) {
            task.receipt = Receipt.of("skipped, since no input has changed");
        }
    }

    private String warehouse(TaskSpec task) {
        if (task.work() instanceof TaskSpec.Job) {
            return task.destination();
        }
        return connectors.get(task.connection()) instanceof Database database
                ? database.settings().identity()
                : ((LocalMirror) destination.mirror()).warehouseIdentity();
    }

    /** Tries what can be tried without doing the work. */
    private String describe(TaskRun task) {
        TaskSpec spec = task.spec();
        String work;
        if (spec.work() instanceof TaskSpec.Job job) {
            work = "'" + destination.fabric().orElseThrow().scheduler(job.job()).check() + "'";
        } else {
            Script script = Script.read(((TaskSpec.SqlFile) spec.work()).path());
            int count = script.calls(grammar(spec), LocalDateTime.MIN, "").size();
            work = "%s (%s) on %s".formatted(script.name(), Words.count(count, "statement"), spec.connection());
        }
        return "runs %s after %s".formatted(work, String.join(", ", spec.after()));
    }

    private Grammar grammar(TaskSpec task) {
        return connectors.get(task.connection()) instanceof Database database
                ? database.dialect().grammar()
                : Grammar.STANDARD;
    }

    public void awaitFabric(Exchange exchange) {
        for (TableSpec table : changedTables(exchange)) {
            destination.intake(table.target(), true, stopIfCancelled).awaitApplied();
        }
    }

    /** The endpoint can trail the tables by minutes, and a step that read it then would miss rows for good. */
    public void refreshEndpoint(Exchange exchange) {
        List<TableName> tables =
                changedTables(exchange).stream().map(TableSpec::target).toList();
        if (!tables.isEmpty() && ((TaskSpec.SqlFile) taskOf(exchange).spec().work()).refreshes()) {
            destination.fabric().ifPresent(fabric -> fabric.api().refreshSqlEndpoint(tables));
        }
    }

    private static List<TableSpec> changedTables(Exchange exchange) {
        return Config.tablesAmong(requireNonNull(taskOf(exchange).due).changed());
    }

    public SqlBatch script(Exchange exchange) {
        TaskRun task = taskOf(exchange);
        TaskRun.Due due = requireNonNull(task.due);
        Supplier<Transaction> opener = connectors.get(task.spec().connection()) instanceof Database database
                ? () -> database.begin(true)
                : ((LocalMirror) destination.mirror())::beginInWarehouse;
        return new SqlBatch(
                opener,
                requireNonNull(due.script())
                        .calls(
                                grammar(task.spec()),
                                LocalDateTime.ofInstant(due.lastSuccess(), ZoneOffset.UTC),
                                task.run.id()));
    }

    public void runJob(Exchange exchange) {
        TaskRun task = taskOf(exchange);
        Map<String, String> values =
                Map.of(":last_success", requireNonNull(task.due).lastSuccess().toString(), ":run_id", task.run.id());
        destination
                .fabric()
                .orElseThrow()
                .scheduler(((TaskSpec.Job) task.spec().work()).job())
                .run(text -> values.getOrDefault(text, text), stopIfCancelled);
    }

    public void remember(Exchange exchange) {
        TaskRun task = taskOf(exchange);
        TaskRun.Due due = requireNonNull(task.due);
        try {
            planner.log().keep(task.spec(), due.next());
        } catch (Failure e) {
            throw new Failure(
                    "The step has run, but that could not be recorded, so it will run again. " + e.getMessage(), e);
        }
        task.receipt = Receipt.of("ran " + task.spec().destination());
    }
}
