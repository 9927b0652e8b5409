package dev.landfall.data;

/** DuckDB's types, by the names that DESCRIBE gives them. */
public final class DuckTypes {
    private DuckTypes() {}

    /** A timestamp is its reading in UTC. */
    public static String of(ColumnType type) {
        return switch (type.kind()) {
            case LONG -> "BIGINT";
            case BINARY -> "BLOB";
            default -> type.toString();
        };
    }

    public static boolean isNested(String type) {
        return type.endsWith("]") || type.matches("(?s)(STRUCT|MAP|UNION)\\(.*");
    }

    /** What the result of an expression lands as. A sum of integers has a type that Fabric lacks. */
    public static ColumnType computed(String type) {
        return type.matches("U?HUGEINT") ? ColumnType.decimal(ColumnType.MAX_PRECISION, 0) : landing(type);
    }

    /** An expression of this type, turned into its {@link #computed} type. */
    public static String asLanding(String expression, String type) {
        return (isNested(type) ? "to_json(" + expression + ")" : expression) + "::" + of(computed(type));
    }

    /** Text, for a type that Fabric has nothing like. */
    public static ColumnType landing(String type) {
        if (isNested(type)) {
            return ColumnType.STRING;
        } else if (type.startsWith("DECIMAL")) {
            return ColumnType.parse(type);
        } else if (type.startsWith("TIMESTAMP")) {
            return ColumnType.TIMESTAMP;
        }
        return switch (type) {
            case "BOOLEAN" -> ColumnType.BOOLEAN;
            case "TINYINT", "UTINYINT", "SMALLINT", "USMALLINT", "INTEGER" -> ColumnType.INT;
            case "UINTEGER", "BIGINT" -> ColumnType.LONG;
            case "UBIGINT" -> ColumnType.decimal(20, 0);
            case "FLOAT" -> ColumnType.FLOAT;
            case "DOUBLE" -> ColumnType.DOUBLE;
            case "DATE" -> ColumnType.DATE;
            case "BLOB" -> ColumnType.BINARY;
            default -> ColumnType.STRING;
        };
    }
}
