package dev.landfall.data;

import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import dev.landfall.util.Names;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The type that a route asks for one column. Only {@code rounded} lets a number lose digits. With {@code epoch}, a number is a time in that unit since 1970. */
public record TypeOverride(
        ColumnType type, boolean rounded, @Nullable ChronoUnit epoch) {

    private static final Map<String, ChronoUnit> EPOCHS = Map.of(
            "epoch-seconds", ChronoUnit.SECONDS, "epoch-millis", ChronoUnit.MILLIS, "epoch-micros", ChronoUnit.MICROS);

    private static final String ROUNDED = " rounded";

    public static TypeOverride exactly(ColumnType type) {
        return new TypeOverride(type, false, null);
    }

    public static TypeOverride parse(String text) {
        String words = Names.fold(text.strip());
        if (words.startsWith("epoch")) {
            return new TypeOverride(
                    ColumnType.TIMESTAMP,
                    false,
                    epochUnit(words)
                            .orElseThrow(() ->
                                    new IllegalArgumentException("write epoch-seconds, epoch-millis or epoch-micros")));
        }
        if (!words.endsWith(ROUNDED)) {
            return exactly(ColumnType.parse(text));
        }
        ColumnType type = ColumnType.parse(words.substring(0, words.length() - ROUNDED.length()));
        return switch (type.kind()) {
            case INT, LONG, FLOAT, DOUBLE, DECIMAL -> new TypeOverride(type, true, null);
            default -> throw new IllegalArgumentException("only numbers can be rounded");
        };
    }

    public static Optional<ChronoUnit> epochUnit(String name) {
        return Optional.ofNullable(EPOCHS.get(name));
    }

    /** What a text is taken for, before it is converted. */
    public ColumnType.Kind readAs() {
        return epoch == null ? type.kind() : ColumnType.Kind.DECIMAL;
    }

    /** A stored fingerprint of a route includes this. */
    @Override
    public String toString() {
        return "TypeOverride[type=" + type + ", rounded=" + rounded + (epoch == null ? "" : ", epoch=" + epoch) + "]";
    }

    public void requireExactKey(String column) {
        if (rounded) {
            throw new Failure("Key column '%s' cannot be rounded, or two rows could become one. Give it an exact type."
                    .formatted(column));
        }
    }

    /** The option as a user would paste it into a route. */
    public static String example(String column, Object type) {
        String name = column.matches("\\w+") ? column : Json.text(column);
        return "types: {" + name + ": \"" + type + "\"}";
    }
}
