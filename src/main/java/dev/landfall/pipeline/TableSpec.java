package dev.landfall.pipeline;

import dev.landfall.config.Location;
import dev.landfall.config.Timing;
import dev.landfall.data.TableName;
import dev.landfall.data.WriteMode;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.Source;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.target.TargetSettings;
import dev.landfall.target.Targets;
import dev.landfall.target.WriteOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One table as its route describes it.
 *
 * @param address that route's name in Camel
 * @param parallelism how many slices are read at once; null to decide by the machine
 * @param step what makes it, if it is a curated table
 */
public record TableSpec(
        String id,
        String route,
        String address,
        Location place,
        boolean enabled,
        String connection,
        TableName target,
        Placement placement,
        Source source,
        ReadOptions read,
        LoadOptions options,
        @Nullable String deletedFlag,
        @Nullable String reseedEpoch,
        @Nullable Integer parallelism,
        Timing timing,
        @Nullable Archive archive,
        @Nullable Provenance provenance,
        @Nullable StepSpec step)
        implements Spec {

    /**
     * Where published files are kept too.
     *
     * @param retention null for ever
     */
    public record Archive(
            @Nullable Path folder,
            @Nullable OneLakeUrl lakehouse,
            @Nullable Duration retention) {}

    /** Which target has the table, and how it is written there. */
    public record Placement(String targetName, TargetSettings settings, WriteOptions write) {}

    /** With this one's other options, for a table that a listing names. */
    TableSpec listed(
            String newId,
            TableName newTarget,
            Source newSource,
            ReadOptions newRead,
            WriteMode mode,
            LoadOptions newOptions,
            boolean isEnabled,
            Provenance from) {
        Placement newPlacement =
                new Placement(placement.targetName, placement.settings, placement.write.withMode(mode));
        return new TableSpec(
                newId,
                route,
                address,
                place,
                isEnabled,
                connection,
                newTarget,
                newPlacement,
                newSource,
                newRead,
                newOptions,
                deletedFlag,
                reseedEpoch,
                parallelism,
                timing,
                archive,
                from,
                null);
    }

    TableSpec madeBy(StepSpec maker) {
        return new TableSpec(
                id,
                route,
                address,
                place,
                enabled,
                connection,
                target,
                placement,
                source,
                read,
                options,
                deletedFlag,
                reseedEpoch,
                parallelism,
                timing,
                archive,
                null,
                maker);
    }

    @Override
    public Optional<StepSpec> asStep() {
        return Optional.ofNullable(step);
    }

    @Override
    public Kind kind() {
        return Kind.TABLE;
    }

    @Override
    public String destination() {
        return targetName().equals(Targets.MAIN) ? target.toString() : targetName() + ":" + target;
    }

    public String targetName() {
        return placement.targetName;
    }

    public WriteOptions write() {
        return placement.write;
    }

    /** Equal for two routes that would land in one table. */
    public String identity() {
        return identityOf(target);
    }

    String identityOf(TableName inSameTarget) {
        return targetName() + ":" + placement.settings.qualified(inSameTarget).identity();
    }
}
