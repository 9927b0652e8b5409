package dev.landfall.workflow;

import dev.landfall.pipeline.Listing;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.StepSpec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.source.jdbc.Database;
import dev.landfall.sql.SqlCall;
import dev.landfall.target.query.SqlTable;
import dev.landfall.util.Failure;
import dev.landfall.util.Formats;
import dev.landfall.util.SqlTransaction;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Tries what can be tried of a step without doing its work. */
public record StepChecker(StepRunner runner) {
    /** After any other statement, a name that the database does not know may be one that the script creates. */
    private static final Pattern ONLY_CHANGES_ROWS = Pattern.compile("(?i)(INSERT|UPDATE|DELETE|MERGE|TRUNCATE)\\b");

    /** Its columns depend on the rows. */
    private static final Pattern PIVOT = Pattern.compile("(?i)\\bPIVOT");

    private static final LocalDateTime ANY_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    public void check(StepWork work) {
        StepSpec step = work.spec();
        String after = step.after().isEmpty() ? "" : " after " + String.join(", ", step.after());
        if (step.work() instanceof StepSpec.Job job) {
            work.done("runs '%s'%s"
                    .formatted(
                            runner.targets()
                                    .anyFabric()
                                    .orElseThrow()
                                    .scheduler(job.job())
                                    .check(),
                            after));
            return;
        }
        List<SqlCall> calls = callsOf(step);
        String checked = runner.database(step)
                .map(database -> prepare(work, calls, database))
                .orElseGet(() -> runOnEmptyTables(work, calls));
        work.done("runs %s (%s) on %s%s; %s"
                .formatted(
                        step.destination(),
                        Formats.count(calls.size(), "statement"),
                        step.connection(),
                        after,
                        checked));
    }

    private List<SqlCall> callsOf(StepSpec step) {
        return ((StepSpec.Sql) step.work()).text().read().calls(runner.grammar(step), ANY_TIME, "check");
    }

    private static String prepare(StepWork work, List<SqlCall> calls, Database database) {
        if (!database.preparesWithoutRunning()) {
            return "this database cannot check its SQL without running it";
        }
        InputTables tables = new InputTables(work.run);
        boolean knowsNames = work.inputs().stream()
                .allMatch(input -> input instanceof TableSpec table ? tables.hasLanded(table) : isRead(input, work));
        boolean allChecked = true;
        try (SqlTransaction transaction = database.begin(true)) {
            for (SqlCall call : calls) {
                // A batch can create something and then use it.
                knowsNames &= !call.text().contains(";");
                allChecked &= attempt(transaction, call, knowsNames, PreparedStatement::getMetaData) && knowsNames;
                knowsNames &= ONLY_CHANGES_ROWS.matcher(call.text()).lookingAt();
            }
        }
        return verdict(allChecked);
    }

    /** The steps before it run first, since it may read what they create. */
    private String runOnEmptyTables(StepWork work, List<SqlCall> calls) {
        List<Spec> upstream = work.run.pipeline().dependencies().upstreamOf(work.spec());
        InputTables tables = new InputTables(work.run);
        Map<String, List<SqlTable>> views = InputTables.byTarget(Pipeline.tablesAmong(upstream), tables::empty);
        runner.otherTargets(upstream)
                .forEach((target, landed) ->
                        views.computeIfAbsent(target, any -> new ArrayList<>()).addAll(0, landed));
        boolean knowsNames = upstream.stream()
                .allMatch(input -> input instanceof TableSpec table
                        ? tables.columnsOf(table).isPresent()
                        : input instanceof StepSpec || isRead(input, work));
        try (SqlTransaction scratch = runner.warehouse().emptyCopy(views)) {
            for (Spec earlier : upstream) {
                if (earlier instanceof StepSpec step
                        && step.enabled()
                        && step.connection().equals(work.spec().connection())) {
                    knowsNames &= runsCleanly(scratch, step);
                }
            }
            for (SqlCall call : calls) {
                knowsNames &= !PIVOT.matcher(call.text()).find();
                knowsNames &= attempt(scratch, call, knowsNames, PreparedStatement::execute);
            }
        }
        return verdict(knowsNames);
    }

    private boolean runsCleanly(SqlTransaction scratch, StepSpec step) {
        try {
            return callsOf(step).stream()
                    .allMatch(call -> !PIVOT.matcher(call.text()).find()
                            && attempt(scratch, call, false, PreparedStatement::execute));
        } catch (Failure e) {
            // That step's own check reports it.
            return false;
        }
    }

    private static boolean isRead(Spec input, StepWork work) {
        return input instanceof Listing && !work.run.pipeline().isUnread(input);
    }

    private interface Submission {
        void submit(PreparedStatement statement) throws SQLException;
    }

    /** Whether the database took the statement. Throws if it is surely wrong. */
    private static boolean attempt(
            SqlTransaction transaction, SqlCall call, boolean knowsNames, Submission submission) {
        try (PreparedStatement statement = transaction.connection().prepareStatement(call.text())) {
            SqlCall.bind(statement, call.values().iterator());
            submission.submit(statement);
            return true;
        } catch (SQLException e) {
            SqlTransaction.Fault fault = transaction.recoverFrom(e);
            if (fault == SqlTransaction.Fault.SYNTAX || (fault == SqlTransaction.Fault.UNKNOWN_NAME && knowsNames)) {
                throw transaction.explain(call.what(), e);
            }
            return false;
        }
    }

    private static String verdict(boolean namesToo) {
        return namesToo
                ? "its syntax and names are sound"
                : "its syntax is sound, and some names can be checked only by a run";
    }
}
