package dev.landfall.parquet;

import static dev.landfall.data.Times.MICROS_PER_DAY;

import dev.landfall.data.BytesVector;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.LongVector;
import dev.landfall.data.Vector;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.Optional;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;

/** Reads one column of any engine's file into the values that Landfall's own vectors would hold. */
final class ColumnDecoder {
    private static final long JULIAN_EPOCH_DAY = 2_440_588;

    /** From here on, Spark's old calendar and the proleptic one agree in every zone. */
    private static final long FIRST_AGREED_DAY = LocalDate.of(1900, 1, 2).toEpochDay();

    private enum Layout {
        BOOLEAN,
        INT32,
        INT64,
        FLOAT,
        DOUBLE,
        MILLIS,
        NANOS,
        INT96,
        BYTES,
        BIG_ENDIAN
    }

    private final String name;
    private final ColumnType type;
    private final Layout layout;
    private final long lowest;

    /** With {@code oldCalendar}, the file's early dates are Julian. */
    ColumnDecoder(Column column, PrimitiveType stored, boolean oldCalendar) {
        this.name = column.name();
        this.type = column.type();
        this.layout = layoutOf(type, stored)
                .orElseThrow(() -> new UnreadableFileException(
                        "its column '%s' is stored as '%s', and not as %s".formatted(name, stored, type), null));
        this.lowest = switch (type.kind()) {
            case DATE -> oldCalendar ? FIRST_AGREED_DAY : Long.MIN_VALUE;
            case TIMESTAMP -> oldCalendar ? FIRST_AGREED_DAY * MICROS_PER_DAY : Long.MIN_VALUE;
            default -> Long.MIN_VALUE;
        };
    }

    private static Optional<Layout> layoutOf(ColumnType type, PrimitiveType stored) {
        LogicalTypeAnnotation logical = stored.getLogicalTypeAnnotation();
        ColumnType.Kind kind = type.kind();
        Layout plain = switch (stored.getPrimitiveTypeName()) {
            case BOOLEAN -> Layout.BOOLEAN;
            case INT32 -> Layout.INT32;
            case INT64 -> Layout.INT64;
            case INT96 -> Layout.INT96;
            case FLOAT -> Layout.FLOAT;
            case DOUBLE -> Layout.DOUBLE;
            case BINARY, FIXED_LEN_BYTE_ARRAY -> Layout.BYTES;
        };
        if (logical instanceof DecimalLogicalTypeAnnotation decimal) {
            return Optional.of(plain == Layout.BYTES ? Layout.BIG_ENDIAN : plain)
                    .filter(any -> type.equals(ColumnType.declaredDecimal(decimal.getPrecision(), decimal.getScale())));
        }
        if (logical instanceof TimestampLogicalTypeAnnotation time) {
            return Optional.of(
                            switch (time.getUnit()) {
                                case MILLIS -> Layout.MILLIS;
                                case MICROS -> Layout.INT64;
                                case NANOS -> Layout.NANOS;
                            })
                    .filter(any -> kind == ColumnType.Kind.TIMESTAMP);
        }
        boolean fits = switch (kind) {
            case BOOLEAN -> plain == Layout.BOOLEAN;
            case INT, DATE -> plain == Layout.INT32;
            case LONG -> plain == Layout.INT64;
            case FLOAT -> plain == Layout.FLOAT;
            case DOUBLE -> plain == Layout.DOUBLE;
            case STRING, BINARY -> plain == Layout.BYTES;
            case TIMESTAMP -> plain == Layout.INT96;
            case DECIMAL -> false;
        };
        return fits ? Optional.of(plain) : Optional.empty();
    }

    /** Adds the reader's next values. */
    void read(ColumnReader from, int present, Vector to, int rows) {
        for (int row = 0; row < rows; row++) {
            if (from.getCurrentDefinitionLevel() < present) {
                to.addNull();
            } else if (to instanceof LongVector numbers) {
                numbers.add(inCalendar(number(from)));
            } else {
                addBytes(from, (BytesVector) to);
            }
            from.consume();
        }
    }

    private long number(ColumnReader from) {
        return switch (layout) {
            case BOOLEAN -> from.getBoolean() ? 1 : 0;
            case INT32 -> from.getInteger();
            case INT64 -> from.getLong();
            case FLOAT -> Float.floatToIntBits(from.getFloat());
            case DOUBLE -> Double.doubleToLongBits(from.getDouble());
            case MILLIS -> Math.multiplyExact(from.getLong(), 1000);
            case NANOS -> Math.floorDiv(from.getLong(), 1000);
            case INT96 -> {
                ByteBuffer time = from.getBinary().toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
                long micros = time.getLong() / 1000;
                yield (time.getInt() - JULIAN_EPOCH_DAY) * MICROS_PER_DAY + micros;
            }
            case BYTES, BIG_ENDIAN -> {
                ByteBuffer digits = from.getBinary().toByteBuffer();
                long unscaled = digits.get();
                while (digits.hasRemaining()) {
                    unscaled = (unscaled << Byte.SIZE) | Byte.toUnsignedLong(digits.get());
                }
                yield unscaled;
            }
        };
    }

    private long inCalendar(long value) {
        if (value < lowest) {
            throw new UnreadableFileException(
                    "its column '%s' has a date before 1900, which Spark wrote in its LEGACY calendar".formatted(name),
                    null);
        }
        return value;
    }

    @SuppressWarnings("ByteBufferBackingArray") // The offset is added.
    private void addBytes(ColumnReader from, BytesVector to) {
        if (layout == Layout.BYTES) {
            ByteBuffer value = from.getBinary().toByteBuffer();
            to.add(value.array(), value.arrayOffset() + value.position(), value.remaining());
        } else {
            // Without its padding, so that equal decimals have equal bytes.
            BigInteger unscaled = layout == Layout.BIG_ENDIAN
                    ? new BigInteger(from.getBinary().getBytesUnsafe())
                    : BigInteger.valueOf(number(from));
            to.add(unscaled.toByteArray());
        }
    }
}
