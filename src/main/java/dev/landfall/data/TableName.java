package dev.landfall.data;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.util.Names;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's name in Fabric. Whatever passes the constructor is a safe folder name inside the landing zone. */
public record TableName(@Nullable String schema, String table) {
    public static final String SCHEMA_SUFFIX = ".schema";
    /** Where Fabric puts a table whose folder has no schema folder above it. */
    public static final String DEFAULT_SCHEMA = "dbo";

    public static final String REJECTS_SUFFIX = "_rejects";
    private static final int LONGEST = 128;
    private static final Pattern FORBIDDEN = Pattern.compile("[\"'#%+:?`/\\\\*<>|\\p{Cntrl}]");

    public TableName {
        if (schema != null) {
            check(schema);
        }
        check(table);
    }

    /** Reads {@code table} or {@code schema.table}. */
    public static TableName parse(String text) {
        String[] parts = text.split("\\.", -1);
        return switch (parts.length) {
            case 1 -> new TableName(null, text);
            case 2 -> new TableName(parts[0], parts[1]);
            default -> throw new IllegalArgumentException("write it as table or schema.table");
        };
    }

    /** Throws {@link IllegalArgumentException} with the reason if no table or schema can have this name. */
    public static void check(String name) {
        Matcher forbidden = FORBIDDEN.matcher(name);
        if (forbidden.find()) {
            char found = forbidden.group().charAt(0);
            throw new IllegalArgumentException(
                    "a name in the landing zone cannot contain " + (found < ' ' ? "control characters" : found));
        }
        if (name.isEmpty() || name.length() > LONGEST) {
            throw new IllegalArgumentException("a name needs 1 to " + LONGEST + " characters");
        }
        if (name.startsWith("_")) {
            throw new IllegalArgumentException("Fabric ignores names that start with _");
        }
        if (!name.equals(name.strip()) || name.endsWith(".") || name.endsWith(SCHEMA_SUFFIX)) {
            throw new IllegalArgumentException("a name cannot end with a dot or .schema, or have spaces around it");
        }
    }

    public boolean canHaveRejects() {
        return table.length() + REJECTS_SUFFIX.length() <= LONGEST;
    }

    /** Of the table that keeps this one's bad rows. */
    public TableName rejects() {
        return new TableName(schema, table + REJECTS_SUFFIX);
    }

    public String parentFolder() {
        return schema == null ? "" : schema + SCHEMA_SUFFIX;
    }

    public String folder() {
        return schema == null ? table : parentFolder() + "/" + table;
    }

    /** Equal for two names that Fabric would take for one table. */
    public String identity() {
        return Names.fold(requireNonNullElse(schema, DEFAULT_SCHEMA) + "/" + table);
    }

    @Override
    public String toString() {
        return schema == null ? table : schema + "." + table;
    }
}
