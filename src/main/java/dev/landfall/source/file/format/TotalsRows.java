package dev.landfall.source.file.format;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.util.Formats;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Refuses or leaves out the rows that sum up others, which would count everything twice. */
final class TotalsRows extends ForwardingRecords {
    private static final Pattern LABEL = Pattern.compile(
            "(?iu)(\\S+ ){0,2}(grand |sub-? ?)?tota(l|ls|le|les|lt|al|ux)( \\S+){0,2}:?|(sum|summe|summa|suma|somme|gesamt|gesamtsumme|zwischensumme|gesamtergebnis|i alt):?");
    private static final int LONGEST_LABEL = 48;

    private final IOSupplier<Records> again;
    private final boolean skips;
    private @Nullable Cells ahead;
    private int cellsBefore;
    private long skipped;

    /** {@code again} opens the same records from their start. */
    TotalsRows(Records inner, IOSupplier<Records> again, boolean skips) {
        super(inner);
        this.again = again;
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
            skipped++;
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
        return ahead == null && addsUp(row);
    }

    private boolean addsUp(Cells last) throws IOException {
        Map<Integer, Sum> sums = new HashMap<>();
        for (int cell = last.startsAsNumber(0) ? 0 : 1; cell < last.count; cell++) {
            if (!last.isBlank(cell)) {
                sums.put(last.column(cell), new Sum(numberAt(last, cell)));
            }
        }
        if (sums.isEmpty() || sums.values().stream().anyMatch(sum -> sum.stated.isUnparsable())) {
            return false;
        }
        try (Records records = again.get()) {
            for (Cells row = records.next(); row != null && row.line < last.line; row = records.next()) {
                for (int cell = 0; cell < row.count; cell++) {
                    Sum sum = sums.get(row.column(cell));
                    if (sum != null) {
                        sum.add(numberAt(row, cell));
                    }
                }
            }
        }
        // Under a label, a column may also hold an average or a count.
        return isLabelled(last)
                ? sums.values().stream().anyMatch(Sum::agrees)
                : sums.values().stream().allMatch(sum -> sum.agrees() && sum.terms > 1);
    }

    private static AmbiguousValue<BigDecimal> numberAt(Cells row, int cell) {
        return Numbers.read(AmbiguousValue.strip(row.text(cell)));
    }

    @Override
    public List<String> guesses() {
        Stream<String> own = Stream.of(Formats.count(skipped, "row") + " of totals did not land, as totalsRow asks")
                .filter(any -> skipped > 0);
        return Stream.concat(inner.guesses().stream(), own).toList();
    }

    /** A column's sum by each decimal separator. */
    private static final class Sum {
        private final AmbiguousValue<BigDecimal> stated;
        private final Map<AmbiguousValue.Side, BigDecimal> found = new EnumMap<>(AmbiguousValue.Side.class);
        private long terms;

        Sum(AmbiguousValue<BigDecimal> stated) {
            this.stated = stated;
        }

        void add(AmbiguousValue<BigDecimal> number) {
            terms += number.either().filter(value -> value.signum() != 0).isPresent() ? 1 : 0;
            for (AmbiguousValue.Side side : AmbiguousValue.Side.values()) {
                number.by(side).ifPresent(value -> found.merge(side, value, BigDecimal::add));
            }
        }

        /** A total with a fraction may be rounded, or be the sum of values before they were. */
        boolean agrees() {
            return found.entrySet().stream()
                    .anyMatch(sum -> stated.by(sum.getKey())
                            .filter(total -> total.signum() != 0
                                    && total.subtract(sum.getValue())
                                                    .abs()
                                                    .compareTo(total.scale() > 1 ? total.ulp() : BigDecimal.ZERO)
                                            <= 0)
                            .isPresent());
        }
    }
}
