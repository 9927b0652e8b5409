package dev.landfall.config;

import dev.landfall.landing.TableName;
import dev.landfall.landing.onelake.ZoneUrl;
import dev.landfall.plan.Policy;
import dev.landfall.source.Source;
import dev.landfall.sql.Row;
import dev.landfall.table.ReadOptions;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One table as its route describes it.
 *
 * @param address that route's name in Camel
 * @param parallelism how many slices are read at once; null to decide by the machine
 * @param listing set if a control table lists it
 */
public record TableSpec(
        String id,
        String route,
        String address,
        Place place,
        boolean enabled,
        String connection,
        TableName target,
        Source source,
        ReadOptions read,
        Policy policy,
        @Nullable String deletedFlag,
        @Nullable String reseedEpoch,
        @Nullable Integer parallelism,
        Timing timing,
        @Nullable Archive archive,
        @Nullable Listing listing)
        implements Spec {

    /**
     * Where published files are kept too.
     *
     * @param retention null for ever
     */
    public record Archive(
            @Nullable Path folder,
            @Nullable ZoneUrl lakehouse,
            @Nullable Duration retention) {}

    /** The row of a control table that a table comes from. */
    public record Listing(ControlSpec control, Row row) {}

    @Override
    public Kind kind() {
        return Kind.TABLE;
    }

    @Override
    public String destination() {
        return target.toString();
    }
}
