package dev.landfall.source;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.landfall.config.Yaml;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The options that suit one discovered table.
 *
 * @param kind the route's kind, such as {@code jdbc-table}
 * @param name as a route names it
 * @param schema with {@code table}, what it lands as by default
 * @param keys the declared key or else a unique index; empty if there is neither
 * @param problem why the table could not be described
 * @param columns for the user to choose keys from, where the source declares none
 * @param where leaves out rows that another proposal lands
 * @param perCompany whether Business Central keeps it once for each company
 */
public record DiscoveredTable(
        String kind,
        String name,
        @Nullable String schema,
        String table,
        List<String> keys,
        boolean keyIsPrimary,
        @Nullable String watermarkColumn,
        List<String> unknownTypes,
        @Nullable String problem,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> columns,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String where,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean perCompany) {
    private static final Pattern CHANGE_STAMP =
            Pattern.compile("(?!.*exchang).*(modif|updat|chang|edited|lastmod|modstamp).*", Pattern.CASE_INSENSITIVE);

    public DiscoveredTable(
            String kind,
            String name,
            @Nullable String schema,
            String table,
            List<String> keys,
            boolean keyIsPrimary,
            @Nullable String watermarkColumn,
            List<String> unknownTypes,
            @Nullable String problem,
            List<String> columns) {
        this(
                kind,
                name,
                schema,
                table,
                keys,
                keyIsPrimary,
                watermarkColumn,
                unknownTypes,
                problem,
                columns,
                null,
                false);
    }

    /** Whether a column's name says that it moves on every update. A creation time or an identity would miss updates. */
    public static boolean isChangeStamp(String column) {
        return CHANGE_STAMP.matcher(column).matches();
    }

    /** For a table that the source would not describe. */
    public static DiscoveredTable refused(
            String kind, String name, @Nullable String schema, String table, Exception cause) {
        return new DiscoveredTable(
                kind, name, schema, table, List.of(), false, null, List.of(), cause.getMessage(), List.of());
    }

    /** As lines of YAML. They switch the route off if it could not land as it is. */
    public List<String> keyAndWatermarkOptions() {
        List<String> lines = new ArrayList<>();
        if (problem != null) {
            lines.add("enabled: false" + Yaml.comment(problem));
        } else if (keys.isEmpty()) {
            // An overwrite reads every row, so a watermark has no use.
            return List.of(
                    "writeMode: overwrite  # No key was found. Or give keys, or writeMode: append if rows are only ever added.");
        } else {
            lines.add("keys: " + keys.stream().map(Yaml::scalar).collect(joining(", ", "[", "]"))
                    + (keyIsPrimary ? "" : "  # From a unique index."));
        }
        if (watermarkColumn != null) {
            lines.add("watermarkColumn: " + Yaml.scalar(watermarkColumn) + "  # Check that every update sets it.");
            lines.add("reconcileEvery: 1d  # A watermark cannot see deletes; a full pass finds them.");
        }
        return lines;
    }
}
