package dev.landfall.cli;

import dev.landfall.config.BadConfig;
import dev.landfall.config.Config;
import dev.landfall.config.RouteWriter;
import dev.landfall.source.jdbc.Database;
import dev.landfall.source.jdbc.DatabaseSettings;
import dev.landfall.source.jdbc.Discovery;
import dev.landfall.source.jdbc.SourceName;
import dev.landfall.table.Json;
import dev.landfall.table.Names;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "discover", description = "Print routes for a connection's tables, with keys and watermarks.")
final class DiscoverCommand extends Subcommand {
    @Parameters(paramLabel = "CONNECTION", description = "A name under landfall.connections.")
    String connection = "";

    @Option(names = "--new", description = "Leave out tables that already have a route.")
    boolean onlyNew;

    @Override
    int run(Landfall cli) {
        Config config = cli.workspace().config;
        Map<String, DatabaseSettings> connections = config.settings().connections();
        DatabaseSettings settings = connections.get(connection);
        if (settings == null) {
            throw new BadConfig("There is no connection '%s'. %s"
                    .formatted(connection, Names.suggestion(connection, connections.keySet())));
        }
        List<Discovery.Proposal> proposals;
        try (Database database = new Database(settings)) {
            List<SourceName> routed = config.tables().stream()
                    .filter(table -> onlyNew && table.connection().equals(connection))
                    .flatMap(table -> Stream.ofNullable(table.source().table()))
                    .toList();
            proposals = Discovery.of(database, routed);
        }
        if (cli.json) {
            cli.print(Json.text(proposals));
        } else {
            RouteWriter writer = new RouteWriter(connection, config);
            proposals.forEach(proposal -> cli.print(writer.route(proposal)));
        }
        cli.log("Found %s. Save the routes in a file under %s."
                .formatted(
                        Words.count(proposals.size(), onlyNew ? "new table" : "table"),
                        cli.configFolder().resolve("sources")));
        if (!onlyNew
                && config.tables().stream().anyMatch(table -> table.connection().equals(connection))) {
            cli.log(
                    "Some tables of this connection already have routes, and would then land twice. Add --new to leave them out.");
        }
        return Landfall.DONE;
    }
}
