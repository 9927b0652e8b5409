package dev.landfall.source.file.format;

import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a text means by each of two conventions: a decimal point or comma, the day or the month first. Null where it
 * means nothing.
 */
record AmbiguousValue<T>(@Nullable T first, @Nullable T second) {
    enum Side {
        FIRST,
        SECOND
    }

    private static final Pattern PADDING =
            Pattern.compile("^[\\s\\h\\uFEFF\\u200B]++|(?<![\\s\\h\\uFEFF\\u200B])[\\s\\h\\uFEFF\\u200B]++$");

    private static final Pattern NONE =
            Pattern.compile("(?i)#?n[/.]?a\\.?|null|none|nil|nan|unknown|missing|tb[acd]|\\W+");

    static String strip(String text) {
        return !text.isEmpty() && isVisibleAscii(text.charAt(0)) && isVisibleAscii(text.charAt(text.length() - 1))
                ? text
                : PADDING.matcher(text).replaceAll("");
    }

    /** Whether it is a usual way to write that there is no value. */
    static boolean meansNone(String text) {
        return NONE.matcher(text).matches();
    }

    private static boolean isVisibleAscii(char character) {
        return character > ' ' && character < Byte.MAX_VALUE;
    }

    boolean isUnparsable() {
        return first == null && second == null;
    }

    boolean isAmbiguous() {
        return first != null && second != null && !first.equals(second);
    }

    /** The convention that the writer must have used, if this text shows it. */
    Optional<Side> evidence() {
        return (first == null) == (second == null)
                ? Optional.empty()
                : Optional.of(first != null ? Side.FIRST : Side.SECOND);
    }

    Optional<T> by(Side side) {
        return Optional.ofNullable(side == Side.FIRST ? first : second);
    }

    Optional<T> either() {
        return by(Side.FIRST).or(() -> by(Side.SECOND));
    }
}
