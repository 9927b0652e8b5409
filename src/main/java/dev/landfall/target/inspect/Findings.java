package dev.landfall.target.inspect;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Collects findings. A fault that repeats in file after file of a table is given a few times and then counted. */
public final class Findings {
    private static final int MOST_ALIKE = 3;

    private final List<Finding> kept = new ArrayList<>();
    private final Map<Finding.Rule, Integer> inThisTable = new EnumMap<>(Finding.Rule.class);

    public void add(Finding.Rule rule, String place, String message) {
        if (inThisTable.merge(rule, 1, Integer::sum) <= MOST_ALIKE) {
            kept.add(new Finding(rule, place, message));
        }
    }

    public void endOf(String folder) {
        inThisTable.forEach((rule, count) -> {
            if (count > MOST_ALIKE) {
                kept.add(new Finding(
                        rule,
                        folder,
                        "There are %d more findings of the kind '%s'.".formatted(count - MOST_ALIKE, rule)));
            }
        });
        inThisTable.clear();
    }

    public Inspection inspection(int tables, long files) {
        return new Inspection(
                tables,
                files,
                kept.stream().filter(finding -> finding.rule().isFault()).count(),
                List.copyOf(kept));
    }
}
