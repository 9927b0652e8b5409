package dev.landfall.fabric;

import org.jspecify.annotations.Nullable;

/**
 * The item that a landing zone belongs to.
 *
 * @param sqlHost null until Fabric has provisioned the SQL endpoint
 */
public record MirroredDatabase(
        String type,
        String name,
        String defaultSchema,
        @Nullable String sqlEndpointId,
        @Nullable String sqlHost) {}
