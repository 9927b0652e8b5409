package dev.landfall.fabric;

import dev.landfall.config.AuthReader;
import dev.landfall.config.ConfigDir;
import dev.landfall.config.Parsers;
import dev.landfall.config.SettingsFile;
import dev.landfall.source.jdbc.DatabaseSettings;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.util.Names;
import dev.landfall.util.azure.AzureClient;
import dev.landfall.util.azure.Identity;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads the settings that every target in Fabric has. */
public record FabricSettingsReader(
        SettingsFile file, ConfigDir dir, String prefix, Map<String, DatabaseSettings> databases) {
    public static final List<String> NAMES = List.of(
            "fabric-api",
            "timeout",
            "retries",
            "status-poll",
            "status-fail-after",
            "pickup-timeout",
            "require-row-count",
            "sql-endpoint");

    /** Empty only after a problem has been reported. */
    public Optional<FabricSettings> read(String urlText, Function<String, OneLakeUrl> parser) {
        Optional<Identity> identity = new AuthReader(file, dir, prefix + "auth").read();
        String api = file.value(prefix + "fabric-api", Parsers::origin).orElse("https://api.fabric.microsoft.com");
        AzureClient.Limits limits = new AzureClient.Limits(
                file.value(prefix + "timeout", Parsers::timeout).orElse(Duration.ofMinutes(2)),
                file.value(prefix + "retries", Parsers.between(0, 100)).orElse(6));
        Duration poll = file.value(prefix + "status-poll", Parsers::duration).orElse(Duration.ofSeconds(60));
        int failAfter = file.value(prefix + "status-fail-after", Parsers.between(1, 100))
                .orElse(2);
        Duration pickup =
                file.value(prefix + "pickup-timeout", Parsers::timeout).orElse(Duration.ofMinutes(15));
        boolean requireRowCount =
                file.value(prefix + "require-row-count", Parsers::flag).orElse(true);
        DatabaseSettings sqlEndpoint =
                file.text(prefix + "sql-endpoint").map(this::database).orElse(null);
        try {
            OneLakeUrl url = parser.apply(urlText);
            return identity.map(who -> new FabricSettings(
                    prefix, url, who, api, limits, poll, failAfter, pickup, requireRowCount, sqlEndpoint));
        } catch (IllegalArgumentException e) {
            file.problem(prefix + "url", prefix + "url " + e.getMessage());
            return Optional.empty();
        }
    }

    private @Nullable DatabaseSettings database(String name) {
        if (!databases.containsKey(name)) {
            file.problem(
                    prefix + "sql-endpoint",
                    "sql-endpoint must name a connection to a database. " + Names.suggestion(name, databases.keySet()));
        }
        return databases.get(name);
    }
}
