package dev.landfall.source.file;

import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.Connector;
import dev.landfall.source.file.store.Store;

/** A connection to a folder. Its URL can carry a signature, so only the store shows where that is. */
public record DropSettings(String name, Store store, int maxConcurrent, int retries) implements ConnectionSettings {
    @Override
    public String what() {
        return "a folder";
    }

    @Override
    public Connector newConnector() {
        return new Drop(this);
    }
}
