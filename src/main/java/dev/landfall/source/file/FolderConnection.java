package dev.landfall.source.file;

import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.Connector;
import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.Source;
import dev.landfall.storage.folder.Glob;
import dev.landfall.storage.folder.SourceFolder;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;

/**
 * A connection to a folder. Its store connects on first use, so it is its own connector. Its URL can carry a signature, so only
 * the store shows where that is.
 */
record FolderConnection(String name, SourceFolder store, int maxConcurrent, int retries)
        implements ConnectionSettings, Connector {

    @Override
    public String what() {
        return "a folder";
    }

    @Override
    public Connector newConnector() {
        return this;
    }

    @Override
    public String ping() {
        LongAdder files = new LongAdder();
        store.list(new Glob("*"), file -> files.increment());
        return "%s can be listed. Files at its top: %d".formatted(store.location(), files.sum());
    }

    @Override
    public List<DiscoveredTable> discover(List<Source> routed) {
        return new FileDiscovery(this).propose(routed);
    }

    @Override
    public void close() {
        store.close();
    }
}
