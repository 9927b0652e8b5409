package dev.landfall.data;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.landfall.util.Names;

/** How a table follows its source. */
public enum WriteMode {
    /** Upserts and deletes, by key. */
    MERGE,
    APPEND,
    /** The table equals the source after each run. It needs no key. */
    OVERWRITE,
    /** As a merge, but every version of a row is kept. */
    HISTORY;

    public boolean needsKey() {
        return this != APPEND && this != OVERWRITE;
    }

    @JsonValue
    @Override
    public String toString() {
        return Names.fold(name());
    }
}
