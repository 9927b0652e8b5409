package dev.landfall.source.file.format;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.landfall.util.Formats;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Refuses or leaves out the rows that sum up others, which would count everything twice. */
final class TotalsRows extends ForwardingRecords {
    private static final Pattern LABEL = Pattern.compile(
            "(?iu)(\\S+ ){0,2}(grand |sub-? ?)?tota(l|ls|le|les|lt|al|ux)( \\S+){0,2}:?|(sum|summe|summa|suma|somme|gesamt|gesamtsumme|zwischensumme|gesamtergebnis|i alt|(?-i:All)|totaal|yhteensä|razem|celkem|итого|合計|合计|总计|총계):?");

    /** In any column, and perhaps between stars. */
    private static final Pattern BARE_LABEL = Pattern.compile("(?i)\\W*(grand |sub-? ?)?totals?\\W*");

    private static final int LONGEST_BARE_LABEL = 20;

    private enum Verdict {
        DATA,
        DOUBTFUL,
        TOTALS
    }

    private static final int LONGEST_LABEL = 48;

    private final RunningSums sums;
    private final boolean skips;
    private @Nullable Cells ahead;
    private int cellsBefore;
    private long skipped;
    private long firstSkipped;

    /** {@code again} opens the same records from their start. */
    TotalsRows(Records inner, IOSupplier<Records> again, boolean skips) {
        super(inner);
        this.sums = new RunningSums(again);
        this.skips = skips;
    }

    @Override
    public @Nullable Cells next() throws IOException {
        for (Cells row = take(); row != null; row = take()) {
            Cells kept = row.sumsColumn || mayBeTotals(row) || bareLabelOf(row) >= 0 ? row.copy() : null;
            Verdict verdict = kept == null ? Verdict.DATA : judge(kept);
            if (kept == null || verdict == Verdict.DATA) {
                cellsBefore = requireNonNullElse(kept, row).count;
                return requireNonNullElse(kept, row);
            } else if (!skips) {
                throw new BadFileException(
                        kept.line,
                        "This looks like a totals row. Leave such rows out with totalsRow: skip, or land them with totalsRow: keep.");
            } else if (verdict == Verdict.DOUBTFUL) {
                throw new BadFileException(
                        kept.line,
                        "This may be a totals row or data, so totalsRow: skip does not leave it out. Land all rows with totalsRow: keep, and choose among them with filter-rows.");
            }
            firstSkipped = skipped++ == 0 ? kept.line : firstSkipped;
            sums.passOver(kept);
        }
        return null;
    }

    private @Nullable Cells take() throws IOException {
        Cells row = ahead != null ? ahead : inner.next();
        ahead = null;
        return row;
    }

    /** Numbers alone, after a label or in place of one. It is asked of every row, so it looks at few bytes first. */
    private boolean mayBeTotals(Cells row) {
        if (cellsBefore == 0
                || row.count == 0
                || (row.startsAsNumber(0) && (row.column(0) == 0 || row.count >= cellsBefore))) {
            return false;
        }
        for (int cell = 1; cell < row.count; cell++) {
            if (!row.startsAsNumber(cell) && !row.isBlank(cell)) {
                return false;
            }
        }
        return row.count < cellsBefore || isLabelled(row);
    }

    private static boolean isLabelled(Cells row) {
        return row.count > 1
                && row.length(0) <= LONGEST_LABEL
                && LABEL.matcher(AmbiguousValue.strip(row.text(0))).matches();
    }

    /** Its cell, or -1. */
    private static int bareLabelOf(Cells row) {
        for (int cell = 0; cell < row.count; cell++) {
            if (row.length(cell) <= LONGEST_BARE_LABEL
                    && mayEndLabel(row.lastByte(cell))
                    && row.hasLetters(cell, "total")
                    && BARE_LABEL.matcher(row.text(cell)).matches()) {
                return cell;
            }
        }
        return -1;
    }

    private static boolean mayEndLabel(int last) {
        return last > 0 && (last < '0' || last == ':' || last == '=' || (last | ' ') == 'l' || (last | ' ') == 's');
    }

    /** A company can be called Total, and a number can stand alone, so it takes two signs. */
    private Verdict judge(Cells row) throws IOException {
        int bare = bareLabelOf(row);
        boolean onlyNumbers = mayBeTotals(row);
        boolean isLabelled = bare >= 0 || (onlyNumbers && isLabelled(row));
        boolean hasGaps = onlyNumbers
                && row.count < cellsBefore
                && row.texts().skip(1).noneMatch(text -> Numbers.read(text).isUnparsable());
        if (row.sumsColumn || (bare == 0 && hasGaps && row.count > 1)) {
            return Verdict.TOTALS;
        }
        ahead = inner.next();
        if (isLabelled) {
            // Under a label, a column may also hold an average or a count. A lone row above it proves little.
            boolean isQualified = bare >= 0 && (row.hasLetters(bare, "sub") || row.hasLetters(bare, "grand"));
            int fewestTerms = isQualified || hasGaps || (onlyNumbers && (ahead == null || skipped > 0)) ? 1 : 2;
            // In the middle of a file, a later column that says Total is more likely to hold categories.
            boolean mayCount = bare <= 0 || isQualified || ahead == null || row.count < cellsBefore;
            boolean addsUp = mayCount
                    && sums.statedBy(row, fewestTerms).stream()
                            .anyMatch(column -> column > row.column(Math.max(0, bare)));
            return addsUp ? Verdict.TOTALS : hasGaps ? Verdict.DOUBTFUL : Verdict.DATA;
        }
        Set<Integer> numbers = IntStream.range(row.startsAsNumber(0) ? 0 : 1, row.count)
                .filter(cell -> !row.isBlank(cell))
                .mapToObj(row::column)
                .collect(toSet());
        if (ahead != null || numbers.isEmpty() || !sums.statedBy(row, 2).containsAll(numbers)) {
            return Verdict.DATA;
        }
        return row.startsAsNumber(0) ? Verdict.TOTALS : Verdict.DOUBTFUL;
    }

    @Override
    public List<String> guesses() {
        Stream<String> own = Stream.of("%s of totals did not land, as totalsRow asks, the first in line %d"
                        .formatted(Formats.count(skipped, "row"), firstSkipped))
                .filter(any -> skipped > 0);
        return Stream.concat(inner.guesses().stream(), own).toList();
    }

    @Override
    public void close() throws IOException {
        try (sums) {
            super.close();
        }
    }
}
