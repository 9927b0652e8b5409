package dev.landfall.config;

import dev.landfall.landing.TableName;
import dev.landfall.plan.Policy;
import dev.landfall.source.Source;
import dev.landfall.table.ReadOptions;
import org.jspecify.annotations.Nullable;

/**
 * One table as its route describes it.
 *
 * @param route the id of the route that carries it, which may carry others too
 * @param address that route's name in Camel
 * @param parallelism how many slices are read at once; null to decide by the machine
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
        Timing timing) {}
