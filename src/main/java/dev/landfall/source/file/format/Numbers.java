package dev.landfall.source.file.format;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Numbers as people write them. The first convention has a decimal point, and the second a comma. */
final class Numbers {
    private static final int LONGEST = 100;
    private static final Pattern IP_ADDRESS = Pattern.compile("\\d{1,3}(\\.[0-2]\\d\\d){3}");
    private static final Pattern WITH_POINT = pattern("\\.", ",");
    private static final Pattern WITH_COMMA = pattern(",", "\\.");

    /** Thousands come in threes, or in India in twos before the last three. */
    private static Pattern pattern(String decimal, String grouping) {
        return Pattern.compile("(?=[^eE]*\\d)([1-9]\\d{0,2}([" + grouping
                + " '\\u2019\\u00A0\\u202F\\u2009])\\d{3}(?:\\2\\d{3})*|[1-9]\\d?(?:" + grouping + "\\d\\d)+" + grouping
                + "\\d{3}|\\d*)(?:" + decimal + "(\\d+))?([eE][+-]?\\d{1,3})?");
    }

    private Numbers() {}

    /** A minus may also follow the number, as SAP writes it, or be brackets around it. */
    static AmbiguousValue<BigDecimal> read(String text) {
        if (text.length() > LONGEST
                || text.isEmpty()
                || IP_ADDRESS.matcher(text).matches()) {
            return new AmbiguousValue<>(null, null);
        }
        int end = text.length();
        char lead = text.charAt(0);
        boolean bracketed = lead == '(' && text.endsWith(")");
        boolean leading = lead == '-' || lead == '\u2212';
        boolean trailing = !leading && lead != '+' && text.endsWith("-");
        String bare =
                text.substring(bracketed || leading || lead == '+' ? 1 : 0, bracketed || trailing ? end - 1 : end);
        boolean negative = bracketed || leading || trailing;
        return new AmbiguousValue<>(read(WITH_POINT.matcher(bare), negative), read(WITH_COMMA.matcher(bare), negative));
    }

    private static @Nullable BigDecimal read(Matcher parts, boolean negative) {
        if (!parts.matches()) {
            return null;
        }
        StringBuilder plain = new StringBuilder(negative ? "-0" : "0");
        parts.group(1).chars().filter(Character::isDigit).forEach(plain::appendCodePoint);
        if (parts.group(3) != null) {
            plain.append('.').append(parts.group(3));
        }
        return new BigDecimal(
                plain.append(requireNonNullElse(parts.group(4), "")).toString());
    }

    /** Digits with no zero in front, and perhaps a minus and a point. */
    static boolean isPlain(byte[] text, int start, int length, int mostWhole, int mostPlaces) {
        int end = start + length;
        int first = length > 0 && text[start] == '-' ? start + 1 : start;
        int point = endOfDigits(text, first, end);
        int whole = point - first;
        if (whole == 0 || whole > mostWhole || (whole > 1 && text[first] == '0')) {
            return false;
        }
        int places = end - point - 1;
        return point == end
                || (text[point] == '.'
                        && places > 0
                        && places <= mostPlaces
                        && endOfDigits(text, point + 1, end) == end);
    }

    private static int endOfDigits(byte[] text, int from, int end) {
        int at = from;
        while (at < end && text[at] >= '0' && text[at] <= '9') {
            at++;
        }
        return at;
    }

    /** Whether plain text could be like 1.234, which some write for a whole number. */
    static boolean mayBeThousands(byte[] text, int start, int length) {
        return length >= "1.234".length() && length <= "-123.456".length() && text[start + length - 4] == '.';
    }
}
