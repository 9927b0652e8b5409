package dev.landfall.cli;

import dev.landfall.config.ConfigException;
import dev.landfall.load.Purpose;
import dev.landfall.load.Receipt;
import dev.landfall.load.RejectsTable;
import dev.landfall.load.RunFacts;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Shard;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.status.Outcome;
import dev.landfall.status.RunHistory;
import dev.landfall.target.Target;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Failure;
import dev.landfall.util.Formats;
import dev.landfall.util.Json;
import dev.landfall.workflow.Run;
import dev.landfall.workflow.RunListener;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "drop", description = "Delete one table from its target, with its state and its rejects.")
final class DropCommand extends Subcommand {

    @Parameters(paramLabel = "ID", description = "The table's id. Its route may have enabled: false.")
    String id = "";

    @Option(names = "--yes", description = "Confirm that the table may be deleted.")
    boolean yes;

    private record Dropped(String table, String target, boolean dropped, boolean rejectsDropped) {}

    @Override
    int run(Landfall cli) {
        CommandContext context = cli.context();
        List<String> ids = List.of(id);
        return context.config.listingsFor(ids).isEmpty()
                ? drop(cli, context, context.config)
                : context.withEngine(engine -> drop(
                        cli,
                        context,
                        context.list(engine, ids, new Purpose.Check(true), RunListener.NONE)
                                .config()));
    }

    private int drop(Landfall cli, CommandContext context, Pipeline config) {
        Spec spec = config.specs().stream()
                .filter(each -> each.id().equals(id))
                .findFirst()
                .orElseThrow(() -> config.unknownId(id));
        if (!(spec instanceof TableSpec table)) {
            throw new ConfigException("This command is for one table, and '%s' is a %s.".formatted(id, spec.kind()));
        }
        config.tables().stream()
                .filter(other -> other.enabled()
                        && !other.id().equals(id)
                        && other.identity().equals(table.identity()))
                .findFirst()
                .ifPresent(other -> {
                    throw new ConfigException("'%s' now lands in %s. To delete that table, name it."
                            .formatted(other.id(), table.destination()));
                });
        Target target = context.targets.named(table.targetName());
        if (!yes) {
            throw new ConfigException(
                    "This deletes %s from %s for good, with every earlier version and its rejects. Add --yes to go on."
                            .formatted(table.target(), target.location()));
        }
        boolean existed = remove(target, table);
        boolean hadRejects = table.target().canHaveRejects()
                && RejectsTable.of(target, table).remove();
        if (existed || hadRejects) {
            record(cli, context, table);
        }
        cli.print(
                cli.json
                        ? Json.text(new Dropped(id, table.destination(), existed, hadRejects))
                        : Formats.printable(
                                (existed ? "Dropped " + table.destination() : table.destination() + " was not there")
                                        + (hadRejects ? ". Its rejects are dropped." : ".")));
        if (table.archive() != null) {
            cli.log("Its archive stays, with the rows that were copied there.");
        }
        if (table.enabled()) {
            cli.log("Its next run lands it again. To prevent that, remove its route or set enabled: false.");
        }
        return Landfall.DONE;
    }

    private static boolean remove(Target target, TableSpec table) {
        try {
            return target.table(table.target()).remove();
        } catch (Failure e) {
            throw new Failure(Outcome.explain(e, table.id()), e);
        }
    }

    private static void record(Landfall cli, CommandContext context, TableSpec table) {
        RunHistory history = new RunHistory(
                context.targets.main().files(), context.config.settings().pipeline(), Shard.WHOLE);
        Run run = new Run(
                context.config, List.of(), Purpose.Load.PLAIN, context.targets, new Cancellation(), RunListener.NONE);
        history.add(
                run.context(),
                new Outcome(
                        table.id(),
                        table.kind(),
                        table.destination(),
                        Outcome.Status.OK,
                        0,
                        Receipt.of(Receipt.DROPPED),
                        RunFacts.EMPTIED,
                        null,
                        null));
        history.save().ifPresent(cli::log);
    }
}
