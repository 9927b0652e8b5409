package dev.landfall.cli;

import dev.landfall.load.Purpose;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "reread", description = "Read an incremental table again from an earlier watermark.")
final class RereadCommand extends Subcommand {
    @Parameters(paramLabel = "ID", description = "The table's id.")
    String id = "";

    @Option(
            names = "--from",
            required = true,
            paramLabel = "VALUE",
            description = "A number, date or time, as the watermark is.")
    String from = "";

    @Option(
            names = "--to",
            paramLabel = "VALUE",
            description = "The last value to read. The watermark then stays where it is.")
    @Nullable
    String to;

    @Override
    int run(Landfall cli) {
        return cli.context()
                .runOnce(new TableChoice(List.of(id), true, false, table -> {}), new Purpose.Reread(from, to));
    }
}
