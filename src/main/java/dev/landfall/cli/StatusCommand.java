package dev.landfall.cli;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.config.TableSpec;
import dev.landfall.landing.JournalRecord;
import dev.landfall.landing.LandingZone;
import dev.landfall.mirror.Results;
import dev.landfall.plan.Checkpoint;
import dev.landfall.run.Outcome;
import dev.landfall.run.StatusFile;
import dev.landfall.table.Failure;
import dev.landfall.table.Json;
import dev.landfall.table.Watermark;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "status", description = "Show each table's watermark, last success and rows.")
final class StatusCommand extends Subcommand {
    @Parameters(paramLabel = "ID", description = "Table or route ids. * and ? match.")
    List<String> ids = new ArrayList<>();

    /** {@code rowsSent} counts every row of every file, so updates and deletes too. */
    private record TableStatus(
            String table,
            String target,
            String state,
            @Nullable String watermark,
            @Nullable Instant lastSuccess,
            long rowsSent,
            long files,
            List<String> notes,
            List<StatusFile.Entry> runs) {}

    @Override
    int run(Landfall cli) {
        Workspace workspace = cli.workspace();
        Map<String, StatusFile.History> histories =
                new StatusFile(workspace.zone, workspace.config.settings().pipeline()).read();
        List<TableStatus> tables = workspace.config.select(ids).stream()
                .map(table ->
                        status(workspace.zone, table, histories.getOrDefault(table.id(), StatusFile.History.NONE)))
                .toList();
        if (cli.json) {
            cli.print(Json.text(tables));
        } else {
            print(cli, tables);
        }
        return tables.stream().anyMatch(table -> table.state.equals("failed")) ? Landfall.FAILED : Landfall.DONE;
    }

    private static TableStatus status(LandingZone zone, TableSpec table, StatusFile.History history) {
        List<String> notes = new ArrayList<>();
        Optional<JournalRecord> record = Optional.empty();
        Optional<Checkpoint> checkpoint = Optional.empty();
        try {
            record = zone.state(table.target()).map(LandingZone.TableState::record);
            checkpoint = record.flatMap(current -> Checkpoint.from(current.checkpoint()));
            history.runs().stream()
                    .limit(1)
                    .filter(run -> run.status() == Outcome.Status.FAILED)
                    .forEach(run -> notes.add(String.valueOf(run.message())));
        } catch (Failure e) {
            notes.add(Outcome.explain(e, table.id()));
        }
        String state = notes.isEmpty() ? state(record.orElse(null), checkpoint.orElse(null)) : "failed";
        checkpoint
                .map(known -> known.reconciled().blindBefore())
                .ifPresent(time -> notes.add(
                        "Rows deleted at the source before " + Words.time(time) + " may still be in the mirror."));
        return new TableStatus(
                table.id(),
                table.target().toString(),
                table.enabled() ? state : "disabled",
                checkpoint
                        .flatMap(Checkpoint::watermark)
                        .map(Watermark::toString)
                        .orElse(null),
                history.lastSuccess(),
                checkpoint.map(Checkpoint::rowsSent).orElse(0L),
                record.map(current -> current.nextFile() - 1).orElse(0L),
                notes,
                history.runs());
    }

    private static String state(@Nullable JournalRecord record, @Nullable Checkpoint checkpoint) {
        if (record != null && record.dropping()) {
            return "half dropped";
        }
        if (checkpoint == null) {
            return "not landed";
        }
        return checkpoint.pending() == null ? "ok" : "half loaded";
    }

    private static void print(Landfall cli, List<TableStatus> tables) {
        Results grid = new Grid(cli.surroundings.out());
        grid.begin(Stream.of("table", "target", "state", "watermark", "last success", "rows sent", "files")
                .map(name -> new Results.Heading(
                        name, name.matches("rows sent|files") ? Results.Kind.NUMBER : Results.Kind.TEXT))
                .toList());
        tables.forEach(table -> grid.row(List.of(
                table.table,
                table.target,
                table.state,
                requireNonNullElse(table.watermark, "-"),
                Words.time(table.lastSuccess),
                Words.number(table.rowsSent),
                Words.number(table.files))));
        grid.end();
        tables.forEach(table -> table.notes.forEach(note -> cli.print(Words.printable(table.table + ": " + note))));
    }
}
