package dev.landfall.cli;

import dev.landfall.config.ConfigException;
import dev.landfall.load.Purpose;
import dev.landfall.load.Reseeder;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.target.Target;
import java.util.List;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "reseed", description = "Land one table again from nothing, in place of the rows that it has.")
final class ReseedCommand extends Subcommand {
    @Parameters(paramLabel = "ID", description = "The table's id.")
    String id = "";

    @Option(names = "--yes", description = "Confirm that the table's rows may be replaced.")
    boolean yes;

    @Override
    int run(Landfall cli) {
        CommandContext context = cli.context();
        Consumer<Spec> confirm = spec -> {
            String loss = spec instanceof TableSpec table
                            && Reseeder.discardsHistory(
                                    table,
                                    context.targets.named(table.targetName()).table(table.target()))
                    ? "The history of %s is discarded: only the source's current rows land again. "
                            .formatted(table.target())
                    : "";
            if (yes && !loss.isEmpty()) {
                cli.log(loss.strip());
            } else if (!yes) {
                throw new ConfigException(loss
                        + (spec instanceof TableSpec table
                                ? effect(table, context.targets.named(table.targetName()))
                                : "This runs %s as if it had never run.".formatted(id))
                        + " Add --yes to go on.");
            }
        };
        return context.runOnce(new TableChoice(List.of(id), true, true, confirm), new Purpose.Reseed());
    }

    private static String effect(TableSpec table, Target target) {
        String text = target.traits().replacesAtomically()
                ? "This replaces all rows of %s in %s, whoever wrote them. Earlier versions stay readable for the retention."
                : "This drops %s from %s, with any rows that the source no longer has.";
        return text.formatted(table.target(), target.location());
    }
}
