package dev.landfall.source.odata;

import com.fasterxml.jackson.core.JsonParser;
import dev.landfall.table.ColumnType;
import dev.landfall.table.Misfit;
import dev.landfall.table.Times;
import dev.landfall.table.ValueWriter;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The forms that numbers, times and bytes take in OData's JSON. Text in no such form goes to the writer as text. */
final class JsonValues {
    private static final Pattern EPOCH = Pattern.compile("/Date\\((-?\\d{1,17})([+-]\\d{1,4})?\\)/");
    /** How a service with Java's Julian calendar writes 0001-01-01, its blank date. By the Gregorian it is two days earlier. */
    private static final long JULIAN_FIRST_DAY = -62_135_769_600_000L;

    private static final int MOST_FLOAT_DIGITS = 9;
    private static final int SHORTEST_INSTANT = "2026-01-31T10:00:00Z".length();

    private JsonValues() {}

    /** A plain number of up to 18 digits needs no allocation. */
    static void putExact(JsonParser json, ValueWriter to) throws IOException {
        char[] text = json.getTextCharacters();
        int start = json.getTextOffset();
        int end = start + json.getTextLength();
        boolean negative = end > start && text[start] == '-';
        long unscaled = 0;
        int digits = 0;
        int point = -1;
        for (int at = negative ? start + 1 : start; at < end && digits <= ColumnType.LONG_PRECISION; at++) {
            if (text[at] == '.' && point < 0) {
                point = digits;
            } else {
                unscaled = unscaled * 10 + (text[at] - '0');
                digits = text[at] >= '0' && text[at] <= '9' ? digits + 1 : Integer.MAX_VALUE;
            }
        }
        if (digits == 0 || digits > ColumnType.LONG_PRECISION) {
            to.putString(json.getText());
        } else if (point < 0) {
            to.putLong(negative ? -unscaled : unscaled);
        } else {
            to.putDecimal(negative ? -unscaled : unscaled, digits - point);
        }
    }

    static void putApproximate(String text, boolean single, ValueWriter to) {
        String java = text.endsWith("INF") ? text.replace("INF", "Infinity") : text;
        try {
            double value = single ? Float.parseFloat(java) : Double.parseDouble(java);
            if (Double.isInfinite(value) && !java.endsWith("Infinity")) {
                to.putString(text);
            } else if (single
                    && text.replaceFirst("[eE].*", "")
                                    .replaceAll("^[-0.]+|\\.", "")
                                    .length()
                            > MOST_FLOAT_DIGITS) {
                // More digits than a float prints, so the writer decides whether any would be lost.
                to.putDouble(Double.parseDouble(java));
            } else if (single) {
                to.putFloat((float) value);
            } else {
                to.putDouble(value);
            }
        } catch (NumberFormatException e) {
            to.putString(text);
        }
    }

    static void putBase64(String text, ValueWriter to) {
        try {
            byte[] bytes = Base64.getDecoder()
                    .decode(text.replace('-', '+').replace('_', '/').replaceAll("[\r\n]", ""));
            to.putBytes(bytes, 0, bytes.length);
        } catch (IllegalArgumentException e) {
            throw Misfit.withRemedy("the value is not base64", "Leave the column out with select.");
        }
    }

    static void putTime(String text, Edm type, ValueWriter to) {
        LocalDateTime time = time(text);
        if (time == null) {
            to.putString(text);
        } else if (type == Edm.DATE && time.toLocalTime().toNanoOfDay() == 0) {
            to.putDate(time.toLocalDate().toEpochDay());
        } else {
            to.putTimestamp(time.toEpochSecond(ZoneOffset.UTC), time.getNano(), type == Edm.INSTANT);
        }
    }

    private static @Nullable LocalDateTime time(String text) {
        if (!text.startsWith("/")) {
            LocalDateTime plain = plainTime(text);
            return plain != null
                    ? plain
                    : Times.parseAsUtc(text.replaceFirst("(\\.\\d{9})\\d+", "$1"))
                            .orElse(null);
        }
        Matcher epoch = EPOCH.matcher(text);
        if (!epoch.matches()) {
            return null;
        }
        if (Long.parseLong(epoch.group(1)) == JULIAN_FIRST_DAY) {
            return LocalDateTime.of(1, 1, 1, 0, 0);
        }
        // The offset is in minutes, and the number is the local reading.
        long minutes = epoch.group(2) == null ? 0 : Long.parseLong(epoch.group(2));
        return LocalDateTime.ofInstant(Instant.ofEpochMilli(Long.parseLong(epoch.group(1))), ZoneOffset.UTC)
                .minusMinutes(minutes);
    }

    /** The two usual forms, a date and a time in UTC, without the cost of a pattern. */
    private static @Nullable LocalDateTime plainTime(String text) {
        int length = text.length();
        boolean timed = length >= SHORTEST_INSTANT
                && length <= SHORTEST_INSTANT + 10
                && text.charAt(length - 1) == 'Z'
                && text.charAt(10) == 'T'
                && text.charAt(13) == ':'
                && text.charAt(16) == ':'
                && (length == SHORTEST_INSTANT || text.charAt(19) == '.');
        if ((!timed && length != 10) || text.charAt(4) != '-' || text.charAt(7) != '-') {
            return null;
        }
        try {
            LocalDate date = LocalDate.of(digits(text, 0, 4), digits(text, 5, 7), digits(text, 8, 10));
            if (!timed) {
                return date.atStartOfDay();
            }
            int nano = length == SHORTEST_INSTANT ? 0 : digits(text, 20, length - 1);
            for (int places = length - 21; places < 9; places++) {
                nano *= 10;
            }
            return date.atTime(digits(text, 11, 13), digits(text, 14, 16), digits(text, 17, 19), nano);
        } catch (NumberFormatException | DateTimeException e) {
            return null;
        }
    }

    private static int digits(String text, int from, int to) {
        return Integer.parseUnsignedInt(text, from, to, 10);
    }
}
