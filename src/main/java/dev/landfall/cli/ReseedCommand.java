package dev.landfall.cli;

import dev.landfall.config.BadConfig;
import dev.landfall.config.TableSpec;
import dev.landfall.plan.Request;
import dev.landfall.run.Mode;
import dev.landfall.run.Outcome;
import dev.landfall.run.Run;
import dev.landfall.run.Watcher;
import dev.landfall.table.Failure;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "reseed", description = "Drop one table from the mirror and land it again from nothing.")
final class ReseedCommand extends Subcommand {
    @Parameters(paramLabel = "ID", description = "The table's id.")
    String id = "";

    @Option(names = "--yes", description = "Confirm that the mirrored table may be dropped.")
    boolean yes;

    @Override
    int run(Landfall cli) {
        Workspace workspace = cli.workspace();
        TableSpec table = workspace.one(id);
        workspace.announceTarget();
        if (!yes) {
            throw new BadConfig("This drops %s, with any rows that the source no longer has. Add --yes to go on."
                    .formatted(table.target()));
        }
        return workspace.withEngine(engine -> {
            Outcome trial = engine.run(new Run(List.of(table), Mode.CHECK_AS_NEW, Request.PLAIN, Watcher.NONE))
                    .tables()
                    .get(0);
            if (trial.status() != Outcome.Status.OK) {
                throw new Failure(
                        "Nothing was dropped, since the table could not be landed again. " + trial.message(),
                        trial.cause());
            }
            workspace.zone.drop(table.target());
            cli.log("Dropped " + table.target() + ".");
            return Workspace.exitStatus(workspace.run(engine, List.of(table), Mode.LAND, Request.PLAIN));
        });
    }
}
