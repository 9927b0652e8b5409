package dev.landfall.source.odata;

import dev.landfall.source.Connector;
import dev.landfall.source.http.HttpConnection;
import dev.landfall.source.http.HttpSettings;
import dev.landfall.source.http.Links;
import java.nio.file.Path;
import java.time.Duration;

/** An OData connection. */
public record ODataSettings(Links links, Path metadataFolder, Duration metadataMaxAge) implements HttpConnection {
    @Override
    public HttpSettings http() {
        return links.settings();
    }

    /** The service's root, ending in a slash. */
    String url() {
        return http().url();
    }

    @Override
    public String what() {
        return "an OData service";
    }

    @Override
    public Connector newConnector() {
        return new ODataConnector(this);
    }
}
