package dev.landfall.target;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/** A table as of its last commit. */
public interface TableState {
    /** What the last commit stored, or a JSON null before the first. */
    JsonNode checkpoint();

    /** Tells a table from the one that had its name before a reseed. */
    String generation();

    /** How many data files have been committed. */
    long files();

    /** Whether a run may be writing to it. */
    boolean isClaimed();

    /** Whether a drop has begun and not finished. */
    boolean isDropping();

    /** Whether the target's readers can see all that has been committed. */
    boolean isVisible();

    /** Present if the target keeps earlier versions. */
    default Optional<Long> version() {
        return Optional.empty();
    }

    /** Whether it landed with {@code writeMode: history}. */
    default boolean keepsHistory() {
        return false;
    }
}
