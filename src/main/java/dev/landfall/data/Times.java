package dev.landfall.data;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Dates and times as text, on the proleptic Gregorian calendar and never through the JVM's zone. */
public final class Times {
    public static final long SECONDS_PER_DAY = 86_400;
    public static final long MICROS_PER_DAY = SECONDS_PER_DAY * 1_000_000;
    public static final long FIRST_SECOND = LocalDate.of(1, 1, 1).toEpochDay() * SECONDS_PER_DAY;
    private static final long END_SECOND = LocalDate.of(10_000, 1, 1).toEpochDay() * SECONDS_PER_DAY;

    private static final Pattern ISO = Pattern.compile(
            "(\\d{4})-(\\d\\d)-(\\d\\d)(?:[T ](\\d\\d):(\\d\\d)(?::(\\d\\d)(?:\\.(\\d{1,9}))?)? ?(Z|[+-][\\d:]{2,8})?)?");

    private Times() {}

    /** Fabric's SQL endpoint knows the years 1 to 9999. */
    public static boolean inRange(long epochSecond) {
        return epochSecond >= FIRST_SECOND && epochSecond < END_SECOND;
    }

    public static String format(long epochSecond, int nano, boolean zoned) {
        LocalDateTime time = LocalDateTime.ofEpochSecond(epochSecond, nano, ZoneOffset.UTC);
        // Many times as quick as a formatter. It leaves out zero seconds, and pads a fraction to whole thousands.
        StringBuilder text = new StringBuilder(time.toString());
        if (nano == 0 && time.getSecond() == 0) {
            text.append(":00");
        }
        while (nano != 0 && text.charAt(text.length() - 1) == '0') {
            text.setLength(text.length() - 1);
        }
        return text.append(zoned ? "Z" : "").toString();
    }

    /** Reads an ISO date, or date and time. A time with an offset is moved to UTC; one without keeps its reading. */
    public static Optional<LocalDateTime> parseAsUtc(String text) {
        Matcher parts = ISO.matcher(text.strip());
        if (!parts.matches()) {
            return Optional.empty();
        }
        try {
            String fraction = parts.group(7);
            int nano = fraction == null ? 0 : Integer.parseInt((fraction + "00000000").substring(0, 9));
            LocalDate date = LocalDate.of(part(parts, 1), part(parts, 2), part(parts, 3));
            LocalDateTime time = date.atTime(part(parts, 4), part(parts, 5), part(parts, 6), nano);
            ZoneOffset offset = parts.group(8) == null ? ZoneOffset.UTC : ZoneOffset.of(parts.group(8));
            return Optional.of(time.minusSeconds(offset.getTotalSeconds()));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    public static boolean hasOffset(String text) {
        Matcher parts = ISO.matcher(text.strip());
        return parts.matches() && parts.group(8) != null;
    }

    private static int part(Matcher parts, int group) {
        String digits = parts.group(group);
        return digits == null ? 0 : Integer.parseInt(digits);
    }
}
