package dev.landfall.source.job;

import dev.landfall.source.Connector;
import dev.landfall.source.http.HttpConnection;
import dev.landfall.source.http.HttpSettings;
import java.util.function.Supplier;

/** A connection of a {@link JobKind}. */
public record JobSettings(JobKind kind, HttpSettings http, Supplier<Connector> connector) implements HttpConnection {
    @Override
    public String what() {
        return "of type " + kind.naming().connection();
    }

    @Override
    public Connector newConnector() {
        return connector.get();
    }
}
