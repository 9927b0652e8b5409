package dev.landfall.source.file.format;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import java.io.Closeable;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/** Each column's sum over the rows above a line. It reads the file a second time, and only as far as it is asked to. */
final class RunningSums implements Closeable {

    private static final Pattern CURRENCY = Pattern.compile("\\p{Sc}");

    private final IOSupplier<Records> open;
    private final Map<Integer, Sum> overall = new HashMap<>();
    private final Map<Integer, Sum> sinceLastTotals = new HashMap<>();
    private @Nullable Records records;
    private @Nullable Cells next;

    /** {@code open} gives the records from their start. */
    RunningSums(IOSupplier<Records> open) {
        this.open = open;
    }

    /** The columns in which the row has the sum of at least {@code fewestTerms} numbers above it. */
    Set<Integer> statedBy(Cells row, int fewestTerms) throws IOException {
        addRowsAbove(row);
        return IntStream.range(0, row.count)
                .filter(cell -> Stream.of(overall, sinceLastTotals)
                        .map(sums -> sums.get(row.column(cell)))
                        .anyMatch(sum -> sum != null && sum.terms >= fewestTerms && sum.agrees(numberAt(row, cell))))
                .mapToObj(row::column)
                .collect(toSet());
    }

    /** A totals row is no part of any later sum. */
    void passOver(Cells totals) throws IOException {
        addRowsAbove(totals);
        sinceLastTotals.clear();
        next = requireNonNull(records).next();
    }

    private void addRowsAbove(Cells row) throws IOException {
        if (records == null) {
            records = open.get();
            next = records.next();
        }
        for (; next != null && next.line < row.line; next = records.next()) {
            for (int cell = 0; cell < next.count; cell++) {
                AmbiguousValue<BigDecimal> number = numberAt(next, cell);
                overall.computeIfAbsent(next.column(cell), any -> new Sum()).add(number);
                sinceLastTotals
                        .computeIfAbsent(next.column(cell), any -> new Sum())
                        .add(number);
            }
        }
    }

    private static AmbiguousValue<BigDecimal> numberAt(Cells row, int cell) {
        return Numbers.read(
                AmbiguousValue.strip(CURRENCY.matcher(row.text(cell)).replaceAll("")));
    }

    @Override
    public void close() throws IOException {
        IOUtils.close(records);
    }

    /** A column's sum by each decimal separator. */
    private static final class Sum {

        private final Map<AmbiguousValue.Side, BigDecimal> found = new EnumMap<>(AmbiguousValue.Side.class);
        private long terms;

        void add(AmbiguousValue<BigDecimal> number) {
            terms += number.either().filter(value -> value.signum() != 0).isPresent() ? 1 : 0;
            for (AmbiguousValue.Side side : AmbiguousValue.Side.values()) {
                number.by(side).ifPresent(value -> found.merge(side, value, BigDecimal::add));
            }
        }

        /** A total with a fraction may be rounded, or be the sum of values before they were. */
        boolean agrees(AmbiguousValue<BigDecimal> stated) {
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
