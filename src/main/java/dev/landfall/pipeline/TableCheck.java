package dev.landfall.pipeline;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import java.util.ArrayList;
import java.util.List;
import org.snakeyaml.engine.v2.nodes.Node;

/** One of a route's {@code checks}. */
public sealed interface TableCheck {

    /** As results name it. */
    String name();

    record NotNull(List<String> columns) implements TableCheck {
        @Override
        public String name() {
            return "notNull " + String.join(", ", columns);
        }
    }

    record Unique(List<String> columns) implements TableCheck {
        @Override
        public String name() {
            return "unique " + String.join(", ", columns);
        }
    }

    record MinRows(int rows) implements TableCheck {
        @Override
        public String name() {
            return "minRows " + rows;
        }
    }

    /** {@code select} gives the offending rows. */
    record Query(String name, String select) implements TableCheck {}

    static List<TableCheck> read(Options route) {
        List<String> kinds = List.of("notNull", "unique", "minRows", "sql");
        List<TableCheck> checks = new ArrayList<>();
        for (Node item : route.items("checks")) {
            Options options = Options.of(
                    item,
                    "A check",
                    List.of("notNull", "unique", "minRows", "sql", "name"),
                    route.place("checks"),
                    route.problems());
            if (kinds.stream().filter(options::has).count() != 1) {
                options.problem(
                        "name",
                        "Each check has one of notNull, unique, minRows and sql, as in checks: [{notNull: [a]}, {minRows: 1}].");
            } else if (options.has("sql")) {
                checks.add(new Query(
                        options.value("name", TableCheck::ownName).orElse("sql " + (checks.size() + 1)),
                        options.text("sql").orElse("").replaceFirst("[;\\s]+$", "")));
            } else {
                options.unfit("name", "Only a check with sql has a name. Remove it.");
                checks.add(
                        options.has("notNull")
                                ? new NotNull(options.texts("notNull"))
                                : options.has("unique")
                                        ? new Unique(options.texts("unique"))
                                        : new MinRows(options.value("minRows", Parsers.between(0, Integer.MAX_VALUE))
                                                .orElse(0)));
            }
        }
        return checks;
    }

    /** Results go by their names. */
    private static String ownName(String text) {
        Parsers.require(
                !text.matches("compare|freshness|(notNull|unique|minRows) .*"),
                "choose a name that no other kind of check has");
        return text;
    }
}
