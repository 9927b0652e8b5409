package dev.landfall.source.http;

import dev.landfall.source.ConnectionSettings;

/** A connection to any web service. */
public interface HttpConnection extends ConnectionSettings {
    HttpSettings http();

    @Override
    default String name() {
        return http().name();
    }

    @Override
    default int maxConcurrent() {
        return http().maxConcurrent();
    }

    @Override
    default int retries() {
        return http().retries();
    }
}
