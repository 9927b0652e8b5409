package dev.landfall.source.odata;

import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.Connector;
import dev.landfall.table.Secret;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An OData connection.
 *
 * @param url the service's root, ending in a slash
 * @param rebasesLinks whether a link to another host is taken to mean this one
 */
public record ServiceSettings(
        String name,
        String url,
        Login login,
        Network network,
        Map<String, String> headers,
        Map<String, String> query,
        boolean rebasesLinks,
        Path metadataFolder,
        Duration metadataMaxAge,
        int maxConcurrent,
        int retries)
        implements ConnectionSettings {

    public sealed interface Login {}

    public record Anonymous() implements Login {}

    public record Basic(String username, Secret password) implements Login {}

    public record Bearer(Secret token) implements Login {}

    public record OAuth(
            String tokenUrl,
            String clientId,
            Secret clientSecret,
            @Nullable String scope) implements Login {}

    /**
     * How the service is reached.
     *
     * @param authorities PEM certificates to trust in place of Java's own
     * @param identity a PKCS#12 file with a client certificate
     */
    public record Network(
            Duration timeout,
            @Nullable URI proxy,
            @Nullable Path authorities,
            @Nullable Path identity,
            @Nullable Secret identityPassword) {}

    @Override
    public String what() {
        return "an OData service";
    }

    @Override
    public Connector newConnector() {
        return new ODataService(this);
    }

    /** Headers and query values can be keys. */
    @Override
    public String toString() {
        return name;
    }
}
