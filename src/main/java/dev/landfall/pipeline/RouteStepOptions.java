package dev.landfall.pipeline;

import dev.landfall.config.ConfigDir;
import dev.landfall.config.Options;
import dev.landfall.config.RouteOption;
import dev.landfall.config.SettingsFile;
import dev.landfall.data.RouteAddress;
import dev.landfall.data.TypeOverride;
import dev.landfall.transform.AddColumns;
import dev.landfall.transform.DropColumns;
import dev.landfall.transform.EachRow;
import dev.landfall.transform.FilterRows;
import dev.landfall.transform.HashColumns;
import dev.landfall.transform.RenameColumns;
import dev.landfall.transform.RouteStep;
import dev.landfall.util.Secret;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.nodes.MappingNode;

/** Reads the parameters of the steps that can stand before {@code direct:land}. */
record RouteStepOptions(ConfigDir dir, SettingsFile settings) {
    private static final RouteOption COLUMNS = RouteOption.texts("columns", "The columns.");
    private static final RouteOption IF_PRESENT =
            RouteOption.flag("ifPresent", "true passes over a name that the table lacks.");

    static final Map<String, List<RouteOption>> OPTIONS = new TreeMap<>(Map.of(
            "rename-columns",
            List.of(
                    RouteOption.pairs("columns", "New names by old ones."),
                    RouteOption.text("file", "A CSV of old and new names, in place of columns."),
                    IF_PRESENT),
            "drop-columns",
            List.of(COLUMNS, IF_PRESENT),
            "filter-rows",
            List.of(RouteOption.sql("where", "A DuckDB condition that a row must meet.")),
            "add-columns",
            List.of(RouteOption.pairs("columns", "DuckDB expressions, by the name of their new column.")),
            "each-row",
            List.of(
                    RouteOption.text("to", "direct:NAME, a route that gets each row as a map."),
                    RouteOption.pairs("columns", "The types of the columns that the route adds.")),
            "hash-columns",
            List.of(
                    COLUMNS,
                    RouteOption.text("salt", "A variable that holds the salt, as ${NAME}."),
                    RouteOption.text("saltFile", "A file that holds it, in place of salt."),
                    IF_PRESENT)));

    private static final Pattern REFERENCE = Pattern.compile("\\$\\{([\\w.-]+)}");

    RouteStep read(String kind, Options options) {
        return switch (kind) {
            case "rename-columns" -> rename(options);
            case "filter-rows" ->
                new FilterRows(required(kind, "where", options).text("where").orElse(""));
            case "each-row" ->
                new EachRow(
                        required(kind, "to", options)
                                .value("to", RouteAddress::parse)
                                .orElse(new RouteAddress("", "", 0)),
                        options.byColumn("columns", TypeOverride::parse));
            case "add-columns" -> addColumns(required(kind, "columns", options));
            case "drop-columns" ->
                new DropColumns(required(kind, "columns", options).texts("columns"), options.flag("ifPresent", false));
            default ->
                new HashColumns(
                        required(kind, "columns", options).texts("columns"),
                        salt(options),
                        options.flag("ifPresent", false));
        };
    }

    private static Options required(String kind, String option, Options options) {
        options.require(option, "%s needs %s.".formatted(kind, option));
        return options;
    }

    private static RouteStep addColumns(Options options) {
        Map<String, String> columns = options.byColumn("columns", Function.identity());
        if (options.node("columns").orElse(null) instanceof MappingNode pairs
                && pairs.getValue().isEmpty()) {
            options.problem("columns", "columns is empty. Fill it, or remove the step.");
        }
        return new AddColumns(columns);
    }

    private RouteStep rename(Options options) {
        if (options.has("columns") == options.has("file")) {
            options.problem("file", "rename-columns needs either columns or file.");
        }
        Map<String, String> names = options.text("file")
                .map(file ->
                        RenameFile.read(dir.resolve(file), dir.place(dir.path().resolve(file)), options.problems()))
                .orElseGet(() -> options.byColumn("columns", Function.identity()));
        // A file is usually a dictionary for many tables, each of which has only some of its names.
        return new RenameColumns(names, options.flag("ifPresent", options.has("file")));
    }

    private Secret salt(Options options) {
        if (options.has("salt") == options.has("saltFile")) {
            options.problem("salt", "hash-columns needs either salt or saltFile.");
        }
        Optional<String> file = options.text("saltFile");
        if (file.isPresent()) {
            return Secret.inFile(dir.resolve(file.get()));
        }
        return Secret.of(
                options.text("salt").flatMap(text -> lookUp(text, options)).orElse(""));
    }

    private Optional<String> lookUp(String text, Options options) {
        Matcher reference = REFERENCE.matcher(text);
        if (!reference.matches()) {
            options.problem(
                    "salt", "A salt is a secret and does not belong in a route. Write ${NAME}, or use saltFile.");
            return Optional.empty();
        }
        Optional<String> value = settings.lookUp(reference.group(1));
        if (value.isEmpty()) {
            options.problem("salt", "salt needs " + reference.group(1) + ", which is not set.");
        }
        return value;
    }
}
