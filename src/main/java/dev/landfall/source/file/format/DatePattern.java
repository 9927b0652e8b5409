package dev.landfall.source.file.format;

import static java.util.Objects.requireNonNullElse;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A {@code dateFormat}. One like dd/MM/yyyy also says which comes first in dates that it does not quite match. */
public record DatePattern(DateTimeFormatter formatter, Optional<Boolean> dayFirst) {
    private static final Pattern PART = Pattern.compile("'[^']*'|(?i:y)|D|T");

    /** People write years and days in either case, where Java would take Y for a week's year and D for a year's day. */
    public static DatePattern parse(String typed) {
        String pattern = PART.matcher(typed).replaceAll(part -> switch (part.group()) {
            case "y", "Y" -> "u";
            case "D" -> "d";
            case "T" -> "'T'";
            default -> Matcher.quoteReplacement(part.group());
        });
        if (!pattern.contains("u") || !pattern.contains("M") || !pattern.contains("d")) {
            throw new IllegalArgumentException(
                    "write a pattern such as dd/MM/yyyy, with MM for the month and mm for minutes");
        }
        return new DatePattern(
                new DateTimeFormatterBuilder()
                        .parseCaseInsensitive()
                        .appendPattern(pattern)
                        .toFormatter(Locale.ENGLISH)
                        .withResolverStyle(ResolverStyle.STRICT),
                Optional.of(pattern.startsWith("d")).filter(any -> pattern.matches("(dd?\\W+MM?|MM?\\W+dd?)\\W+u.*")));
    }

    Optional<Dates.Moment> read(String text) {
        try {
            TemporalAccessor parsed = formatter.parse(text);
            LocalTime time = parsed.query(TemporalQueries.localTime());
            if (time == null
                    && (parsed.isSupported(ChronoField.MINUTE_OF_HOUR)
                            || parsed.isSupported(ChronoField.HOUR_OF_AMPM))) {
                // An hour of 1 to 12 with no am or pm. Taking the date alone would lose the time.
                return Optional.empty();
            }
            LocalDateTime local = LocalDate.from(parsed).atTime(requireNonNullElse(time, LocalTime.MIDNIGHT));
            ZoneId zone = requireNonNullElse(parsed.query(TemporalQueries.zone()), ZoneOffset.UTC);
            return Optional.of(new Dates.Moment(
                    LocalDateTime.ofInstant(local.atZone(zone).toInstant(), ZoneOffset.UTC), time != null));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }
}
