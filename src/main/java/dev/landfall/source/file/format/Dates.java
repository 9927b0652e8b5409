package dev.landfall.source.file.format;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.util.Names;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Dates and times as people write them. The first convention has the day first, and the second the month. */
public final class Dates {
    /** A time with an offset has been moved to UTC. */
    record Moment(LocalDateTime time, boolean hasClock) {}

    private static final int LONGEST = 64;
    private static final List<String> MONTHS =
            Stream.of(Month.values()).map(month -> Names.fold(month.name())).toList();
    private static final Pattern CLOCK = Pattern.compile(
            "(?i)(.+?)(?:T|,?\\h+)(\\d\\d?):(\\d\\d)(?::(\\d\\d)(?:[.,](\\d{1,9})\\d*)?)?\\h?([ap]m)?\\h?(?:Z|UTC|GMT|([+-]\\d\\d(?::?\\d\\d)?))?");
    private static final Pattern YEAR_FIRST = Pattern.compile("(\\d{4})([-/.])(\\d\\d?)\\2(\\d\\d?)");
    private static final Pattern YEAR_LAST = Pattern.compile("(\\d\\d?)([-/]|\\. ?)(\\d\\d?)\\2(\\d{4})");
    private static final String WEEKDAY = "(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?";
    private static final Pattern DAY_NAME =
            Pattern.compile(WEEKDAY + "(\\d\\d?)(?:st|nd|rd|th|\\.)?[-/ ]?([a-z]{3,9})\\.?,?[-/ ]?(\\d{4})");
    private static final Pattern NAME_DAY =
            Pattern.compile(WEEKDAY + "([a-z]{3,9})\\.?[- ](\\d\\d?)(?:st|nd|rd|th)?,?[- ](\\d{4})");
    private static final Pattern SHORT_YEAR = Pattern.compile(
            "(?i)(\\d\\d?/\\d\\d?/|\\d\\d\\.\\d\\d\\.|\\d\\d?[- ](?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[- ])\\d\\d( \\d\\d?:.*)?");

    private Dates() {}

    static AmbiguousValue<Moment> read(String text) {
        if (text.length() > LONGEST) {
            return new AmbiguousValue<>(null, null);
        }
        Matcher clock = CLOCK.matcher(text);
        boolean timed = text.contains(":") && clock.matches();
        AmbiguousValue<LocalDate> day = day(timed ? clock.group(1) : text);
        Function<LocalDate, Optional<Moment>> at =
                date -> timed ? time(date, clock) : Optional.of(new Moment(date.atStartOfDay(), false));
        return new AmbiguousValue<>(
                day.by(AmbiguousValue.Side.FIRST).flatMap(at).orElse(null),
                day.by(AmbiguousValue.Side.SECOND).flatMap(at).orElse(null));
    }

    /** As hours, minutes and seconds, with the places that its fraction needs in threes. */
    static String elapsed(Duration span) {
        Duration size = span.abs();
        String fraction = String.format(Locale.ROOT, ".%09d", size.toNanosPart())
                .replaceFirst("(000)+$", "")
                .replaceFirst("^\\.$", "");
        return String.format(
                Locale.ROOT,
                "%s%02d:%02d:%02d%s",
                span.isNegative() ? "-" : "",
                size.toHours(),
                size.toMinutesPart(),
                size.toSecondsPart(),
                fraction);
    }

    public static boolean hasZone(String time) {
        return time.matches("(?is).*:\\d\\d.*(Z|UTC|GMT|[+-]\\d\\d(:?\\d\\d)?)");
    }

    /** Neither the century nor the order can be told from such a date. */
    static boolean hasShortYear(String text) {
        return SHORT_YEAR.matcher(text).matches();
    }

    private static AmbiguousValue<LocalDate> day(String text) {
        Matcher parts = YEAR_FIRST.matcher(text);
        if (parts.matches()) {
            return either(date(parts.group(1), Integer.parseInt(parts.group(3)), parts.group(4)));
        }
        if (parts.usePattern(YEAR_LAST).matches()) {
            LocalDate dayFirst = date(parts.group(4), Integer.parseInt(parts.group(3)), parts.group(1));
            LocalDate monthFirst = date(parts.group(4), Integer.parseInt(parts.group(1)), parts.group(3));
            // Those who write dots put the day first.
            return parts.group(2).startsWith(".") ? either(dayFirst) : new AmbiguousValue<>(dayFirst, monthFirst);
        }
        if (parts.usePattern(DAY_NAME).matches()) {
            return either(date(parts.group(3), month(parts.group(2)), parts.group(1)));
        }
        return either(
                parts.usePattern(NAME_DAY).matches()
                        ? date(parts.group(3), month(parts.group(1)), parts.group(2))
                        : null);
    }

    private static AmbiguousValue<LocalDate> either(@Nullable LocalDate date) {
        return new AmbiguousValue<>(date, date);
    }

    private static int month(String name) {
        return IntStream.rangeClosed(1, MONTHS.size())
                .filter(month -> MONTHS.get(month - 1).startsWith(Names.fold(name)))
                .findFirst()
                .orElse(0);
    }

    private static @Nullable LocalDate date(String year, int month, String day) {
        YearMonth known = month >= 1 && month <= MONTHS.size() ? YearMonth.of(Integer.parseInt(year), month) : null;
        return known != null && known.getYear() > 0 && known.isValidDay(Integer.parseInt(day))
                ? known.atDay(Integer.parseInt(day))
                : null;
    }

    private static Optional<Moment> time(LocalDate date, Matcher clock) {
        int hour = Integer.parseInt(clock.group(2));
        String half = clock.group(6);
        if (half != null) {
            hour = hour > 12 ? -1 : hour % 12 + (half.equalsIgnoreCase("pm") ? 12 : 0);
        }
        try {
            LocalDateTime local = date.atTime(
                    hour,
                    Integer.parseInt(clock.group(3)),
                    Integer.parseInt(requireNonNullElse(clock.group(4), "0")),
                    Integer.parseInt((requireNonNullElse(clock.group(5), "") + "000000000").substring(0, 9)));
            ZoneOffset offset = ZoneOffset.of(requireNonNullElse(clock.group(7), "Z"));
            return Optional.of(new Moment(local.minusSeconds(offset.getTotalSeconds()), true));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }
}
