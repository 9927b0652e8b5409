package dev.landfall.source.file.format;

import static java.util.stream.Collectors.toSet;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/**
 * Works out the delimiter from the start of a file.
 *
 * @param expected the names that the table is known to have
 */
record DelimiterSearch(String sample, FileDialect dialect, List<String> expected) {
    /** Where two fit equally, the earlier is less likely to be part of the values. */
    private static final List<Character> DELIMITERS = List.of('\t', ';', '|', ',');

    /** {@code rows} of the first ones have as many fields as {@code first}. */
    private record Fit(char delimiter, int rows, Cells first) {}

    char find(char usual) throws IOException {
        List<Fit> fits = new ArrayList<>();
        for (char candidate : DELIMITERS) {
            if (sample.indexOf(candidate) >= 0) {
                fit(candidate).ifPresent(fits::add);
            }
        }
        if (fits.isEmpty()) {
            return usual;
        }
        List<Fit> best = highest(highest(fits, Fit::rows), this::knownNames);
        List<Fit> rivals =
                best.stream().skip(1).filter(fit -> !fit.first.isSpaced()).toList();
        char likeliest = best.get(0).delimiter;
        if (likeliest != '\t' && !rivals.isEmpty()) {
            throw new BadFileException(
                    best.get(0).first.line,
                    "Both '%s' and '%s' divide every row evenly. Say which is meant with delimiter."
                            .formatted(likeliest, rivals.get(0).delimiter));
        }
        return likeliest;
    }

    private static List<Fit> highest(List<Fit> fits, ToLongFunction<Fit> score) {
        long most = fits.stream().mapToLong(score).max().orElseThrow();
        return fits.stream().filter(fit -> score.applyAsLong(fit) == most).toList();
    }

    private long knownNames(Fit fit) {
        if (Objects.equals(dialect.headerRow(), 0)) {
            return fit.first.width == expected.size() ? 1 : 0;
        }
        return HeaderSearch.knownNames(
                fit.first, expected.stream().map(SourceFile::identity).collect(toSet()));
    }

    private Optional<Fit> fit(char delimiter) throws IOException {
        Map<Integer, Fit> byWidth = new TreeMap<>();
        Quoting confirmed =
                new Quoting(dialect.quoting().character(), dialect.quoting().escape());
        try (CsvLines lines = new CsvLines(new StringReader(sample), delimiter, confirmed, isPadded(delimiter), 0)) {
            for (Cells row = lines.next(); row != null && row.line < HeaderSearch.ROWS_SEARCHED; row = lines.next()) {
                if (row.width > 1) {
                    byWidth.merge(
                            row.width,
                            new Fit(delimiter, 1, row.copy()),
                            (one, more) -> new Fit(delimiter, one.rows + 1, one.first));
                }
            }
        } catch (BadFileException e) {
            // The rows before it still count.
        }
        return byWidth.values().stream().max(Comparator.comparingInt(Fit::rows));
    }

    /** Whether a space stands between each delimiter and a quote. */
    boolean isPadded(char delimiter) {
        char quote = dialect.quoting().character();
        return delimiter != '\t'
                && sample.contains(delimiter + " " + quote)
                && !sample.contains("" + delimiter + quote);
    }
}
