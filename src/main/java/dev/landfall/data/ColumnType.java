package dev.landfall.data;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.landfall.util.Names;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A type as it lands. Precision and scale are zero except for decimals. */
public record ColumnType(Kind kind, int precision, int scale) {
    public enum Kind {
        BOOLEAN,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        DECIMAL,
        STRING,
        BINARY,
        DATE,
        TIMESTAMP
    }

    /** Delta's ceiling. */
    public static final int MAX_PRECISION = 38;
    /** The most digits that always fit a {@code long}. */
    public static final int LONG_PRECISION = 18;

    public static final ColumnType BOOLEAN = plain(Kind.BOOLEAN);
    public static final ColumnType INT = plain(Kind.INT);
    public static final ColumnType LONG = plain(Kind.LONG);
    public static final ColumnType FLOAT = plain(Kind.FLOAT);
    public static final ColumnType DOUBLE = plain(Kind.DOUBLE);
    public static final ColumnType STRING = plain(Kind.STRING);
    public static final ColumnType BINARY = plain(Kind.BINARY);
    public static final ColumnType DATE = plain(Kind.DATE);
    public static final ColumnType TIMESTAMP = plain(Kind.TIMESTAMP);
    public static final ColumnType UNDECLARED_DECIMAL = decimal(MAX_PRECISION, 18);

    private static final Pattern DECIMAL = Pattern.compile("decimal *\\( *(\\d{1,3}) *, *(\\d{1,3}) *\\)");

    private static ColumnType plain(Kind kind) {
        return new ColumnType(kind, 0, 0);
    }

    public static ColumnType decimal(int precision, int scale) {
        if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
            throw new IllegalArgumentException(
                    "a decimal needs a precision of 1 to 38 and a scale no larger than that");
        }
        return new ColumnType(Kind.DECIMAL, precision, scale);
    }

    /** The nearest decimal to a source's declaration, which may have no precision, too much, or a negative scale. */
    public static ColumnType declaredDecimal(int precision, int scale) {
        if (precision <= 0) {
            return UNDECLARED_DECIMAL;
        }
        int fraction = Math.max(scale, 0);
        int whole = Math.max(precision - scale, 0);
        if (whole + fraction <= MAX_PRECISION) {
            return decimal(whole + fraction, fraction);
        }
        return decimal(MAX_PRECISION, Math.min(fraction, Math.max(UNDECLARED_DECIMAL.scale, MAX_PRECISION - whole)));
    }

    @JsonCreator
    public static ColumnType parse(String text) {
        String name = Names.fold(text.strip());
        Matcher decimal = DECIMAL.matcher(name);
        if (decimal.matches()) {
            return decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2)));
        }
        return Arrays.stream(Kind.values())
                .filter(kind -> kind != Kind.DECIMAL && Names.fold(kind.name()).equals(name))
                .map(ColumnType::plain)
                .findFirst()
                .orElseThrow(
                        () -> new IllegalArgumentException(
                                "'" + text + "' is not a type. Choose from: boolean, "
                                        + "int, long, float, double, decimal(P,S), string, binary, date, timestamp, epoch-seconds, epoch-millis, epoch-micros"));
    }

    /** Whether values live in a {@link LongVector}; the rest live in a {@link BytesVector}. */
    public boolean heldAsLong() {
        return kind != Kind.STRING && kind != Kind.BINARY && precision <= LONG_PRECISION;
    }

    /** Whether every value of this type has an exact counterpart in {@code other}. */
    public boolean fitsIn(ColumnType other) {
        return equals(other)
                || switch (other.kind) {
                    case STRING -> kind != Kind.BINARY;
                    case INT -> exact() && scale == 0 && wholeDigits() < 10;
                    case LONG -> exact() && scale == 0 && wholeDigits() <= LONG_PRECISION;
                    case DECIMAL -> exact() && scale <= other.scale && wholeDigits() <= other.wholeDigits();
                    case DOUBLE -> kind == Kind.FLOAT || kind == Kind.INT;
                    case TIMESTAMP -> kind == Kind.DATE;
                    case BOOLEAN, FLOAT, BINARY, DATE -> false;
                };
    }

    private boolean exact() {
        return kind == Kind.INT || kind == Kind.LONG || kind == Kind.DECIMAL;
    }

    private int wholeDigits() {
        return switch (kind) {
            case INT -> 10;
            case LONG -> 19;
            default -> precision - scale;
        };
    }

    @JsonValue
    @Override
    public String toString() {
        return kind == Kind.DECIMAL ? "decimal(" + precision + "," + scale + ")" : Names.fold(kind.name());
    }
}
