package dev.landfall.cli;

import static dev.landfall.util.Formats.number;
import static dev.landfall.util.Formats.time;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.landfall.data.QueryResults;
import dev.landfall.data.Watermark;
import dev.landfall.fabric.Fabric;
import dev.landfall.fabric.MirrorReport;
import dev.landfall.fabric.TableReport;
import dev.landfall.load.Purpose;
import dev.landfall.load.Receipt;
import dev.landfall.load.RejectsTable;
import dev.landfall.load.RunFacts;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.pipeline.InvalidEntry;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.status.Outcome;
import dev.landfall.status.Pauses;
import dev.landfall.status.RunEntry;
import dev.landfall.status.StoredRuns;
import dev.landfall.status.TableHistory;
import dev.landfall.target.TableState;
import dev.landfall.target.Target;
import dev.landfall.util.Failure;
import dev.landfall.util.Formats;
import dev.landfall.util.Json;
import dev.landfall.util.Secret;
import dev.landfall.workflow.RunListener;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Show each table's watermark, last success, rows, and state in Fabric.")
final class StatusCommand extends Subcommand {
    @Parameters(paramLabel = "ID", description = "Table, step or route ids. * and ? match.")
    List<String> ids = new ArrayList<>();

    /**
     * @param rowsSent every row of every file, so updates and deletes too
     * @param unreported what to show for Fabric's state where it has no report of the table
     */
    private record TableStatus(
            String table,
            String target,
            String state,
            @Nullable String watermark,
            @Nullable Instant lastSuccess,
            long rowsSent,
            long files,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Long version,

            @JsonIgnore String unreported,
            @Nullable TableReport fabric,
            List<String> notes,
            List<RunEntry> runs,
            boolean paused,
            @Nullable Long rows,
            @Nullable Instant rowsCountedAt,
            @Nullable Long rejects,
            List<RunFacts.CheckResult> checks) {}

    @Override
    int run(Landfall cli) {
        CommandContext context = cli.context();
        if (context.config.listingsFor(ids).isEmpty()) {
            return show(cli, context, context.config, List.of());
        }
        return context.withEngine(engine -> {
            CommandContext.Listed listed = context.list(engine, ids, new Purpose.Check(true), RunListener.NONE);
            return show(cli, context, listed.config(), listed.readings());
        });
    }

    private int show(Landfall cli, CommandContext context, Pipeline config, List<Outcome> readings) {
        Map<String, MirrorReport> reports = new HashMap<>();
        context.targets
                .mirrors()
                .forEach((name, fabric) -> ask(cli, fabric).ifPresent(report -> reports.put(name, report)));
        Map<String, TableHistory> histories = new StoredRuns(
                        context.targets.main().files(),
                        context.config.settings().pipeline())
                .latest();
        Set<String> paused = new Pauses(
                        context.targets.main().files(),
                        context.config.settings().pipeline())
                .read();
        List<TableStatus> tables = new ArrayList<>();
        for (Spec spec : config.select(ids)) {
            TableHistory history = histories.getOrDefault(spec.id(), TableHistory.NONE);
            tables.add(
                    spec instanceof TableSpec table
                            ? status(
                                    context.targets.named(table.targetName()),
                                    Optional.ofNullable(reports.get(table.targetName())),
                                    table,
                                    history,
                                    paused.contains(spec.id()))
                            : status(spec, history, readings, paused.contains(spec.id())));
        }
        if (cli.json) {
            cli.print(Json.text(tables));
        } else {
            print(cli, tables, !reports.isEmpty());
        }
        return tables.stream().anyMatch(table -> table.state.matches("failed|stale")) ? Landfall.FAILED : Landfall.DONE;
    }

    private static Optional<MirrorReport> ask(Landfall cli, Fabric fabric) {
        try {
            return Optional.of(fabric.api().report());
        } catch (Failure e) {
            cli.log("Fabric's status is unknown. " + Secret.redact(e.getMessage()));
            return Optional.empty();
        }
    }

    private static TableStatus status(
            Target target, Optional<MirrorReport> report, TableSpec table, TableHistory history, boolean paused) {
        Long rejects = null;
        List<String> notes = new ArrayList<>();
        Optional<TableState> stored = Optional.empty();
        Optional<Checkpoint> checkpoint = Optional.empty();
        try {
            stored = target.table(table.target()).state();
            TableState current = stored.orElse(null);
            report.flatMap(known -> target.problemOf(known, table.target(), current))
                    .ifPresent(problem -> notes.add(Outcome.explain(new Failure(problem), table.id())));
            checkpoint = Checkpoint.of(stored);
            rejects = table.options().safeguards().quarantines()
                    ? RejectsTable.of(target, table).rows()
                    : null;
            history.decisive()
                    .filter(run -> run.status().isBad())
                    .ifPresent(run -> notes.add(String.valueOf(run.message())));
        } catch (Failure e) {
            notes.add(Outcome.explain(e, table.id()));
        }
        String state = notes.isEmpty() ? state(stored.orElse(null), checkpoint.orElse(null)) : "failed";
        if (state.matches("ok|not landed")) {
            Optional<Lapse> lapse = lapseOf(table, history, paused);
            lapse.map(Lapse::note).ifPresent(notes::add);
            state = lapse.map(Lapse::state).orElse(state);
        }
        checkpoint
                .map(known -> known.reconciled().blindBefore())
                .ifPresent(before -> notes.add(
                        "Rows deleted at the source before " + time(before) + " may still be in the mirror."));
        return new TableStatus(
                table.id(),
                table.destination(),
                table.enabled() ? state : "disabled",
                checkpoint
                        .flatMap(Checkpoint::watermark)
                        .map(Watermark::toString)
                        .orElse(null),
                history.lastSuccess(),
                checkpoint.map(Checkpoint::rowsSent).orElse(0L),
                stored.map(TableState::files).orElse(0L),
                stored.flatMap(TableState::version).orElse(null),
                report.map(known -> known.isRunning() ? "not seen" : known.status())
                        .orElse("-"),
                report.flatMap(known -> known.table(table.target())).orElse(null),
                notes.stream().distinct().toList(),
                history.runs(),
                paused,
                checkpoint
                        .map(any -> history.rows())
                        .map(TableHistory.Count::rows)
                        .orElse(null),
                history.rowsCountedAt().orElse(null),
                rejects,
                history.checks());
    }

