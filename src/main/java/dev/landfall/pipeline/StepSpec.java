package dev.landfall.pipeline;

import dev.landfall.config.Location;
import dev.landfall.config.Timing;
import dev.landfall.fabric.FabricJob;
import dev.landfall.sql.ScriptFile;
import java.util.List;

/**
 * A {@code sql-step} or a {@code fabric-job}: work that follows on tables and other such work.
 *
 * @param after ids, route ids and globs
 * @param followsInputs whether a service starts it as soon as its inputs have run
 */
public record StepSpec(
        String id,
        String address,
        Location place,
        boolean enabled,
        String connection,
        List<String> after,
        Work work,
        Timing timing,
        boolean followsInputs)
        implements Spec {

    /** With a local target, the name of the built-in DuckDB, unless a connection has it. */
    public static final String WAREHOUSE = "warehouse";

    public sealed interface Work {}

    /** With {@code refreshes}, the mirrored database's SQL endpoint is brought up to date first. */
    public record SqlFile(ScriptFile file, boolean refreshes) implements Work {}

    public record Job(FabricJob job) implements Work {}

    @Override
    public Kind kind() {
        return Kind.STEP;
    }

    @Override
    public String destination() {
        return work instanceof Job job ? job.job.toString() : ((SqlFile) work).file.name();
    }
}
