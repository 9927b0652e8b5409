package dev.landfall.source.file.format;

import static java.util.stream.Collectors.toSet;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the header among the first rows of a file.
 *
 * @param rows at least one, and none of them blank
 */
record HeaderSearch(List<Cells> rows) {
    static final int ROWS_SEARCHED = 50;

    private static final Pattern NO_NAME = Pattern.compile("(?i)\\S+@\\S+\\.\\w+|\\w+://\\S+|true|false");
    private static final Pattern WORDS = Pattern.compile("(?s)\\s*\\p{L}\\D*");
    private static final String WITHOUT_HEADER = "If there is none, set headerRow: 0 and list the columns in types";

    /** {@code guess} is what should be told. */
    record Header(int index, Optional<String> guess) {}

    /** {@code expected} are identities. */
    static long knownNames(Cells row, Set<String> expected) {
        return row.texts()
                .map(SourceFile::identity)
                .filter(expected::contains)
                .distinct()
                .count();
    }

    /** {@code expected} are names that the table is known to have. */
    Header find(List<String> expected) {
        Set<String> names = expected.stream().map(SourceFile::identity).collect(toSet());
        ToLongFunction<Cells> known = row -> knownNames(row, names);
        int byName = rows.indexOf(Collections.max(rows, Comparator.comparingLong(known)));
        boolean named = known.applyAsLong(rows.get(byName)) > 0;
        int at = named ? byName : byShape();
        Cells header = rows.get(at);
        for (Cells title : rows.subList(0, at)) {
            long cells = title.texts().count();
            if (startsLikeRowsBelow(title, at)
                    || (cells > 1
                            && (cells >= header.texts().count()
                                    || known.applyAsLong(title) > 0
                                    || title.texts().allMatch(HeaderSearch::isValue)))) {
                throw new BadFileException(
                        title.line,
                        "This line is above the header, but looks like data. If it is a title, set headerRow: %d. If the file has no header, add one."
                                .formatted(header.line));
            }
        }
        if (at > 0) {
            return new Header(
                    at,
                    Optional.of("what stands above line " + header.line
                            + " was taken for a title. headerRow says otherwise"));
        }
        return new Header(
                at,
                Optional.of("line %d was taken for the header, though it is text like the rows below it. %s"
                                .formatted(header.line, WITHOUT_HEADER))
                        .filter(any -> !named && !headsValues(0)));
    }

    /** A title fills at most half of the columns, and a header has no numbers but years. */
    private int byShape() {
        long widest = rows.stream().mapToLong(row -> row.texts().count()).max().orElse(0);
        int wide = IntStream.range(0, rows.size())
                .filter(at -> rows.get(at).texts().count() * 2 > widest)
                .findFirst()
                .orElse(0);
        int header = fullUnderNarrower(widest)
                .orElseGet(() -> wide > 0 && !hasValues(rows.get(wide)) && standsUnderTitle(wide, widest) ? wide : 0);
        Cells row = rows.get(header);
        if (hasValues(row) || isAmongItsValues(header) || (!headsValues(header) && isLikeRowsBelow(header))) {
            throw new BadFileException(
                    row.line,
                    "This line looks like data. If it is the header, set headerRow: %d. %s."
                            .formatted(row.line, WITHOUT_HEADER));
        } else if (isSecondHeader(header + 1)) {
            Cells next = rows.get(header + 1);
            throw new BadFileException(
                    next.line,
                    "This line too looks like a header. Say which one is, with headerRow: %d or %d."
                            .formatted(row.line, next.line));
        }
        return header;
    }

    /** A line of names over numbers or dates, where no line above it reaches as far, and so could be their header. */
    private OptionalInt fullUnderNarrower(long widest) {
        return IntStream.range(0, rows.size())
                .filter(at -> rows.get(at).texts().count() == widest)
                .limit(1)
                .filter(at -> at > 0
                        && widest > 2
                        && !hasValues(rows.get(at))
                        && !rows.get(at).isSpaced()
                        && headsValues(at))
                .filter(at ->
                        rows.subList(0, at).stream().allMatch(title -> lastColumn(title) < lastColumn(rows.get(at))))
                .filter(at -> below(at).stream().allMatch(row -> row.width == rows.get(at).width))
                // Otherwise it is a row with a remark beside it.
                .filter(at -> valuesBelow(at, lastColumn(rows.get(at))).size() * 2
                        > below(at).size())
                .findFirst();
    }

    private static int lastColumn(Cells row) {
        return IntStream.range(0, row.count)
                .filter(cell -> !row.isBlank(cell))
                .map(row::column)
                .max()
                .orElse(-1);
    }

    /** Only words, of which several stand over nothing but numbers or dates. One is enough if the line above has a gap. */
    private boolean isSecondHeader(int at) {
        if (at >= rows.size() - 1 || rows.get(at).hasSameText(rows.get(at - 1))) {
            return false;
        }
        Cells row = rows.get(at);
        Cells above = rows.get(at - 1);
        return lastColumn(row) <= lastColumn(above)
                && row.texts().noneMatch(text -> isValue(text) || AmbiguousValue.meansNone(text))
                && wordsOverValues(at).distinct().count()
                        > (row.texts().count() > above.texts().count() ? 0 : 1);
    }

