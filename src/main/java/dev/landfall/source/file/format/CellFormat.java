package dev.landfall.source.file.format;

import dev.landfall.util.Names;
import java.util.regex.Pattern;

/** What Excel shows a number as. */
enum CellFormat {
    NUMBER,
    /** With places after the point, or as a percentage. */
    FRACTION,
    /** With zeros in front. */
    PADDED,
    DATE,
    DATE_AND_TIME,
    TIME,
    /** Hours, minutes or seconds that run on past a day. */
    ELAPSED;

    private static final Pattern LITERALS =
            Pattern.compile("(?i)\"[^\"]*\"|\\\\.|[_*].|\\[(?![hms]+])[^]]*]|General|;.*");

    /** A date is a number with a date's format. Ids below 164 are built in, and those for Asia have no pattern in the file. */
    static CellFormat of(int id, String format) {
        if (format.isEmpty()) {
            return builtIn(id);
        }
        String pattern = Names.fold(LITERALS.matcher(format).replaceAll("")).replaceAll("(s]?)[.,]0+", "$1");
        // Letters beside digits are a unit, as in 0.00 USD.
        if (pattern.matches("(?s).*[0#?].*")) {
            return format.matches("00+(_.)?(;.*)?")
                    ? PADDED
                    : pattern.matches("(?s).*(\\.[0#?]|[%/]).*") ? FRACTION : NUMBER;
        }
        boolean hasClock = pattern.contains("h") || pattern.contains("s");
        if (pattern.contains("[")) {
            return ELAPSED;
        } else if (pattern.matches("\\W*dd?\\W*h[hms\\W]*")) {
            // Days and a clock with no month count how long something took.
            return TIME;
        } else if (pattern.contains("d")
                || pattern.contains("y")
                || (pattern.contains("m") && !hasClock)
                || pattern.contains("mmm")) {
            return hasClock ? DATE_AND_TIME : DATE;
        }
        return hasClock ? TIME : NUMBER;
    }

    /** How many digits a padded format shows. */
    static int zerosOf(String format) {
        return format.replaceFirst("(?s)[^0].*", "").length();
    }

    private static CellFormat builtIn(int id) {
        return switch (id) {
            case 7, 8, 43, 44 -> FRACTION;
            case 32, 33, 34, 35, 55, 56, 75, 76, 78, 80 -> TIME;
            case 79 -> ELAPSED;
            default -> (id >= 27 && id <= 36) || (id >= 50 && id <= 58) || (id >= 71 && id <= 81) ? DATE : NUMBER;
        };
    }
}
