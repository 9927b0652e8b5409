package dev.landfall.source;

import dev.landfall.data.Extract;
import dev.landfall.storage.folder.Glob;
import java.nio.file.Path;
import java.util.Optional;

/** A route's own options for one table. */
public interface Source {
    /** Asks for the columns and the key, through a connector of this source's kind. Reads no rows. */
    Extract open(Connector connector, ReadOptions options, SourceContext context);

    /** Whether it always has a key, by which a row that comes twice is noticed even where the table needs none. */
    default boolean hasOwnKey() {
        return false;
    }

    /** The id of the table for each of whose rows this one is asked for. */
    default Optional<String> parent() {
        return Optional.empty();
    }

    /** Where new files show that there is something to land, if {@code schedule: on-arrival} can work. */
    default Optional<WatchedFolder> watchedFolder(ConnectionSettings connection) {
        return Optional.empty();
    }

    record WatchedFolder(Path folder, Glob include) {}

    /** Whether it knows how new its data is without a watermark column. */
    default boolean hasOwnTime() {
        return false;
    }
}
