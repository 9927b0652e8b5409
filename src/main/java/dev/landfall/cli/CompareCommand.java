package dev.landfall.cli;

import dev.landfall.load.Purpose;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "compare", description = "Compare the source with the mirrored table, row by row.")
final class CompareCommand extends Subcommand {
    @Parameters(paramLabel = "ID", description = "Table or route ids. * and ? match.")
    List<String> ids = new ArrayList<>();

    @Option(names = "--repair", description = "Send the rows that differ.")
    boolean repair;

    @Option(names = "--allow-mass-delete", description = "Repair even if over half of a table would be deleted.")
    boolean allowMassDelete;

    @Option(
            names = "--yes",
            description = "Repair even if another engine may have changed rows that cannot be compared.")
    boolean yes;

    @Override
    int run(Landfall cli) {
        return cli.context()
                .runOnce(
                        TableChoice.tables(ids),
                        repair ? new Purpose.Repair(allowMassDelete, yes) : new Purpose.Compare());
    }
}
