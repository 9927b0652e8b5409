package dev.landfall.pipeline;

import dev.landfall.config.Options;
import dev.landfall.config.RouteOption;
import dev.landfall.config.SettingsFile;
import dev.landfall.config.Yaml;
import dev.landfall.sql.Variables;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.snakeyaml.engine.v2.nodes.Node;

/** Reads {@code landfall.defaults}. Each route that takes a value checks it. */
record DefaultsReader(SettingsFile file, Variables variables) {
    private static final String PREFIX = "landfall.defaults.";

    /** These say which table or step a route is. */
    private static final List<String> NEVER_SHARED = List.of(
            "table",
            "entity",
            "object",
            "query",
            "sql",
            "file",
            "notebook",
            "pipeline",
            "targetTable",
            "after",
            "checks");

    private static Collection<RouteOption> options() {
        Map<String, RouteOption> byName = new TreeMap<>();
        RouteKind.ALL.stream()
                .flatMap(kind -> kind.options().stream())
                .filter(option -> option.form() != RouteOption.Form.ENTRIES && !NEVER_SHARED.contains(option.name()))
                .forEach(option -> byName.putIfAbsent(option.name(), option));
        return byName.values();
    }

    static List<String> keys() {
        return options().stream()
                .map(option -> PREFIX + option.name() + (option.form() == RouteOption.Form.PAIRS ? ".+" : ""))
                .toList();
    }

    Map<String, Options.Default> read() {
        Map<String, Options.Default> defaults = new HashMap<>();
        List<String> given = file.keysBelow("landfall.defaults").stream()
                .map(key -> key.replaceFirst("\\..*", ""))
                .toList();
        for (RouteOption option : options()) {
            String key = PREFIX + option.name();
            if (given.contains(option.name())) {
                value(option, key)
                        .ifPresent(value -> defaults.put(option.name(), new Options.Default(value, file.place(key))));
            }
        }
        return defaults;
    }

    private Optional<Node> value(RouteOption option, String key) {
        return switch (option.form()) {
            case PAIRS -> {
                Node pairs = Yaml.mapping();
                for (String name : file.keysBelow(key)) {
                    pairs = Yaml.with(
                            pairs, name, Yaml.text(file.text(key + "." + name).orElse("")));
                }
                yield Optional.of(pairs);
            }
            case TEXTS ->
                Optional.of(
                        Yaml.sequence(file.texts(key).stream().map(Yaml::text).toList()));
            // Quarkus would put a value in without regard to quotes.
            case SQL ->
                file.asWritten(key)
                        .map(sql -> new RouteVariables(variables, file.place(key), file.problems())
                                .inOption(option.name(), sql, file.place(key)))
                        .map(Yaml::text);
            default -> file.text(key).map(Yaml::text);
        };
    }
}
