package dev.landfall.source.file.format;

import static java.util.stream.Collectors.toSet;

import dev.landfall.data.ColumnType;
import dev.landfall.data.ValueDoesNotFitException;
import dev.landfall.data.ValueWriter;
import dev.landfall.source.file.format.AmbiguousValue.Side;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says what the cells of one file mean. Not thread-safe. */
final class CellReader {
    /** More digits than a spreadsheet keeps are an identifier, and no quantity. */
    private static final int LONGEST_QUANTITY = 15;

    /** As numbers, these would lose what tells them from others. */
    private static final Pattern CODE = Pattern.compile("-?0\\d.*|\\+\\d[\\d ]*|\\d+[eE]\\d+");

    private static final Pattern COMPACT_DATE = Pattern.compile("(\\d{4})(\\d\\d)(\\d\\d)");

    private final List<DatePattern> patterns;
    private final Records records;
    private final ValueWriter scratch = new ValueWriter(ColumnType.TIMESTAMP);
    private boolean showsDecimalComma;
    private final ConventionInference<BigDecimal> numbers;
    private final ConventionInference<Dates.Moment> dates;

    CellReader(SourceFile sourceFile, Records records) {
        this.patterns = sourceFile.dialect().dateFormats();
        this.records = records;
        Character decimal = sourceFile.dialect().decimalSeparator();
        Set<Boolean> orders = patterns.stream()
                .flatMap(pattern -> pattern.dayFirst().stream())
                .collect(toSet());
        this.numbers = new ConventionInference<>(
                sourceFile, Numbers::read, number -> number.scale() > 0, decimal == null ? null : side(decimal == '.'));
        this.dates = new ConventionInference<>(
                sourceFile, Dates::read, moment -> true, orders.size() == 1 ? side(orders.contains(true)) : null);
    }

    private static Side side(boolean first) {
        return first ? Side.FIRST : Side.SECOND;
    }

