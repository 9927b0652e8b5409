package dev.landfall.cli;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.landfall.config.ConfigException;
import dev.landfall.config.Parsers;
import dev.landfall.data.QueryResults;
import dev.landfall.data.Times;
import dev.landfall.load.Counts;
import dev.landfall.status.RunEntry;
import dev.landfall.status.RunFiles;
import dev.landfall.status.StoredRuns;
import dev.landfall.util.Formats;
import dev.landfall.util.Json;
import dev.landfall.util.Names;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "history", description = "List the runs of the last 30 days that did work or failed.")
final class HistoryCommand extends Subcommand {

    @Parameters(paramLabel = "ID", description = "Table, step or route ids. * and ? match.")
    List<String> ids = new ArrayList<>();

    @Option(
            names = "--since",
            paramLabel = "TIME",
            description = "How long ago, such as 12h, or a date or time in UTC.")
    String since = RunFiles.DAYS_KEPT + "d";

    @Override
    int run(Landfall cli) {
        CommandContext context = cli.context();
        StoredRuns stored = new StoredRuns(
                context.targets.main().files(), context.config.settings().pipeline());
        List<Predicate<String>> names = ids.stream().map(HistoryCommand::naming).toList();
        List<StoredRuns.TableRun> runs =
                stored.since(start(), table -> names.isEmpty() || names.stream().anyMatch(name -> name.test(table)));
        // A table that has left the routes still has its past, so only a name without one must be in them.
        context.config.select(ids.stream()
                .filter(id -> runs.stream().map(StoredRuns.TableRun::table).noneMatch(naming(id)))
                .toList());
        if (cli.json) {
            cli.print(Json.text(runs));
        } else {
            print(new TextTable(cli.environment.out()), runs);
            runs.stream()
                    .filter(each -> each.run().status().isBad())
                    .collect(toMap(
                            each -> each.table() + ": " + each.run().message(),
                            each -> each.run().at(),
                            (earlier, later) -> later,
                            LinkedHashMap::new))
                    .forEach((cause, last) ->
                            cli.print(Formats.printable(cause + " (last at " + Formats.time(last) + ")")));
        }
        return Landfall.DONE;
    }

    /** The tables that a route lists have its id and a dot before their own. */
    private static Predicate<String> naming(String id) {
        return Names.glob(id).asMatchPredicate().or(table -> table.startsWith(id + "."));
    }

    private Instant start() {
        try {
            return Times.parseAsUtc(since)
                    .map(time -> time.toInstant(ZoneOffset.UTC))
                    .orElseGet(() -> Instant.now().minus(Parsers.duration(since)));
        } catch (IllegalArgumentException e) {
            throw new ConfigException(
                    "--since cannot be '%s'. Write 12h, 7d, 2026-01-31 or 2026-01-31T10:00:00.".formatted(since), e);
        }
    }

    private static void print(QueryResults grid, List<StoredRuns.TableRun> runs) {
        grid.begin(
                Stream.of("began", "table", "result", "what", "read", "sent", "deleted", "rejected", "seconds", "run")
                        .map(name -> new QueryResults.Heading(
                                name,
                                name.matches("read|sent|deleted|rejected|seconds")
                                        ? QueryResults.Kind.NUMBER
                                        : QueryResults.Kind.TEXT))
                        .toList());
        for (StoredRuns.TableRun each : runs) {
            RunEntry run = each.run();
            Counts counts = requireNonNullElse(run.counts(), Counts.NONE);
            grid.row(List.of(
                    Formats.time(run.at()),
                    each.table(),
                    run.status().toString(),
                    run.summary(),
                    Formats.number(counts.read()),
                    Formats.number(counts.sent()),
                    Formats.number(counts.deleted()),
                    Formats.number(counts.rejected()),
                    Formats.seconds(run.millis()).replace(" s", ""),
                    run.runId()));
        }
        grid.end();
    }
}
