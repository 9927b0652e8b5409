package dev.landfall.pipeline;

import dev.landfall.config.Location;
import dev.landfall.config.Timing;
import dev.landfall.fabric.FabricJob;
import dev.landfall.sql.ScriptFile;
import dev.landfall.sql.SqlText;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Work that follows on tables and other such work: a {@code sql-step}, a {@code fabric-job}, or what makes a curated table.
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
        boolean followsInputs,
        @Nullable Provenance provenance)
        implements Spec {
    /** With a local target, the name of the built-in DuckDB, unless a connection has it. */
    public static final String WAREHOUSE = "warehouse";

    /** In place of a connection, for a curated table that is made in this process. */
    public static final String DUCKDB = "(duckdb)";

    static final String FABRIC = "fabric";

    public sealed interface Work {}

    public sealed interface Sql extends Work {
        SqlText text();

        /** Whether its inputs' SQL endpoint is brought up to date first. */
        boolean refreshes();
    }

    public record SqlFile(ScriptFile text, boolean refreshes) implements Sql {}

    public record Select(SqlText text, boolean refreshes) implements Sql {}

    public record Job(FabricJob job) implements Work {}

    /** With this one's other options, for a row of a job control table. */
    StepSpec listed(
            String newId, boolean isEnabled, String newConnection, List<String> inputs, Work newWork, ControlRow row) {
        return new StepSpec(
                newId,
                address,
                place,
                isEnabled,
                newConnection,
                inputs,
                newWork,
                timing,
                followsInputs && !inputs.isEmpty(),
                new Provenance(row.control(), row));
    }

    @Override
    public Kind kind() {
        return Kind.STEP;
    }

    @Override
    public String route() {
        return provenance == null ? id : provenance.listing().id();
    }

    @Override
    public Optional<StepSpec> asStep() {
        return Optional.of(this);
    }

    @Override
    public String destination() {
        return work instanceof Job job
                ? job.job.toString().strip()
                : ((Sql) work).text().name();
    }
}
