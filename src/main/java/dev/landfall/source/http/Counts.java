package dev.landfall.source.http;

import java.util.Optional;
import java.util.regex.Pattern;

/** The numbers of records that services state, in a header or a body. */
public final class Counts {
    private static final Pattern DIGITS = Pattern.compile("\\d{1,18}");

    private Counts() {}

    /** Empty unless the text is only digits, and few enough for a long. */
    public static Optional<Long> parse(String text) {
        return DIGITS.matcher(text).matches() ? Optional.of(Long.valueOf(text)) : Optional.empty();
    }
}
