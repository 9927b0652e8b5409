package dev.landfall.run;

import java.time.Instant;
import java.util.List;

/**
 * A finished run.
 *
 * @param warnings what went wrong around the tables without changing how they ended
 */
public record Report(String runId, Instant began, List<Outcome> tables, List<String> warnings) {
    public long count(Outcome.Status status) {
        return tables.stream().filter(table -> table.status() == status).count();
    }
}
