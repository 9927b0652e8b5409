package dev.landfall.cli;

import dev.landfall.config.BadConfig;
import dev.landfall.landing.Storage;
import dev.landfall.landing.local.LocalStorage;
import dev.landfall.landing.onelake.ZoneUrl;
import dev.landfall.mirror.inspect.Inspection;
import dev.landfall.mirror.inspect.Inspector;
import dev.landfall.run.Words;
import dev.landfall.table.Json;
import java.io.File;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "inspect", description = "Check any landing zone, ours or not, against Fabric's contract.")
final class InspectCommand extends Subcommand {
    @Parameters(
            paramLabel = "PATH",
            description = "A folder, or a landing zone URL. A URL is signed in to as the config's target is.")
    String path = "";

    @Override
    int run(Landfall cli) {
        Inspection inspection = Inspector.inspect(storage(cli));
        if (cli.json) {
            cli.print(Json.text(inspection));
        } else {
            inspection
                    .findings()
                    .forEach(finding -> cli.print(
                            Words.printable(Words.padded(finding.rule().isFault() ? "FAULT" : "note", 8)
                                    + finding.place() + ": " + finding.message())));
            cli.print("%s, %s: %s, %s."
                    .formatted(
                            Words.count(inspection.tables(), "table"),
                            Words.count(inspection.files(), "file"),
                            Words.count(inspection.faults(), "fault"),
                            Words.count(inspection.findings().size() - inspection.faults(), "note")));
        }
        return inspection.faults() == 0 ? Landfall.DONE : Landfall.FAILED;
    }

    private Storage storage(Landfall cli) {
        if (!ZoneUrl.isUrl(path)) {
            if (!new File(path).isDirectory()) {
                throw new BadConfig("There is no folder %s. Name a landing zone's folder or URL.".formatted(path));
            }
            return new LocalStorage(Path.of(path));
        }
        ZoneUrl url;
        try {
            url = ZoneUrl.parse(path);
        } catch (IllegalArgumentException e) {
            throw new BadConfig("PATH " + e.getMessage(), e);
        }
        // The token goes only to the host that the config already trusts with it.
        return cli.workspace()
                .destination
                .fabric()
                .filter(fabric -> fabric.settings().url().origin().equalsIgnoreCase(url.origin()))
                .orElseThrow(() -> new BadConfig(
                        "inspect signs in as the config's target does. Use a config whose landfall.target.url is on "
                                + url.origin() + "."))
                .storage(url);
    }
}
