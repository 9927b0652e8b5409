package dev.landfall.cli;

import dev.landfall.config.ConfigException;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.RouteWriter;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.Connector;
import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.Source;
import dev.landfall.source.TableFilter;
import dev.landfall.source.jdbc.DatabaseSettings;
import dev.landfall.util.Formats;
import dev.landfall.util.Json;
import dev.landfall.util.Names;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "discover", description = "Print routes for a connection's tables, with keys and watermarks.")
final class DiscoverCommand extends Subcommand {
    @Parameters(paramLabel = "CONNECTION", description = "A name under landfall.connections.")
    String connection = "";

    @Option(names = "--new", description = "Leave out tables that already have a route.")
    boolean onlyNew;

    @Option(
            names = "--include",
            paramLabel = "PATTERN",
            description = "Only tables such as 'sales.*'. Can be repeated.")
    List<String> include = new ArrayList<>();

    @Option(
            names = "--exclude",
            paramLabel = "PATTERN",
            description = "Leave out tables such as '*.tmp_*'. Can be repeated.")
    List<String> exclude = new ArrayList<>();

    @Option(
            names = "--short",
            description = "For a database: print one route with wildcards, which also lands tables that appear later.")
    boolean inShort;

    @Override
    int run(Landfall cli) {
        Pipeline config = cli.context().config;
        Map<String, ConnectionSettings> connections = config.settings().connections();
        ConnectionSettings settings = connections.get(connection);
        if (settings == null) {
            throw new ConfigException("There is no connection '%s'. %s"
                    .formatted(connection, Names.suggestion(connection, connections.keySet())));
        }
        if (inShort && !(settings instanceof DatabaseSettings)) {
            throw new ConfigException(
                    "--short is for databases, and '%s' is %s. Leave it out.".formatted(connection, settings.what()));
        }
        TableFilter filter = new TableFilter(include, exclude);
        RouteWriter writer = new RouteWriter(connection, config);
        List<Source> routed = config.tables().stream()
                .filter(table -> table.connection().equals(connection))
                .map(TableSpec::source)
                .toList();
        List<DiscoveredTable> discoveredTables;
        try (Connector connector = settings.newConnector()) {
            discoveredTables = connector.discover(onlyNew ? routed : List.of(), filter).stream()
                    .filter(table -> !(onlyNew && writer.isMatched(table)))
                    .toList();
        }
        if (cli.json) {
            cli.print(Json.text(discoveredTables));
        } else if (inShort && !discoveredTables.isEmpty()) {
            cli.print(writer.shortRoute(discoveredTables, filter));
        } else {
            discoveredTables.forEach(discovered -> cli.print(writer.route(discovered)));
        }
        if (discoveredTables.isEmpty() && !include.isEmpty() && !onlyNew) {
            throw new ConfigException("No table matches %s. Give --include once for each pattern."
                    .formatted(String.join(" or ", include)));
        }
        cli.log("Found %s. Save the routes in a file under %s."
                .formatted(
                        Formats.count(discoveredTables.size(), onlyNew ? "new table" : "table"),
                        cli.configFolder().resolve("sources")));
        if (!onlyNew && (!routed.isEmpty() || discoveredTables.stream().anyMatch(writer::isMatched))) {
            cli.log(
                    "Some tables of this connection already have routes, and would then land twice. Add --new to leave them out.");
        }
        return Landfall.DONE;
    }
}
