package dev.landfall.alert;

import static java.util.Objects.requireNonNull;

import dev.landfall.util.Formats;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** What Teams is told though no table has failed: changed columns, and rows that were quarantined. Not thread-safe. */
final class Notices {

    /** A source with a bad row in every run gets a card this often, with their sum. */
    private static final Duration REJECTS_INTERVAL = Duration.ofHours(1);

    private final List<AlertMessage.Notice> waiting = new ArrayList<>();
    private final Map<String, Long> rejects = new TreeMap<>();
    private final Map<String, Instant> rejectsToldAt = new HashMap<>();

    void add(String table, long newRejects, List<String> schemaChanges) {
        if (newRejects > 0) {
            rejects.merge(table, newRejects, Long::sum);
        }
        if (!schemaChanges.isEmpty()) {
            waiting.add(new AlertMessage.Notice(
                    table, "The schema has changed: " + String.join(", ", schemaChanges) + "."));
        }
    }

    /** They stay until they have been {@link #posted}. */
    List<AlertMessage.Notice> due(Instant now, boolean last) {
        for (String table : List.copyOf(rejects.keySet())) {
            if (last
                    || !rejectsToldAt
                            .getOrDefault(table, Instant.MIN)
                            .plus(REJECTS_INTERVAL)
                            .isAfter(now)) {
                waiting.add(new AlertMessage.Notice(
                        table,
                        Formats.count(requireNonNull(rejects.remove(table)), "row")
                                + " could not land, and went to its rejects table."));
                rejectsToldAt.put(table, now);
            }
        }
        return List.copyOf(waiting);
    }

    void posted(List<AlertMessage.Notice> notices) {
        notices.forEach(waiting::remove);
    }
}