    private Stream<String> wordsOverValues(int at) {
        Cells row = rows.get(at);
        return IntStream.range(0, row.count)
                .filter(cell -> {
                    List<String> values = valuesBelow(at, row.column(cell));
                    return !values.isEmpty() && values.stream().allMatch(HeaderSearch::isValue);
                })
                .mapToObj(cell -> AmbiguousValue.strip(row.text(cell)))
                .filter(text -> WORDS.matcher(text).matches());
    }

    /** Whether it has a year over years, or if nothing else shows it to be a header, a word for no value over numbers. */
    private boolean isAmongItsValues(int at) {
        Cells row = rows.get(at);
        List<String> words = wordsOverValues(at).toList();
        return (!words.isEmpty() && words.stream().allMatch(text -> text.matches("(?i)n/a|null")))
                || IntStream.range(0, row.count)
                        .filter(cell -> isYear(AmbiguousValue.strip(row.text(cell))))
                        .mapToObj(cell -> valuesBelow(at, row.column(cell)))
                        .anyMatch(values -> !values.isEmpty() && values.stream().allMatch(HeaderSearch::isYear));
    }

    /** Whether it is as wide as the header, and begins with a number, or a date, where the rows below that do. */
    private boolean startsLikeRowsBelow(Cells line, int header) {
        List<String> values = valuesBelow(header, 0);
        Predicate<String> isDate = text -> !Dates.read(text).isUnparsable();
        return line.width == rows.get(header).width
                && !values.isEmpty()
                && line.textAt(0)
                        .filter(first -> isValue(first)
                                && !isYear(first)
                                && (line.width > 0 || line.count > 1)
                                && values.stream()
                                        .allMatch(value -> isValue(value) && isDate.test(value) == isDate.test(first)))
                        .isPresent();
    }

    private static boolean isYear(String text) {
        return text.matches("(19|20)\\d\\d");
    }

    /** The lines above it may as well be a table of one column, in which this value has a comma or a remark beside it. */
    private boolean standsUnderTitle(int at, long widest) {
        Cells row = rows.get(at);
        List<Cells> below = below(at);
        boolean inSheet = row.width < 0;
        if (below.stream().filter(each -> each.texts().count() > 1).count() * 2 < below.size()) {
            return false;
        } else if (!inSheet && rows.get(0).width == row.width) {
            if (at > 1 && !headsValues(at) && row.line == rows.get(at - 1).line + 1) {
                throw new BadFileException(
                        row.line,
                        "The lines above this one may be a title, or rows with gaps. If this is the header, set headerRow: %d. %s."
                                .formatted(row.line, WITHOUT_HEADER));
            }
            return true;
        }
        boolean prose = !inSheet && row.isSpaced();
        if (row.line > rows.get(at - 1).line + 1) {
            return headsValues(at) || (!prose && (at == 1 || !below.isEmpty()));
        }
        return headsValues(at)
                ? widest > 2 || !prose
                : !prose && below.size() >= at && (widest > 2 || (inSheet && at == 1));
    }

    private List<Cells> below(int at) {
        return rows.subList(at + 1, rows.size());
    }

    private List<String> valuesBelow(int at, int column) {
        return below(at).stream()
                .filter(row -> !row.hasSameText(rows.get(at)))
                .flatMap(row -> row.textAt(column).stream())
                .toList();
    }

    /** Whether one of its names stands over numbers or dates. */
    private boolean headsValues(int at) {
        Cells row = rows.get(at);
        return IntStream.range(0, row.count).filter(cell -> !row.isBlank(cell)).anyMatch(cell -> {
            List<String> values = valuesBelow(at, row.column(cell));
            return values.stream().filter(HeaderSearch::isValue).count() * 2 > values.size();
        });
    }

    /** Whether one of its texts comes again in its column, is an address, or is a code like all those below it. */
    private boolean isLikeRowsBelow(int at) {
        Cells row = rows.get(at);
        return IntStream.range(0, row.count).filter(cell -> !row.isBlank(cell)).anyMatch(cell -> {
            String text = AmbiguousValue.strip(row.text(cell));
            List<String> values = valuesBelow(at, row.column(cell));
            boolean isCode = shapeOf(text).contains("9")
                    && !values.isEmpty()
                    && values.stream().map(HeaderSearch::shapeOf).allMatch(shapeOf(text)::equals);
            return isCode || values.contains(text) || NO_NAME.matcher(text).matches();
        });
    }

    private static String shapeOf(String text) {
        return text.replaceAll("\\d+", "9").replaceAll("\\p{Lu}", "A");
    }

    private static boolean hasValues(Cells row) {
        return row.texts().allMatch(HeaderSearch::isValue)
                || row.texts().anyMatch(text -> isValue(text) && !isYear(text));
    }

    private static boolean isValue(String text) {
        return !Numbers.read(text).isUnparsable() || !Dates.read(text).isUnparsable();
    }
}
