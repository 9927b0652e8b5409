package dev.landfall.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.util.Names;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads values back out of vectors. */
public final class Values {
    private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1", "x");
    private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0");
    private static final int LONGEST_DISPLAYED = 80;

    private Values() {}

    /** Writes one value of a vector of {@code type} to a writer of any type. */
    public static void copy(ColumnType type, Vector from, int row, ValueWriter to) {
        if (from.isNull(row)) {
            to.putNull();
        } else if (from instanceof BytesVector bytes) {
            switch (type.kind()) {
                case STRING -> to.putUtf8(bytes.data(), bytes.offset(row), bytes.length(row));
                case BINARY -> to.putBytes(bytes.data(), bytes.offset(row), bytes.length(row));
                default -> to.putDecimal(decimal(type, from, row));
            }
        } else {
            long value = ((LongVector) from).get(row);
            switch (type.kind()) {
                case BOOLEAN -> to.putBoolean(value != 0);
                case FLOAT -> to.putFloat(Float.intBitsToFloat((int) value));
                case DOUBLE -> to.putDouble(Double.longBitsToDouble(value));
                case DECIMAL -> to.putDecimal(value, type.scale());
                case DATE -> to.putDate(value);
                case TIMESTAMP ->
                    to.putTimestamp(Math.floorDiv(value, 1_000_000), Math.floorMod(value, 1_000_000) * 1000, false);
                default -> to.putLong(value);
            }
        }
    }

    /** The value of an integer or decimal column. */
    public static BigDecimal decimal(ColumnType type, Vector from, int row) {
        return from instanceof BytesVector bytes
                ? new BigDecimal(new BigInteger(bytes.data(), bytes.offset(row), bytes.length(row)), type.scale())
                : BigDecimal.valueOf(((LongVector) from).get(row), type.scale());
    }

    /** The value of a string column. */
    public static @Nullable String string(Vector from, int row) {
        BytesVector bytes = (BytesVector) from;
        return from.isNull(row) ? null : new String(bytes.data(), bytes.offset(row), bytes.length(row), UTF_8);
    }

    /** A value of any type. */
    public static @Nullable String text(ColumnType type, Vector from, int row) {
        ValueWriter text = new ValueWriter(ColumnType.STRING);
        copy(type, from, row, text);
        return string(text.vector(), 0);
    }

    /** A value of any type, cut short, for a message. */
    public static String display(ColumnType type, Vector from, int row) {
        return shorten(requireNonNullElse(text(type, from, row), "NULL"));
    }

    public static String shorten(String whole) {
        return whole.length() > LONGEST_DISPLAYED ? whole.substring(0, LONGEST_DISPLAYED) + "..." : whole;
    }

    /** Reads the usual spellings of yes and no, SAP's {@code X} among them. */
    public static Optional<Boolean> truth(String text) {
        String word = Names.fold(text.strip());
        return TRUE.contains(word) || FALSE.contains(word) ? Optional.of(TRUE.contains(word)) : Optional.empty();
    }
}
