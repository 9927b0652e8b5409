package dev.landfall.pipeline;

import static java.util.stream.Collectors.toSet;

import dev.landfall.config.ConfigProblems;
import dev.landfall.config.Location;
import dev.landfall.config.RouteOption;
import dev.landfall.config.Yaml;
import dev.landfall.sql.Variables;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Puts the values of {@code landfall.variables} into the routes of one file. */
record RouteVariables(Variables variables, Location file, ConfigProblems problems) {
    private static final Set<String> SQL_OPTIONS = RouteKind.ALL.stream()
            .flatMap(kind -> kind.options().stream())
            .filter(option -> option.form() == RouteOption.Form.SQL)
            .map(RouteOption::name)
            .collect(toSet());

    Node expand(Node route) {
        if (OwnRoutes.startOf(route).isPresent()) {
            return Yaml.mapTexts(route, List.of(), (path, scalar) -> inCamelStep(scalar.getValue(), file.at(scalar)));
        }
        return Yaml.mapTexts(
                route, List.of(), (path, scalar) -> expand(path, scalar.getValue(), file.at(scalar), route));
    }

    private String expand(List<String> path, String text, Location place, Node route) {
        int parameters = path.indexOf("parameters");
        String option = path.isEmpty() ? "" : path.get(path.size() - 1);
        if (parameters < 0 && path.contains("steps")) {
            return inCamelStep(text, place);
        }
        if (path.contains("steps") && expressionsOf(route).contains(text)) {
            return inOption("where", text, place);
        }
        // A salt names a secret, which its step looks up by itself.
        return option.equals("salt") ? text : inOption(option, text, place);
    }

    /** Those of {@code add-columns}, which are SQL though they stand under the names of columns. */
    private static List<String> expressionsOf(Node route) {
        Node steps = Yaml.child(route, "route")
                .flatMap(node -> Yaml.child(node, "from"))
                .flatMap(node -> Yaml.child(node, "steps"))
                .orElse(route);
        return (steps instanceof SequenceNode list ? list.getValue() : List.<Node>of())
                .stream()
                        .filter(step -> RouteReader.uriOf(step).equals("kamelet:add-columns"))
                        .flatMap(step -> Yaml.child(step, "to")
                                .flatMap(to -> Yaml.child(to, "parameters"))
                                .flatMap(node -> Yaml.child(node, "columns"))
                                .stream())
                        .flatMap(columns ->
                                columns instanceof MappingNode pairs ? pairs.getValue().stream() : Stream.empty())
                        .flatMap(pair -> pair.getValueNode() instanceof ScalarNode text
                                ? Stream.of(text.getValue())
                                : Stream.empty())
                        .toList();
    }

    String inOption(String option, String text, Location place) {
        variables.warnings(text).forEach(warning -> problems.warn(place, warning));
        try {
            return SQL_OPTIONS.contains(option) ? variables.inSql(text) : variables.inText(text);
        } catch (IllegalArgumentException e) {
            problems.add(place, String.valueOf(e.getMessage()));
            return text;
        }
    }

    /** Camel has expressions of its own, in the same brackets. */
    private String inCamelStep(String text, Location place) {
        variables.values().forEach((name, value) -> {
            if (text.contains("${" + name + "}") && (value.contains("${") || value.contains("{{"))) {
                problems.add(
                        place,
                        "Camel would take the value of ${%s} for an expression. Change the value.".formatted(name));
            }
        });
        return variables.inText(text);
    }
}
