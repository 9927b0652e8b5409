package dev.landfall.config;

import java.util.List;
import java.util.stream.Stream;

/** One option of a route. Checking, the JSON Schema and the test of the reference all start from these. */
public record RouteOption(String name, Form form, List<String> choices, String description) {
    public enum Form {
        TEXT,
        /** A text in which a variable must not change the structure. */
        SQL,
        FLAG,
        NUMBER,
        /** One text, or a list of them. */
        TEXTS,
        PAIRS,
        /** A list of mappings. */
        LIST,
        /** A list of names, each of which may come with options of its own. */
        ENTRIES
    }

    public static RouteOption text(String name, String description) {
        return new RouteOption(name, Form.TEXT, List.of(), description);
    }

    public static RouteOption sql(String name, String description) {
        return new RouteOption(name, Form.SQL, List.of(), description);
    }

    public static RouteOption flag(String name, String description) {
        return new RouteOption(name, Form.FLAG, List.of(), description);
    }

    public static RouteOption number(String name, String description) {
        return new RouteOption(name, Form.NUMBER, List.of(), description);
    }

    public static RouteOption texts(String name, String description) {
        return new RouteOption(name, Form.TEXTS, List.of(), description);
    }

    public static RouteOption pairs(String name, String description) {
        return new RouteOption(name, Form.PAIRS, List.of(), description);
    }

    public static RouteOption entries(String name, String description) {
        return new RouteOption(name, Form.ENTRIES, List.of(), description);
    }

    public static RouteOption choice(String name, Class<? extends Enum<?>> type, String description) {
        List<String> choices =
                Stream.of(type.getEnumConstants()).map(Object::toString).toList();
        return new RouteOption(name, Form.TEXT, choices, description);
    }

    public static List<String> names(List<RouteOption> options) {
        return options.stream().map(RouteOption::name).toList();
    }

    public static List<RouteOption> both(List<RouteOption> some, List<RouteOption> others) {
        return Stream.concat(some.stream(), others.stream()).toList();
    }
}
