package dev.landfall.workflow;

import dev.landfall.pipeline.StepSpec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.sql.Script;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a step or a curated table is about to do.
 *
 * @param changed the tables that have changed since its last success
 * @param next what to store if it succeeds
 */
public record DueStep(
        WorkItem item,
        Instant lastSuccess,
        List<TableSpec> changed,
        StepLog.Success next,
        @Nullable Script script) implements StepPlan {
    StepSpec spec() {
        return item.step();
    }
}
