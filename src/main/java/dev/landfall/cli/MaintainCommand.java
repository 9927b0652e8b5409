package dev.landfall.cli;

import dev.landfall.config.ConfigException;
import dev.landfall.fabric.Fabric;
import dev.landfall.load.Purpose;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "maintain", description = "Compact Delta tables, and remove files that are older than the retention.")
final class MaintainCommand extends Subcommand {
    @Parameters(paramLabel = "ID", description = "Table or route ids. * and ? match.")
    List<String> ids = new ArrayList<>();

    @Option(
            names = "--v-order",
            description = "In a Lakehouse, also run Fabric's table maintenance job, which applies V-Order.")
    boolean vOrder;

    @Override
    int run(Landfall cli) {
        CommandContext context = cli.context();
        if (vOrder
                && context.targets.all().values().stream()
                        .flatMap(target -> target.fabric().stream())
                        .allMatch(Fabric::mirrors)) {
            throw new ConfigException("--v-order needs a target that is a Lakehouse in Fabric.");
        }
        return context.runOnce(TableChoice.tables(ids), new Purpose.Maintain(vOrder));
    }
}
