package dev.landfall.data;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;

/**
 * A value of a watermark column at the source's full precision.
 *
 * @param value the number itself, or seconds since the epoch for dates and times
 */
public record Watermark(Kind kind, BigDecimal value) implements Comparable<Watermark> {
    public enum Kind {
        /** An integer or decimal that is handed out before commit, such as an identity. */
        NUMBER,
        /** A counter whose source can name a value below which everything is committed. */
        VERSION,
        DATE,
        LOCAL_TIME,
        INSTANT;

        public boolean temporal() {
            return this != NUMBER && this != VERSION;
        }
    }

    private static final BigDecimal DAY = BigDecimal.valueOf(Times.SECONDS_PER_DAY);
    private static final BigDecimal LOWEST_MARK = BigDecimal.valueOf(Long.MIN_VALUE);
    private static final BigDecimal HIGHEST_MARK = BigDecimal.valueOf(Batch.UNDATED);

    public Watermark {
        value = value.stripTrailingZeros();
    }

    /** A date or time; a date is the day that {@code time} falls in. */
    public static Watermark of(Kind kind, LocalDateTime time) {
        LocalDateTime kept = kind == Kind.DATE ? time.truncatedTo(ChronoUnit.DAYS) : time;
        BigDecimal seconds = BigDecimal.valueOf(kept.toEpochSecond(ZoneOffset.UTC));
        return new Watermark(kind, seconds.add(BigDecimal.valueOf(kept.getNano(), 9)));
    }

    /** Reads what {@link #toString} wrote, or what a user typed. An instant without an offset is UTC. */
    @JsonCreator
    public static Watermark parse(@JsonProperty("kind") Kind kind, @JsonProperty("value") String text) {
        if (!kind.temporal()) {
            if (kind == Kind.VERSION && text.matches("0[xX]\\p{XDigit}{1,16}")) {
                return new Watermark(kind, new BigDecimal(new BigInteger(text.substring(2), 16)));
            }
            if (!text.matches("-?\\d+(\\.\\d+)?")) {
                throw new IllegalArgumentException("the watermark is a number, such as 1000");
            }
            return new Watermark(kind, new BigDecimal(text));
        }
        if (kind != Kind.INSTANT && Times.hasOffset(text)) {
            throw new IllegalArgumentException("the watermark has no time zone, so leave out the offset");
        }
        String expected = "the watermark is a date or time, such as 2026-01-31 or 2026-01-31T10:00:00";
        return of(kind, Times.parseAsUtc(text).orElseThrow(() -> new IllegalArgumentException(expected)));
    }

    /** The clock reading of a date or time, in UTC for an instant. */
    public LocalDateTime time() {
        BigDecimal seconds = value.setScale(0, RoundingMode.FLOOR);
        int nano = value.subtract(seconds).movePointRight(9).intValueExact();
        return LocalDateTime.ofEpochSecond(seconds.longValueExact(), nano, ZoneOffset.UTC);
    }

    /** An earlier date or time, but never before year 1, which databases cannot bind. */
    public Watermark earlierBy(Duration span) {
        LocalDateTime earlier = time().minus(span);
        return of(kind, earlier.getYear() < 1 ? LocalDateTime.of(1, 1, 1, 0, 0) : earlier);
    }

    /** This value on the scale of {@link Batch#mark}: whole numbers, days or microseconds. */
    public long mark(RoundingMode rounding) {
        BigDecimal units = switch (kind) {
            case NUMBER, VERSION -> value.setScale(0, rounding);
            case DATE -> value.divide(DAY, 0, rounding);
            case LOCAL_TIME, INSTANT -> value.movePointRight(6).setScale(0, rounding);
        };
        return units.max(LOWEST_MARK).min(HIGHEST_MARK).longValueExact();
    }

    /** The reverse of {@link #mark}. */
    public static Watermark ofMark(Kind kind, long mark) {
        BigDecimal units = BigDecimal.valueOf(mark);
        return new Watermark(
                kind,
                switch (kind) {
                    case NUMBER, VERSION -> units;
                    case DATE -> units.multiply(DAY);
                    case LOCAL_TIME, INSTANT -> units.movePointLeft(6);
                });
    }

    /** The mark of a row, from its watermark column. */
    public static long markOf(ColumnType type, Vector column, int row) {
        if (column.isNull(row)) {
            return Batch.UNDATED;
        }
        if (type.kind() == ColumnType.Kind.DECIMAL) {
            return new Watermark(Kind.NUMBER, Values.decimal(type, column, row)).mark(RoundingMode.FLOOR);
        }
        return column instanceof BytesVector version
                ? ByteBuffer.wrap(version.data()).getLong(version.offset(row))
                : ((LongVector) column).get(row);
    }

    @Override
    public int compareTo(Watermark other) {
        return value.compareTo(other.value);
    }

    @JsonProperty("value")
    @Override
    public String toString() {
        return switch (kind) {
            case NUMBER, VERSION -> value.toPlainString();
            case DATE -> time().toLocalDate().toString();
            case LOCAL_TIME, INSTANT ->
                Times.format(time().toEpochSecond(ZoneOffset.UTC), time().getNano(), kind == Kind.INSTANT);
        };
    }
}