    /** The narrowest type that a column with this value is safely given. */
    ColumnType guess(Cells cells, int cell, boolean isKey) {
        String text = AmbiguousValue.strip(cells.text(cell));
        Cells.Form form = cells.form(cell);
        if (cells.isNumber(cell)) {
            ColumnType type = guess(Numbers.read(text).by(Side.FIRST), ColumnType.LONG_PRECISION);
            return form == Cells.Form.FRACTION && type.equals(ColumnType.LONG) && !isKey
                    ? ColumnType.UNDECLARED_DECIMAL
                    : type;
        }
        boolean loose = form == Cells.Form.LOOSE;
        if (form == Cells.Form.BOOLEAN
                || (loose && (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")))) {
            return ColumnType.BOOLEAN;
        }
        Optional<Dates.Moment> patterned = byPattern(text);
        AmbiguousValue<BigDecimal> number =
                loose && patterned.isEmpty() && !CODE.matcher(text).matches() ? Numbers.read(text) : Numbers.read("");
        if (!number.isUnparsable()) {
            // A value that stays in doubt is refused when it is read, with the option that settles it.
            return number(number, cells, cell)
                    .map(value -> isKey && hasTellingZero(value)
                            ? ColumnType.STRING
                            : guess(Optional.of(value), LONGEST_QUANTITY))
                    .orElse(ColumnType.UNDECLARED_DECIMAL);
        }
        return patterned
                .or(() -> Dates.read(text).either())
                .map(moment -> moment.hasClock() ? ColumnType.TIMESTAMP : ColumnType.DATE)
                .orElseGet(() -> Dates.hasShortYear(text) ? ColumnType.DATE : ColumnType.STRING);
    }

    private static ColumnType guess(Optional<BigDecimal> number, int longestWhole) {
        return number.filter(value -> value.precision() - value.scale() <= longestWhole
                        && value.scale() <= ColumnType.UNDECLARED_DECIMAL.scale())
                .map(value -> value.scale() <= 0 ? ColumnType.LONG : ColumnType.UNDECLARED_DECIMAL)
                .orElse(ColumnType.STRING);
    }

    /** As a key, 1.10 would be taken for 1.1. */
    private static boolean hasTellingZero(BigDecimal number) {
        int places = number.stripTrailingZeros().scale();
        return places > 0 && places < number.scale();
    }

    /** Whether {@link #guess} is sure to give this type or a narrower one. It allocates nothing, and settles nearly every value. */
    boolean plainlyFits(Cells cells, int cell, ColumnType type, boolean isKey) {
        int start = cells.start(cell);
        int length = cells.length(cell);
        Cells.Form form = cells.form(cell);
        return patterns.isEmpty()
                && switch (type.kind()) {
                    case LONG, DECIMAL ->
                        (form == Cells.Form.LOOSE || form == Cells.Form.NUMBER)
                                && Numbers.isPlain(
                                        cells.bytes, start, length, LONGEST_QUANTITY, isKey ? 0 : type.scale());
                    case DATE, TIMESTAMP -> {
                        scratch.vector().clear();
                        yield (type.kind() == ColumnType.Kind.TIMESTAMP || length == "2026-01-31".length())
                                && !cells.isNumber(cell)
                                && isPlainTime(cells.bytes, start, length);
                    }
                    case BOOLEAN ->
                        form == Cells.Form.BOOLEAN
                                || (form == Cells.Form.LOOSE && isTruthWord(cells.bytes, start, length));
                    default -> false;
                };
    }

    private boolean isPlainTime(byte[] text, int start, int length) {
        try {
            return scratch.putIfPlain(text, start, length);
        } catch (ValueDoesNotFitException e) {
            return false;
        }
    }

    private static boolean isTruthWord(byte[] text, int start, int length) {
        String word = length == "true".length() ? "true" : "false";
        boolean same = length == word.length();
        for (int at = 0; same && at < length; at++) {
            same = Character.toLowerCase((char) text[start + at]) == word.charAt(at);
        }
        return same;
    }

    /** Why a value can only be text, and what would change that. */
    String whyText(Cells cells, int cell) {
        String text = AmbiguousValue.strip(cells.text(cell));
        Optional<BigDecimal> number = Numbers.read(text).either();
        if (number.isEmpty()) {
            return text.chars().anyMatch(each -> Character.digit(each, 10) > 0)
                    ? "That value is no plain number or date: it may have a unit, a currency or unusual digits. If it should be one, mend it"
                    : "If that value means none, list it in nullValues";
        } else if (cells.form(cell) == Cells.Form.TEXT) {
            return "That number is stored as text. To land it as a number, declare the column in types";
        }
        return guess(number, LONGEST_QUANTITY).equals(ColumnType.STRING)
                ? "That number has too many digits for long or decimal(38,18). To land it as a number, declare the column in types, perhaps as double"
                : "That value looks like a code, whose zeros or sign a number would lose. To land it as a number, declare the column in types";
    }

    /** For a column that was only inferred to hold numbers. Throws {@link ValueDoesNotFitException} for what would have kept it text. */
    void refuseCode(Cells cells, int cell, boolean isKey) {
        if (cells.form(cell).compareTo(Cells.Form.TEXT) > 0
                || Numbers.isPlain(
                        cells.bytes,
                        cells.start(cell),
                        cells.length(cell),
                        Integer.MAX_VALUE,
                        isKey ? 0 : Integer.MAX_VALUE)) {
            return;
        }
        String text = AmbiguousValue.strip(cells.text(cell));
        if (CODE.matcher(text).matches()
                || (isKey
                        && number(Numbers.read(text), cells, cell)
                                .filter(CellReader::hasTellingZero)
                                .isPresent())) {
            throw ValueDoesNotFitException.withRemedy(
                    "this looks like a code, and the column holds numbers",
                    "Declare the column in types: as a number to take it, or as string and then reseed.");
        }
    }

    boolean showsDecimalComma() {
        return showsDecimalComma;
    }

    /** The first value such as 1.250 that was read as a fraction only because that is usual. */
    Optional<ConventionInference.Place> assumedDecimalPoint() {
        return numbers.assumed();
    }

    /** Writes a value that is not NULL, or throws {@link ValueDoesNotFitException}. */
    void put(Cells cells, int cell, ColumnType.Kind kind, ValueWriter to) {
        Cells.Form form = cells.form(cell);
        int start = cells.start(cell);
        int length = cells.length(cell);
        if (form == Cells.Form.HEX) {
            byte[] bytes = HexFormat.of().parseHex(cells.text(cell));
            to.putBytes(bytes, 0, bytes.length);
        } else if (kind == ColumnType.Kind.STRING
                && form == Cells.Form.NUMBER
                && unitOf(cells, cell).isPresent()) {
            to.putString(Dates.elapsed(Duration.of(
                    Long.parseLong(cells.text(cell)), unitOf(cells, cell).orElseThrow())));
        } else if (kind == ColumnType.Kind.STRING) {
            to.putUtf8(cells.bytes, start, length);
        } else if (!isUnambiguous(cells, cell, kind) || !to.putIfPlain(cells.bytes, start, length)) {
            putParsed(cells, cell, kind, to);
        }
    }

    private Optional<ChronoUnit> unitOf(Cells cells, int cell) {
        return records.typeOf(cells.column(cell)).map(Records.StatedType::unit);
    }

    private boolean isUnambiguous(Cells cells, int cell, ColumnType.Kind kind) {
        if (kind == ColumnType.Kind.DATE || kind == ColumnType.Kind.TIMESTAMP) {
            return patterns.isEmpty();
        }
        if (cells.isNumber(cell) || kind == ColumnType.Kind.BOOLEAN) {
            return true;
        }
        Side known = numbers.known(cells.column(cell));
        return known == null
                ? !Numbers.mayBeThousands(cells.bytes, cells.start(cell), cells.length(cell))
                : known == Side.FIRST;
    }

    private void putParsed(Cells cells, int cell, ColumnType.Kind kind, ValueWriter to) {
        String text = AmbiguousValue.strip(cells.text(cell));
        if (cells.isBlank(cell)) {
            to.putNull();
            return;
        }
        switch (kind) {
            case DATE, TIMESTAMP -> {
                LocalDateTime time = moment(text, cells, cell).time();
                to.putTimestamp(time.toEpochSecond(ZoneOffset.UTC), time.getNano(), false);
            }
            case BOOLEAN -> to.putString(text);
            case STRING, BINARY -> to.putString(cells.text(cell));
            case INT, LONG, FLOAT, DOUBLE, DECIMAL -> putNumber(text, cells, cell, to);
        }
    }

    private void putNumber(String text, Cells cells, int cell, ValueWriter to) {
        if (cells.form(cell) == Cells.Form.FLOATING) {
            to.putDouble(Double.parseDouble(text));
            return;
        }
        AmbiguousValue<BigDecimal> candidates = Numbers.read(text);
        if (candidates.isUnparsable()) {
            throw ValueDoesNotFitException.withRemedy(
                    "this is not a number",
                    "Mend the file, or list the value in nullValues if it means that there is none.");
        }
        showsDecimalComma |= candidates.evidence().equals(Optional.of(Side.SECOND));
        Optional<BigDecimal> number =
                cells.isNumber(cell) ? candidates.by(Side.FIRST) : number(candidates, cells, cell);
        to.putDecimal(number.orElseThrow(CellReader::unsettledSeparator));
    }

    private static ValueDoesNotFitException unsettledSeparator() {
        return ValueDoesNotFitException.withRemedy(
                "the file does not show one decimal separator", "Settle it with decimalSeparator: \",\" or \".\".");
    }

    /** For a column in which earlier files had only whole numbers, so that 1.000 is more likely a thousand than one. */
    void refusePossibleThousands(Cells cells, int cell) {
        if (!cells.isNumber(cell) && Numbers.mayBeThousands(cells.bytes, cells.start(cell), cells.length(cell))) {
            AmbiguousValue<BigDecimal> candidates = Numbers.read(cells.text(cell));
            if (candidates.isAmbiguous()
                    && numbers.read(candidates, cells.column(cell), cells.line, null)
                            .isEmpty()) {
                throw unsettledSeparator();
            }
        }
    }

    private Optional<BigDecimal> number(AmbiguousValue<BigDecimal> candidates, Cells cells, int cell) {
        boolean pointIsUsual = !records.suggestsDecimalComma()
                && candidates.by(Side.FIRST).filter(value -> value.scale() > 0).isPresent();
        return numbers.read(candidates, cells.column(cell), cells.line, pointIsUsual ? Side.FIRST : null);
    }

    private Dates.Moment moment(String text, Cells cells, int cell) {
        return byPattern(text).orElseGet(() -> inferredMoment(text, cells, cell));
    }

    private Dates.Moment inferredMoment(String text, Cells cells, int cell) {
        Matcher compact = COMPACT_DATE.matcher(text);
        AmbiguousValue<Dates.Moment> candidates =
                Dates.read(compact.matches() ? compact.replaceFirst("$1-$2-$3") : text);
        if (candidates.isUnparsable()) {
            throw ValueDoesNotFitException.withRemedy(
                    Dates.hasShortYear(text) ? "a year of two digits leaves the date in doubt" : "this is not a date",
                    "Mend the file, describe the spelling with dateFormat, as in dd/MM/yy, or list the value in nullValues.");
        }
        return dates.read(candidates, cells.column(cell), cells.line, null)
                .orElseThrow(() -> ValueDoesNotFitException.withRemedy(
                        "the file does not show one order of day and month",
                        "Settle it with dateFormat: dd/MM/yyyy or MM/dd/yyyy."));
    }

    private Optional<Dates.Moment> byPattern(String text) {
        return patterns.stream().flatMap(pattern -> pattern.read(text).stream()).findFirst();
    }
}