    private record Lapse(String state, String note) {}

    /** Only {@code serve} follows a route's schedule, so here a table is stale only by a {@code staleAfter} of its own. */
    private static Optional<Lapse> lapseOf(TableSpec table, TableHistory history, boolean paused) {
        return history.lastFresh()
                .filter(fresh -> !paused
                        && table.enabled()
                        && table.timing().staleAfter() != null
                        && table.timing().staleAt(fresh).isBefore(Instant.now()))
                .map(fresh -> new Lapse("stale", "No run has succeeded since " + time(fresh) + "."))
                .or(() -> history.decisive()
                        .filter(run -> run.status() == Outcome.Status.WAITING)
                        .map(run -> new Lapse("waiting", String.valueOf(run.message()))));
    }

    /** Of all but tables, whose state is in the target. */
    private static TableStatus status(Spec spec, TableHistory history, List<Outcome> readings, boolean paused) {
        Optional<RunEntry> last =
                history.decisive().or(() -> history.runs().stream().findFirst());
        String state = last.map(run -> run.status().toString()).orElse("not run");
        List<String> notes = last.map(RunEntry::message).stream().toList();
        Optional<Outcome> reading =
                readings.stream().filter(each -> each.table().equals(spec.id())).findFirst();
        if (spec instanceof InvalidEntry entry) {
            state = "failed";
            notes = List.of(entry.problem());
        } else if (reading.isPresent()) {
            Receipt receipt = reading.get().receipt();
            state = receipt == null ? "failed" : "ok";
            notes = receipt == null ? List.of(String.valueOf(reading.get().message())) : receipt.notes();
        }
        state = spec.enabled() ? state : "disabled";
        return new TableStatus(
                spec.id(),
                spec.destination(),
                state,
                null,
                history.lastSuccess(),
                0,
                0,
                null,
                "-",
                null,
                notes,
                history.runs(),
                paused,
                null,
                null,
                null,
                List.of());
    }

    private static String state(@Nullable TableState stored, @Nullable Checkpoint checkpoint) {
        if (stored != null && stored.isDropping()) {
            return "half dropped";
        }
        if (checkpoint == null) {
            return "not landed";
        }
        return checkpoint.pending() == null ? "ok" : "half loaded";
    }

    private static void print(Landfall cli, List<TableStatus> tables, boolean mirrored) {
        List<String> names =
                new ArrayList<>(List.of("table", "target", "state", "watermark", "last success", "rows sent", "files"));
        boolean versioned = tables.stream().anyMatch(table -> table.version != null);
        if (versioned) {
            names.add("version");
        }
        boolean quarantines = tables.stream().anyMatch(table -> table.rejects != null);
        if (quarantines) {
            names.add("rejects");
        }
        if (mirrored) {
            names.addAll(List.of("in fabric", "rows applied", "last sync"));
        }
        QueryResults grid = new TextTable(cli.environment.out());
        grid.begin(names.stream()
                .map(name -> new QueryResults.Heading(
                        name,
                        name.matches("rows .*|files|version|rejects")
                                ? QueryResults.Kind.NUMBER
                                : QueryResults.Kind.TEXT))
                .toList());
        for (TableStatus table : tables) {
            String watermark = requireNonNullElse(table.watermark, "-");
            List<@Nullable String> row = new ArrayList<>(
                    List.of(table.table, table.target, table.state + (table.paused ? ", paused" : ""), watermark));
            row.addAll(List.of(time(table.lastSuccess), number(table.rowsSent), number(table.files)));
            if (versioned) {
                row.add(table.version == null ? "-" : table.version.toString());
            }
            if (quarantines) {
                row.add(table.rejects == null ? "-" : number(table.rejects));
            }
            TableReport fabric = table.fabric;
            if (fabric != null) {
                row.addAll(List.of(fabric.status(), number(fabric.processedRows()), time(fabric.lastSync())));
            } else if (mirrored) {
                row.addAll(List.of(table.unreported, "-", "-"));
            }
            grid.row(row);
        }
        grid.end();
        tables.forEach(table -> table.notes.forEach(note -> cli.print(Formats.printable(table.table + ": " + note))));
    }
}
