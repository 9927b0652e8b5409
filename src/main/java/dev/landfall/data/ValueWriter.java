package dev.landfall.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.data.ColumnType.Kind;
import dev.landfall.util.ByteWords;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HexFormat;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The only way from a source's value into a vector. A source calls the method for the value it has; the value is
 * converted exactly to the column's type, or refused with a {@link ValueDoesNotFitException}. Messages describe values without
 * quoting them, because they travel to logs and Teams.
 */
public final class ValueWriter {
    static final long[] POWERS_OF_TEN = LongStream.iterate(1, power -> power * 10)
            .limit(ColumnType.LONG_PRECISION + 1)
            .toArray();
    /** Far beyond any type that lands, and small enough that rescaling stays cheap. */
    private static final int MOST_DIGITS = 1000;

    private final ColumnType type;
    private final Kind kind;
    private final boolean rounded;
    private final @Nullable ChronoUnit epoch;
    private final int maxValueBytes;
    private final Vector vector;
    private final PlainText plain = new PlainText();
    private final byte[] wide = new byte[2 * Long.BYTES];

    public ValueWriter(TypeOverride target, int maxValueBytes) {
        this.type = target.type();
        this.kind = type.kind();
        this.rounded = target.rounded();
        this.epoch = target.epoch();
        this.maxValueBytes = maxValueBytes;
        this.vector = Vector.of(type);
    }

    public ValueWriter(ColumnType type) {
        this(TypeOverride.exactly(type), Integer.MAX_VALUE);
    }

    public Vector vector() {
        return vector;
    }

    public int maxValueBytes() {
        return maxValueBytes;
    }

    public void putNull() {
        vector.addNull();
    }

    /** For a key that must have a value, though none is meant. */
    public void putAnyValue() {
        if (vector instanceof BytesVector bytes) {
            bytes.add(new byte[kind == Kind.DECIMAL ? 1 : 0]);
        } else {
            add(0);
        }
    }

    public void putBoolean(boolean value) {
        putBit(value ? 1 : 0);
    }

    /** A boolean as one or zero, which spares a branch that no processor can foresee. */
    public void putBit(int bit) {
        if (kind == Kind.STRING) {
            putString(Boolean.toString(bit != 0));
        } else {
            putLong(bit);
        }
    }

    public void putLong(long value) {
        if (kind == Kind.LONG || (kind == Kind.INT && value == (int) value)) {
            add(value);
        } else if (kind == Kind.BOOLEAN && (value & ~1L) == 0) {
            add(value);
        } else {
            putDecimal(value, 0);
        }
    }

    public void putFloat(float value) {
        if (kind == Kind.FLOAT) {
            add(Float.floatToIntBits(value));
        } else if (kind == Kind.DOUBLE || !Float.isFinite(value)) {
            putDouble(value);
        } else {
            putString(Float.toString(value));
        }
    }

    public void putDouble(double value) {
        if (kind == Kind.DOUBLE) {
            add(Double.doubleToLongBits(value));
        } else if (kind == Kind.FLOAT && ((float) value == value || Double.isNaN(value))) {
            putFloat((float) value);
        } else if (kind == Kind.STRING) {
            putString(Double.toString(value));
        } else if (Double.isFinite(value)) {
            putDecimal(BigDecimal.valueOf(value));
        } else {
            throw onlyAsText(Double.toString(value));
        }
    }

    /** The same as {@link #putDecimal(BigDecimal)}, without an allocation in the usual case. */
    public void putDecimal(long unscaled, int scale) {
        int zeros = type.scale() - scale;
        if (kind == Kind.DECIMAL && zeros >= 0 && zeros <= type.precision() && type.heldAsLong()) {
            long limit = POWERS_OF_TEN[type.precision() - zeros];
            if (-limit < unscaled && unscaled < limit) {
                add(unscaled * POWERS_OF_TEN[zeros]);
                return;
            }
        } else if (kind == Kind.DECIMAL
                && zeros >= 0
                && zeros <= ColumnType.LONG_PRECISION
                && zeros + ColumnType.LONG_PRECISION < type.precision()) {
            addWide(Math.multiplyHigh(unscaled, POWERS_OF_TEN[zeros]), unscaled * POWERS_OF_TEN[zeros]);
            return;
        }
        putDecimal(BigDecimal.valueOf(unscaled, scale));
    }

    public void putDecimal(BigDecimal value) {
        switch (kind) {
            case STRING -> putString(value.toPlainString());
            case DECIMAL -> addDecimal(value);
            case INT, LONG, BOOLEAN -> addInteger(value);
            case FLOAT, DOUBLE -> addApproximate(value);
            case TIMESTAMP -> addEpoch(value);
            case BINARY, DATE -> throw numberDoesNotFit(value);
        }
    }

