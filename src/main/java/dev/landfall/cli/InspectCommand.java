package dev.landfall.cli;

import dev.landfall.config.ConfigException;
import dev.landfall.storage.LocalStorage;
import dev.landfall.storage.Storage;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.target.TargetKind;
import dev.landfall.target.inspect.Inspection;
import dev.landfall.util.Formats;
import dev.landfall.util.Json;
import java.io.File;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "inspect",
        description = "Check any landing zone or Delta tables, ours or not, against Fabric's contract.")
final class InspectCommand extends Subcommand {
    @Parameters(
            paramLabel = "PATH",
            description =
                    "A folder, a landing zone URL or a Lakehouse's Tables. A URL is signed in to as the config's target is.")
    String path = "";

    @Override
    int run(Landfall cli) {
        Storage storage = storage(cli);
        Inspection inspection = TargetKind.all().stream()
                .flatMap(kind -> kind.inspect(storage).stream())
                .findFirst()
                .orElseThrow();
        if (cli.json) {
            cli.print(Json.text(inspection));
        } else {
            inspection.findings().forEach(finding -> {
                String label = Formats.padded(finding.rule().isFault() ? "FAULT" : "note", 8);
                cli.print(Formats.printable(label + finding.place() + ": " + finding.message()));
            });
            String seen =
                    Formats.count(inspection.tables(), "table") + ", " + Formats.count(inspection.files(), "file");
            String notes = Formats.count(inspection.findings().size() - inspection.faults(), "note");
            cli.print("%s: %s, %s.".formatted(seen, Formats.count(inspection.faults(), "fault"), notes));
        }
        return inspection.faults() == 0 ? Landfall.DONE : Landfall.FAILED;
    }

    private Storage storage(Landfall cli) {
        if (!OneLakeUrl.isUrl(path)) {
            if (!new File(path).isDirectory()) {
                throw new ConfigException(
                        "There is no folder %s. Name a landing zone's folder or URL.".formatted(path));
            }
            return new LocalStorage(Path.of(path));
        }
        OneLakeUrl url;
        try {
            url = OneLakeUrl.endsInTables(path) ? OneLakeUrl.parseTables(path) : OneLakeUrl.parse(path);
        } catch (IllegalArgumentException e) {
            throw new ConfigException("PATH " + e.getMessage(), e);
        }
        // The token goes only to the host that the config already trusts with it.
        return cli.context().targets.all().values().stream()
                .flatMap(target -> target.fabric().stream())
                .filter(fabric -> fabric.settings().url().origin().equalsIgnoreCase(url.origin()))
                .findFirst()
                .orElseThrow(() -> new ConfigException(
                        "inspect signs in as the config's target does. Use a config whose landfall.target.url is on "
                                + url.origin() + "."))
                .storage(url);
    }
}
