package dev.landfall.sql;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One statement, with a value for each {@code ?}.
 *
 * @param what names it in a message
 * @param values text, a {@code Long}, a {@code LocalDateTime}, or empty for a NULL text
 */
public record SqlCall(String what, String text, List<Optional<Object>> values) {
    public static SqlCall of(String what, String text, @Nullable Object... values) {
        return new SqlCall(
                what, text, Stream.of(values).map(Optional::ofNullable).toList());
    }
}