    public void putString(String value) {
        if (kind != Kind.STRING) {
            byte[] narrow = value.getBytes(StandardCharsets.ISO_8859_1);
            if (putIfPlain(narrow, 0, narrow.length)) {
                return;
            }
        }
        switch (kind) {
            case STRING, BINARY -> {
                byte[] utf8 = encode(value);
                addBytes(utf8, 0, utf8.length);
            }
            case BOOLEAN -> add(Values.truth(value).orElseThrow(() -> onlyAsText("the text")) ? 1 : 0);
            case DATE, TIMESTAMP -> {
                if (epoch != null) {
                    addEpoch(parseNumber(value));
                    return;
                }
                LocalDateTime time = Times.parseAsUtc(value)
                        .orElseThrow(() -> onlyAsText(value.endsWith("infinity") ? value : "the value"));
                putTimestamp(time.toEpochSecond(ZoneOffset.UTC), time.getNano(), false);
            }
            case INT, LONG, FLOAT, DOUBLE, DECIMAL -> putDecimal(parseNumber(value));
        }
    }

    /** Text that the source guarantees to be valid UTF-8. */
    public void putUtf8(byte[] source, int offset, int length) {
        if (kind == Kind.STRING) {
            addBytes(source, offset, length);
        } else if (!putIfPlain(source, offset, length)) {
            putString(new String(source, offset, length, UTF_8));
        }
    }

    /** Takes a plainly written number or time if that is what the column holds. Otherwise does nothing. */
    public boolean putIfPlain(byte[] text, int offset, int length) {
        return switch (kind) {
            case INT, LONG, DECIMAL, DOUBLE ->
                PlainText.putNumber(text, offset, offset + length, this, kind == Kind.DOUBLE);
            case BOOLEAN -> PlainText.putTruth(text, offset, offset + length, this);
            case DATE, TIMESTAMP -> epoch == null && plain.putTime(text, offset, offset + length, this);
            default -> false;
        };
    }

    public void putBytes(byte[] source, int offset, int length) {
        switch (kind) {
            case BINARY -> addBytes(source, offset, length);
            case STRING -> {
                checkLength(length);
                putString(HexFormat.of().formatHex(source, offset, offset + length));
            }
            default ->
                throw ValueDoesNotFitException.acceptedBy(ColumnType.BINARY, "a binary value does not fit " + type);
        }
    }

    public void putDate(long epochDay) {
        if (kind == Kind.DATE && Times.inRange(epochDay * Times.SECONDS_PER_DAY)) {
            add(epochDay);
        } else if (kind == Kind.STRING) {
            putString(LocalDate.ofEpochDay(epochDay).toString());
        } else {
            putTimestamp(epochDay * Times.SECONDS_PER_DAY, 0, false);
        }
    }

    /** A time without a zone is given as if its clock reading were UTC. */
    public void putTimestamp(long epochSecond, int nano, boolean zoned) {
        if (kind == Kind.STRING) {
            putString(Times.format(epochSecond, nano, zoned));
        } else if (!Times.inRange(epochSecond)) {
            throw onlyAsText("a date outside the years 1 to 9999");
        } else if (kind == Kind.TIMESTAMP) {
            add(epochSecond * 1_000_000 + nano / 1000);
        } else if (kind == Kind.DATE && nano == 0 && epochSecond % Times.SECONDS_PER_DAY == 0) {
            add(epochSecond / Times.SECONDS_PER_DAY);
        } else {
            throw ValueDoesNotFitException.acceptedBy(ColumnType.TIMESTAMP, "a date and time does not fit " + type);
        }
    }

    private void add(long value) {
        ((LongVector) vector).add(value);
    }

    private void addBytes(byte[] source, int offset, int length) {
        checkLength(length);
        ((BytesVector) vector).add(source, offset, length);
    }

    /** Lets a reader refuse a long value before it has all of it in memory. */
    public void checkLength(long length) {
        if (length > maxValueBytes) {
            throw ValueDoesNotFitException.withRemedy(
                    "the value is longer than max-value-bytes (" + maxValueBytes + ")",
                    "Raise landfall.target.max-value-bytes, or leave the column out with drop-columns.");
        }
    }

    private void addEpoch(BigDecimal count) {
        if (epoch == null) {
            throw ValueDoesNotFitException.withRemedy(
                    "a number is not a timestamp",
                    "If it counts from 1970, declare the column as epoch-seconds, epoch-millis or epoch-micros.");
        }
        BigDecimal seconds =
                count.multiply(BigDecimal.valueOf(epoch.getDuration().toNanos(), 9));
        BigDecimal whole = seconds.setScale(0, RoundingMode.FLOOR);
        if (whole.precision() > ColumnType.LONG_PRECISION || !Times.inRange(whole.longValueExact())) {
            throw ValueDoesNotFitException.withRemedy(
                    "the time lies outside the years 1 to 9999",
                    "Check the unit in types: epoch-seconds, epoch-millis or epoch-micros.");
        }
        putTimestamp(
                whole.longValueExact(),
                seconds.subtract(whole).movePointRight(9).intValue(),
                true);
    }

