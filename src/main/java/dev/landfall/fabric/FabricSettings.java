package dev.landfall.fabric;

import dev.landfall.source.jdbc.DatabaseSettings;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.util.azure.AzureClient;
import dev.landfall.util.azure.Identity;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A target in OneLake.
 *
 * @param prefix of its settings' names
 * @param api the origin of Fabric's REST API
 * @param statusPoll zero for never
 * @param pickupTimeout how long Fabric may leave a file untouched
 * @param requireRowCount whether Fabric must count at least as many rows as were sent
 * @param sqlEndpoint a connection to use in place of the SQL endpoint that Fabric names
 */
public record FabricSettings(
        String prefix,
        OneLakeUrl url,
        Identity identity,
        String api,
        AzureClient.Limits limits,
        Duration statusPoll,
        int statusFailAfter,
        Duration pickupTimeout,
        boolean requireRowCount,
        @Nullable DatabaseSettings sqlEndpoint) {}
