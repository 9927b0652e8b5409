package dev.landfall.target;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.Schema;
import dev.landfall.ledger.SegmentStore;
import dev.landfall.util.TempFolder;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pass's access to one table. What it stages is invisible until a commit names it. Thread-safe. */
public interface TableWriter extends SegmentStore, AutoCloseable {
    /** What the last commit stored, or a JSON null before the first. */
    JsonNode checkpoint();

    /**
     * Called once, before any change. Refuses columns that the table cannot have.
     *
     * @param keysComeOnce a promise that no key is in two commits of this writer
     * @param versioning set if the table keeps history
     */
    default void declare(Schema schema, boolean keysComeOnce, @Nullable Versioning versioning) {}

    /** Whether the table needs a commit even if neither its rows nor its checkpoint change. */
    default boolean needsCommit() {
        return false;
    }

    /** Present only for a comparison. Any other writer refuses such a table. */
    default Optional<ForeignEdit> foreignEdit() {
        return Optional.empty();
    }

    /** What the user should know, though nothing has failed. */
    default List<String> notes() {
        return List.of();
    }

    /** How many rows the table has after the last commit, if the target knows. */
    default Optional<Long> rows() {
        return Optional.empty();
    }

    /** Shows others that a commit is coming. Staging does so too. */
    void claim();

    /** For the rows of one slice. */
    ChangeWriter newChanges(Schema schema, TempFolder temp);

    /** Stages what it takes to create the table, or add columns to it, without a row. */
    StagedChanges stageColumns(Schema schema, TempFolder temp);

    /**
     * Adopts the changes and the checkpoint atomically. Deletes apply before upserts. If this throws, the outcome is
     * unknown, and the next writer finds out which it was.
     *
     * @param checkpoint has the member {@code rowsSent}: every row of every commit so far
     * @param stateFiles every staged state file that the checkpoint needs, from this commit or an earlier one
     * @param last whether this run is done with the table
     */
    void commit(StagedChanges changes, JsonNode checkpoint, List<String> stateFiles, boolean last);

    /** Renews the claim when it is due. Cheap enough to call for every batch. */
    void keepAlive();

    /** Gives up the claim and removes what was staged but never committed. Never throws. */
    @Override
    void close();
}
