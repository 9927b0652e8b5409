package dev.landfall.source;

import dev.landfall.util.Names;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Chooses tables by name, whatever its case. {@code *} and {@code ?} match, and a pattern without a dot is for a table in any schema.
 *
 * @param include empty for all
 */
public record TableFilter(List<String> include, List<String> exclude) {
    public static final TableFilter ALL = new TableFilter(List.of(), List.of());

    public static boolean isPattern(String name) {
        return name.contains("*") || name.contains("?");
    }

    /** A table without a schema is in whichever a pattern names. */
    public boolean matches(@Nullable String schema, String table) {
        Predicate<String> matching = pattern -> {
            int dot = pattern.indexOf('.');
            return matchesPart(pattern.substring(dot + 1), table)
                    && (dot < 0 || schema == null || matchesPart(pattern.substring(0, dot), schema));
        };
        return (include.isEmpty() || include.stream().anyMatch(matching))
                && exclude.stream().noneMatch(matching);
    }

    private static boolean matchesPart(String pattern, String name) {
        return Names.glob(Names.fold(pattern)).matcher(Names.fold(name)).matches();
    }
}
