package dev.landfall.pipeline;

import static java.util.stream.Collectors.toSet;

import dev.landfall.config.ConfigProblems;
import dev.landfall.config.Location;
import dev.landfall.config.RouteOption;
import dev.landfall.config.Yaml;
import dev.landfall.sql.Variables;
import java.util.List;
import java.util.Set;
import org.snakeyaml.engine.v2.nodes.Node;

/** Puts the values of {@code landfall.variables} into the routes of one file. */
record RouteVariables(Variables variables, Location file, ConfigProblems problems) {
    private static final Set<String> SQL_OPTIONS = RouteKind.ALL.stream()
            .flatMap(kind -> kind.options().stream())
            .filter(option -> option.form() == RouteOption.Form.SQL)
            .map(RouteOption::name)
            .collect(toSet());

    Node expand(Node route) {
        return Yaml.mapTexts(route, List.of(), (path, scalar) -> expand(path, scalar.getValue(), file.at(scalar)));
    }

    private String expand(List<String> path, String text, Location place) {
        int parameters = path.indexOf("parameters");
        String option = path.isEmpty() ? "" : path.get(path.size() - 1);
        if (parameters < 0 && path.contains("steps")) {
            return inCamelStep(text, place);
        }
        // A salt names a secret, which its step looks up by itself.
        return option.equals("salt") ? text : inOption(option, text, place);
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