    private void addDecimal(BigDecimal value) {
        BigDecimal scaled = rescale(value, type.scale());
        if (scaled.precision() > type.precision()) {
            throw numberDoesNotFit(value);
        }
        if (type.heldAsLong()) {
            add(scaled.scaleByPowerOfTen(type.scale()).longValueExact());
        } else {
            ((BytesVector) vector).add(scaled.unscaledValue().toByteArray());
        }
    }

    /** In as few bytes as {@link BigInteger#toByteArray} gives. */
    private void addWide(long high, long low) {
        long sign = high >> (Long.SIZE - 1);
        int spareBits = high != sign
                ? Long.numberOfLeadingZeros(high ^ sign)
                : Long.SIZE + Long.numberOfLeadingZeros(low ^ sign);
        int spare = (spareBits - 1) / Byte.SIZE;
        ByteWords.put(wide, 0, Long.reverseBytes(high));
        ByteWords.put(wide, Long.BYTES, Long.reverseBytes(low));
        ((BytesVector) vector).add(wide, spare, wide.length - spare);
    }

    private void addInteger(BigDecimal value) {
        BigInteger whole = rescale(value, 0).unscaledValue();
        int bits = whole.bitLength();
        boolean fits = kind == Kind.BOOLEAN
                ? bits <= 1 && whole.signum() >= 0
                : bits < (kind == Kind.INT ? Integer.SIZE : Long.SIZE);
        if (!fits) {
            throw numberDoesNotFit(value);
        }
        add(whole.longValueExact());
    }

    /** A number fits a binary float if the float prints as that number again, or rounds to it. */
    private void addApproximate(BigDecimal value) {
        double near = kind == Kind.FLOAT ? value.floatValue() : value.doubleValue();

        if (Double.isInfinite(near) || !(rounded || standsFor(near, value))) {
            throw numberDoesNotFit(value);
        }
        putDouble(near);
    }

    private boolean standsFor(double near, BigDecimal value) {
        String printed = kind == Kind.FLOAT ? Float.toString((float) near) : Double.toString(near);
        int scale = Math.max(value.scale(), 0);
        return new BigDecimal(printed).compareTo(value) == 0
                || new BigDecimal(near).setScale(scale, RoundingMode.HALF_EVEN).compareTo(value) == 0;
    }

    private BigDecimal rescale(BigDecimal value, int scale) {
        try {
            return value.setScale(scale, rounded ? RoundingMode.HALF_UP : RoundingMode.UNNECESSARY);
        } catch (ArithmeticException e) {
            throw numberDoesNotFit(value);
        }
    }

    private BigDecimal parseNumber(String text) {
        try {
            BigDecimal number = text.length() <= MOST_DIGITS ? new BigDecimal(text.strip()) : null;
            if (number == null || Math.abs((long) number.scale()) > MOST_DIGITS) {
                throw onlyAsText("the text");
            }
            return number;
        } catch (NumberFormatException e) {
            throw onlyAsText("the text");
        }
    }

    /** {@code getBytes} alone would turn half of a surrogate pair into a question mark. */
    private static byte[] encode(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                if (!Character.isSupplementaryCodePoint(text.codePointAt(i))) {
                    throw ValueDoesNotFitException.withRemedy(
                            "the text holds half of a UTF-16 surrogate pair, which UTF-8 cannot express",
                            "Mend it at the source, or cast the column to a binary type in a query.");
                }
                i++;
            }
        }
        return text.getBytes(UTF_8);
    }

    private ValueDoesNotFitException onlyAsText(String what) {
        return ValueDoesNotFitException.acceptedBy(ColumnType.STRING, what + " is not a valid " + type);
    }

    private ValueDoesNotFitException numberDoesNotFit(BigDecimal value) {
        BigDecimal bare = value.stripTrailingZeros();
        int fraction = Math.max(bare.scale(), 0);
        int whole = Math.max(bare.precision() - bare.scale(), 0);
        int room = ColumnType.MAX_PRECISION - whole;
        int usualScale = kind == Kind.DECIMAL || fraction == 0 ? type.scale() : ColumnType.UNDECLARED_DECIMAL.scale();
        ColumnType accepting = fraction > room
                ? ColumnType.STRING
                : ColumnType.decimal(ColumnType.MAX_PRECISION, Math.min(Math.max(fraction, usualScale), room));
        if (kind == Kind.INT && fraction == 0 && whole <= ColumnType.LONG_PRECISION) {
            accepting = ColumnType.LONG;
        }
        String what = kind != Kind.DECIMAL && fraction > 0
                ? "a fraction"
                : "%d digits before the point and %d after".formatted(whole, fraction);
        return ValueDoesNotFitException.acceptedBy(accepting, "a number with %s does not fit %s".formatted(what, type));
    }
}
