package dev.landfall.source.file.format;

import dev.landfall.data.ColumnType;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Rows whose columns have names. Methods throw {@link BadFileException} for what is wrong with its content. */
interface Records extends Lines {

    /** With a {@code unit}, its values are counts of that, and stand for durations. */
    record StatedType(ColumnType type, @Nullable ChronoUnit unit) {}

    /** The columns that {@link Cells#column} counts, as far as they have been read. */
    List<String> names();

    /** Whether a later record can add to {@link #names}. */
    default boolean mayGrow() {
        return false;
    }

    /** A column's type, if the file states it. */
    default Optional<StatedType> typeOf(int column) {
        return Optional.empty();
    }

    /** What was guessed, and should be told. */
    default List<String> guesses() {
        return List.of();
    }

    /** How many of the first columns are {@link ConstantColumns}. */
    default int constantColumns() {
        return 0;
    }
}
