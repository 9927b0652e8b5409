package dev.landfall.source;

import dev.landfall.data.ColumnType;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A column as one or more files have it.
 *
 * @param type null while it has shown only blanks
 * @param hasOtherValues whether it is text though it has numbers, dates or booleans
 */
public record FoundColumn(
        String name, @Nullable ColumnType type, @Nullable TextCause textCause, boolean hasOtherValues) {
    /** The first value that could only be text. {@code reason} ends with what to do about it. */
    public record TextCause(String file, long line, String reason) {}

    public FoundColumn widenedBy(FoundColumn other) {
        ColumnType theirs = other.type;
        ColumnType both = type == null
                ? theirs
                : theirs == null
                        ? type
                        : Stream.of(type, theirs, ColumnType.UNDECLARED_DECIMAL)
                                .filter(wide -> type.fitsIn(wide) && theirs.fitsIn(wide))
                                .findFirst()
                                .orElse(ColumnType.STRING);
        boolean differ = type != null && theirs != null && !type.equals(theirs) && ColumnType.STRING.equals(both);
        return new FoundColumn(
                name,
                both,
                textCause != null ? textCause : other.textCause,
                differ || hasOtherValues || other.hasOtherValues);
    }

    public FoundColumn because(TextCause cause) {
        return new FoundColumn(name, type, cause, hasOtherValues);
    }

    public FoundColumn withOtherValues() {
        return new FoundColumn(name, type, textCause, true);
    }

    /** For a column that nobody would expect to be text. */
    public Optional<String> note() {
        if (type == null) {
            return Optional.of(
                    "Column '%s' has no value yet, and lands as text. If it will hold numbers or dates, declare it in types, and reseed."
                            .formatted(name));
        }
        String cause = textCause == null
                ? "its files differ in its type. Declare it in types"
                : "of line %d of %s. %s".formatted(textCause.line, textCause.file, textCause.reason);
        return Optional.of("Column '%s' lands as text, because %s, and reseed.".formatted(name, cause))
                .filter(any -> hasOtherValues);
    }
}
