package dev.landfall.cli;

import dev.landfall.config.TableSpec;
import dev.landfall.plan.Request;
import dev.landfall.run.Mode;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Land all tables, or those named, once.")
final class RunCommand extends Subcommand {
    @Parameters(paramLabel = "ID", description = "Table or route ids. * and ? match.")
    List<String> ids = new ArrayList<>();

    @Option(names = "--dry-run", description = "Read and check everything, but write nothing.")
    boolean dryRun;

    @Option(names = "--reconcile", description = "Read incremental tables whole, to find deletes and stragglers.")
    boolean reconcile;

    @Option(names = "--allow-mass-delete", description = "Go on even if over half of a table would be deleted.")
    boolean allowMassDelete;

    @Override
    int run(Landfall cli) {
        Workspace workspace = cli.workspace();
        List<TableSpec> tables = workspace.enabled(ids);
        Request request = new Request(reconcile, allowMassDelete, null);
        workspace.announceTarget();
        return workspace.withEngine(engine ->
                Workspace.exitStatus(workspace.run(engine, tables, dryRun ? Mode.DRY_RUN : Mode.LAND, request)));
    }
}
