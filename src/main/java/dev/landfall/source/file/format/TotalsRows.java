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
            "(?iu)(\\S+ ){0,2}(grand |sub-? ?)?tota(l|ls|le|les|lt|al|ux)( \\S+){0,2}:?|(sum|summe|summa|suma|somme|gesamt|gesamtsumme|zwischensumme|gesamtergebnis|i alt):?");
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
            Cells kept = row.sumsColumn || mayBeTotals(row) ? row.copy() : null;
            if (kept == null || !isTotals(kept)) {
                cellsBefore = requireNonNullElse(kept, row).count;
                return requireNonNullElse(kept, row);
            } else if (!skips) {
                throw new BadFileException(
                        kept.line,
                        "This looks like a totals row. Leave such rows out with totalsRow: skip, or land them with totalsRow: keep.");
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

    /** A company can be called Total, and a number can stand alone, so it takes two signs. */
    private boolean isTotals(Cells row) throws IOException {
        if (row.sumsColumn
                || (isLabelled(row)
                        && row.count < cellsBefore
                        && row.texts()
                                .skip(1)
                                .noneMatch(text -> Numbers.read(text).isUnparsable()))) {
            return true;
        }
        ahead = inner.next();
        if (isLabelled(row)) {
            // Under a label, a column may also hold an average or a count. A lone row above it proves little.
            return !sums.statedBy(row, ahead == null || skipped > 0 ? 1 : 2).isEmpty();
        }
        Set<Integer> numbers = IntStream.range(row.startsAsNumber(0) ? 0 : 1, row.count)
                .filter(cell -> !row.isBlank(cell))
                .mapToObj(row::column)
                .collect(toSet());
        return ahead == null && !numbers.isEmpty() && sums.statedBy(row, 2).containsAll(numbers);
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
