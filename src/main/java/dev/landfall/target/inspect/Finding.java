package dev.landfall.target.inspect;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.landfall.util.Names;

/** {@code place} is a path in the target. */
public record Finding(Rule rule, String place, String message) {
    public enum Rule {
        LAYOUT,
        METADATA,
        FILE_NAME,
        GAP,
        UNREADABLE,
        MARKER,
        KEY,
        TYPE,
        NULLABILITY,
        DUPLICATE,
        LOG,
        CHANGED,
        FEATURE,
        TINY_FILES,
        NO_FILES,
        UNCHECKED;

        /** The others are worth knowing, but do not show that rows are lost. */
        public boolean isFault() {
            return this != FEATURE && this != TINY_FILES && this != NO_FILES && this != UNCHECKED;
        }

        @JsonValue
        @Override
        public String toString() {
            return Names.fold(name()).replace('_', '-');
        }
    }
}
