package dev.landfall.cli;

import dev.landfall.config.BadConfig;
import dev.landfall.config.TableSpec;
import dev.landfall.plan.Request;
import dev.landfall.run.Mode;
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
        if (!yes) {
            workspace.announceTarget();
            throw new BadConfig("This drops %s, with any rows that the source no longer has. Add --yes to go on."
                    .formatted(table.target()));
        }
        return workspace.runOnce(List.of(table), Mode.LAND, Request.RESEED, false);
    }
}
