package dev.landfall.pipeline;

import dev.landfall.config.Location;
import dev.landfall.config.Timing;
import dev.landfall.data.TableName;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.Source;
import dev.landfall.source.jdbc.SourceName;
import dev.landfall.sql.Row;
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
 * @param controlRow set if a control table lists it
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
        @Nullable ControlRow controlRow)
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

    /** The row of a control table that a table comes from. */
    public record ControlRow(ControlSpec control, Row row) {
        public String sourceTable() {
            return new SourceName(
                            value(ControlSpec.Field.SOURCE_SCHEMA).orElse(null),
                            value(ControlSpec.Field.SOURCE_NAME).orElseThrow())
                    .toString();
        }

        public Optional<String> value(ControlSpec.Field field) {
            return control.value(row, field);
        }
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
    String identity() {
        return targetName() + ":" + placement.settings.qualified(target).identity();
    }
}
