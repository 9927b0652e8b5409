package dev.landfall.target.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.Batch;
import dev.landfall.data.BytesVector;
import dev.landfall.data.ColumnType;
import dev.landfall.data.LongVector;
import dev.landfall.data.Schema;
import dev.landfall.data.Times;
import dev.landfall.data.Values;
import dev.landfall.data.Vector;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.target.delta.log.FileStats;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Which keys a file can hold, by its statistics. It errs towards yes, since engines round and shorten their bounds. */
record KeyRange(List<Bounds> columns) {
    /** No engine shortens a text to less than this. */
    private static final int PREFIX_BYTES = 31;

    private static final double MICROS_PER_MILLI = 1000;

    sealed interface Bounds {
        boolean admits(Vector values, int row);
    }

    private record Unknown() implements Bounds {
        @Override
        public boolean admits(Vector values, int row) {
            return true;
        }
    }

    /** Rounding to a double keeps the order of values, so one within the bounds stays within them. */
    private record Numbers(ColumnType type, double least, double greatest) implements Bounds {
        @Override
        public boolean admits(Vector values, int row) {
            double value = values instanceof LongVector numbers
                    ? (double) numbers.get(row)
                    : Values.decimal(type, values, row).unscaledValue().doubleValue();
            return value >= least && value <= greatest;
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // They are never compared as records.
    private record Prefixes(byte[] least, byte[] greatest) implements Bounds {
        @Override
        public boolean admits(Vector values, int row) {
            BytesVector text = (BytesVector) values;
            int from = text.offset(row);
            int to = from + Math.min(text.length(row), PREFIX_BYTES);
            return Arrays.compareUnsigned(text.data(), from, to, least, 0, least.length) >= 0
                    && Arrays.compareUnsigned(text.data(), from, to, greatest, 0, greatest.length) <= 0;
        }
    }

    /** {@code keys} has only the key columns. */
    static KeyRange of(AddFile file, Schema keys) {
        FileStats stats = FileStats.of(file);
        return new KeyRange(keys.columns().stream()
                .map(column -> bounds(
                        column.type(), stats.least(column.name()), stats.greatest(column.name()), Uploads.isOurs(file)))
                .toList());
    }

    private static Bounds bounds(ColumnType type, JsonNode least, JsonNode greatest, boolean ours) {
        ColumnType.Kind kind = type.kind();
        // Other engines put decimals through doubles.
        if ((kind == ColumnType.Kind.INT || kind == ColumnType.Kind.LONG || (kind == ColumnType.Kind.DECIMAL && ours))
                && least.isNumber()
                && greatest.isNumber()) {
            return new Numbers(
                    type,
                    least.decimalValue().movePointRight(type.scale()).doubleValue(),
                    greatest.decimalValue().movePointRight(type.scale()).doubleValue());
        }
        if (!least.isTextual() || !greatest.isTextual()) {
            return new Unknown();
        }
        if (kind == ColumnType.Kind.STRING) {
            return new Prefixes(prefix(least), prefix(greatest));
        }
        Optional<LocalDateTime> first = Times.parseAsUtc(least.asText());
        Optional<LocalDateTime> last = Times.parseAsUtc(greatest.asText());
        if (first.isEmpty() || last.isEmpty()) {
            return new Unknown();
        }
        return switch (kind) {
            case DATE ->
                new Numbers(type, (double) first.get().toLocalDate().toEpochDay(), (double)
                        last.get().toLocalDate().toEpochDay());
            case TIMESTAMP ->
                new Numbers(
                        type,
                        (millis(first.get()) - 1) * MICROS_PER_MILLI,
                        (millis(last.get()) + 2) * MICROS_PER_MILLI);
            default -> new Unknown();
        };
    }

    private static double millis(LocalDateTime time) {
        return (double) time.toInstant(ZoneOffset.UTC).toEpochMilli();
    }

    private static byte[] prefix(JsonNode bound) {
        byte[] text = bound.asText().getBytes(UTF_8);
        return Arrays.copyOf(text, Math.min(text.length, PREFIX_BYTES));
    }

    boolean overlaps(KeyRange other) {
        return IntStream.range(0, columns.size())
                .allMatch(column -> overlap(columns.get(column), other.columns.get(column)));
    }

    private static boolean overlap(Bounds one, Bounds other) {
        if (one instanceof Numbers ours && other instanceof Numbers theirs) {
            return ours.least <= theirs.greatest && theirs.least <= ours.greatest;
        }
        return !(one instanceof Prefixes ours && other instanceof Prefixes theirs)
                || (Arrays.compareUnsigned(ours.least, theirs.greatest) <= 0
                        && Arrays.compareUnsigned(theirs.least, ours.greatest) <= 0);
    }

    /** The batch begins with the key columns. */
    boolean admitsAny(Batch keys) {
        for (int row = 0; row < keys.rows(); row++) {
            int column = 0;
            while (column < columns.size() && columns.get(column).admits(keys.columns()[column], row)) {
                column++;
            }
            if (column == columns.size()) {
                return true;
            }
        }
        return false;
    }
}
