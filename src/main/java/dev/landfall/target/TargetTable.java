package dev.landfall.target;

import dev.landfall.data.Batch;
import dev.landfall.data.Schema;
import dev.landfall.storage.Storage;
import dev.landfall.util.Cancellation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One table of a target, which need not exist yet. Every method refuses a table that another pipeline owns. */
public interface TargetTable {
    /** Empty if the table does not exist. Writes nothing. */
    Optional<TableState> state();

    /** The content of a small state file that the table's checkpoint keeps. */
    byte[] readStateFile(String name);

    /** The values of {@code reseedEpoch} that the table has been built for. Empty if it does not exist. */
    Optional<List<String>> epochs();

    /**
     * Finishes any commit that was interrupted, and returns a writer.
     *
     * @throws TableHeldException if another run is writing to the table
     */
    TableWriter open(WriteRequest request);

    /** A writer that makes the same checks and stores nothing. */
    TableWriter openDryRun(WriteRequest request);

    /**
     * Makes room for a rebuild, which a target that replaces atomically does not need. Safe to repeat after a crash.
     * A table that has meanwhile been rebuilt for {@code forEpoch} is left alone.
     */
    default void drop(@Nullable String forEpoch) {}

    /** Deletes the table for good, with its state. Says whether it was there. */
    default boolean remove() {
        boolean exists = epochs().isPresent();
        drop(null);
        return exists;
    }

    /** Streams the rows as the target's readers see them; of a history, the current ones. A column that the table lacks is NULL. */
    void read(Schema schema, Consumer<Batch> consumer);

    /** Whether {@link #read} can still lack rows that the target has taken. */
    default boolean readsMayLag() {
        return false;
    }

    /** For a target that applies commits some time later. With {@code awaited}, it is asked even where polling is off. */
    default IngestionProgress follow(boolean awaited, Cancellation cancellation) {
        return IngestionProgress.IMMEDIATE;
    }

    /** Copies the data files that {@code copies} lacks, and removes the copies from before {@code keepFrom}. */
    void archive(Storage copies, Instant keepFrom, Cancellation cancellation);

    /** Compacts the table and removes the files that it no longer needs. Says what it did. */
    default String maintain(WriteOptions options, boolean vOrder, Cancellation cancellation) {
        return "nothing to do, since the target maintains its own tables";
    }
}
