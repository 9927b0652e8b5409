package dev.landfall.source.file.format;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;

/**
 * How delimited text keeps a delimiter or a line break inside a value.
 *
 * @param quote null for double quotes that the route has not confirmed
 */
public record Quoting(@Nullable Character quote, @Nullable Character escape) {
    /** A noncharacter, which no text has. */
    public static final char NONE = '\uFFFF';

    public static final Quoting USUAL = new Quoting(null, null);

    char character() {
        return requireNonNullElse(quote, '"');
    }
}
