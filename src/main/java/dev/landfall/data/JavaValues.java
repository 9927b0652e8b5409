package dev.landfall.data;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.util.Json;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Values as the objects that a user's own route works with. */
public final class JavaValues {

    private JavaValues() {}

    /** A timestamp is its reading in UTC. */
    public static @Nullable Object get(ColumnType type, Vector from, int row) {
        if (from.isNull(row)) {
            return null;
        }
        long bits = from instanceof LongVector numbers ? numbers.get(row) : 0;
        return switch (type.kind()) {
            case BOOLEAN -> bits != 0;
            case INT -> (int) bits;
            case LONG -> bits;
            case FLOAT -> Float.intBitsToFloat((int) bits);
            case DOUBLE -> Double.longBitsToDouble(bits);
            case DECIMAL -> Values.decimal(type, from, row);
            case STRING -> Values.string(from, row);
            case BINARY -> bytes((BytesVector) from, row);
            case DATE -> LocalDate.ofEpochDay(bits);
            case TIMESTAMP ->
                LocalDateTime.ofEpochSecond(
                        Math.floorDiv(bits, 1_000_000), Math.floorMod(bits, 1_000_000) * 1000, ZoneOffset.UTC);
        };
    }

    private static byte[] bytes(BytesVector from, int row) {
        return Arrays.copyOfRange(from.data(), from.offset(row), from.offset(row) + from.length(row));
    }

    /** Converts exactly, or throws {@link ValueDoesNotFitException}. */
    public static void put(@Nullable Object value, ValueWriter to) {
        if (value == null) {
            to.putNull();
        } else if (value instanceof Boolean truth) {
            to.putBoolean(truth);
        } else if (value instanceof Float number) {
            to.putFloat(number);
        } else if (value instanceof Double number) {
            to.putDouble(number);
        } else if (value instanceof Number number) {
            to.putDecimal(new BigDecimal(number.toString()));
        } else if (value instanceof byte[] bytes) {
            to.putBytes(bytes, 0, bytes.length);
        } else if (value instanceof LocalDate date) {
            to.putDate(date.toEpochDay());
        } else if (value instanceof LocalDateTime time) {
            to.putTimestamp(time.toEpochSecond(ZoneOffset.UTC), time.getNano(), false);
        } else if (value instanceof CharSequence || value instanceof TemporalAccessor || value instanceof UUID) {
            to.putString(value.toString());
        } else if (value instanceof Map || value instanceof Collection) {
            to.putString(new String(Json.compact(value), UTF_8));
        } else {
            throw ValueDoesNotFitException.withRemedy(
                    "a " + value.getClass().getName() + " cannot land", "Convert it to text in the route.");
        }
    }
}
