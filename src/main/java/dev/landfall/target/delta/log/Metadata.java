package dev.landfall.target.delta.log;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.landfall.util.Names;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table's identity, columns and properties. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Metadata(
        String id,
        @Nullable String name,
        @Nullable String description,
        Format format,
        String schemaString,
        List<String> partitionColumns,
        Map<String, String> configuration,
        @Nullable Long createdTime) {

    public static final String ENABLE_DELETION_VECTORS = "delta.enableDeletionVectors";
    static final String COLUMN_MAPPING = "delta.columnMapping.mode";

    private static final String FILE_RETENTION = "delta.deletedFileRetentionDuration";
    private static final String LOG_RETENTION = "delta.logRetentionDuration";
    private static final Pattern INTERVAL = Pattern.compile("(?:interval )?(\\d{1,9}) (second|minute|hour|day|week)s?");

    @JsonIgnoreProperties(ignoreUnknown = true)
    public record Format(String provider, Map<String, String> options) {
        public Format {
            options = requireNonNullElse(options, Map.of());
        }
    }

    public Metadata {
        partitionColumns = requireNonNullElse(partitionColumns, List.of());
        configuration = requireNonNullElse(configuration, Map.of());
    }

    public static Metadata newTable(Instant now) {
        return new Metadata(
                UUID.randomUUID().toString(),
                null,
                null,
                new Format("parquet", Map.of()),
                TableSchema.NONE,
                List.of(),
                Map.of(),
                now.toEpochMilli());
    }

    /** The same table, ready to have all its files replaced: with no columns, partitions or column mapping. */
    public Metadata emptied() {
        Map<String, String> kept = new TreeMap<>(configuration);
        kept.keySet().removeIf(key -> key.startsWith("delta.columnMapping."));
        return new Metadata(id, name, description, format, TableSchema.NONE, List.of(), kept, createdTime);
    }

    public TableSchema schema() {
        return TableSchema.parse(schemaString);
    }

    public Metadata with(TableSchema schema) {
        return schema.equals(schema())
                ? this
                : new Metadata(
                        id, name, description, format, schema.toJson(), partitionColumns, configuration, createdTime);
    }

    public Metadata with(String property, String value) {
        Map<String, String> changed = new TreeMap<>(configuration);
        changed.put(property, value);
        return new Metadata(id, name, description, format, schemaString, partitionColumns, changed, createdTime);
    }

    public boolean hasSet(String property) {
        return Boolean.parseBoolean(configuration.get(property));
    }

    /** So that other engines' VACUUM and log clean-up keep old versions too. Neither period is ever shortened. */
    public Metadata retainingAtLeast(Duration retention) {
        String interval = "interval " + retention.plusMinutes(59).toHours() + " hours";
        Metadata files = fileRetention().compareTo(retention) < 0 ? with(FILE_RETENTION, interval) : this;
        return logRetention().compareTo(retention) < 0 ? files.with(LOG_RETENTION, interval) : files;
    }

    /** The longer of {@code wanted}, and what the table itself asks for if it does. */
    public Duration fileRetentionOrElse(Duration wanted) {
        return Collections.max(List.of(wanted, interval(FILE_RETENTION, wanted)));
    }

    Duration fileRetention() {
        return interval(FILE_RETENTION, Duration.ofDays(7));
    }

    boolean allowsLogCleanUp() {
        return !"false".equalsIgnoreCase(configuration.get("delta.enableExpiredLogCleanup"));
    }

    Duration logRetention() {
        return interval(LOG_RETENTION, Duration.ofDays(30));
    }

    /** One that is not understood counts as for ever. */
    private Duration interval(String property, Duration usual) {
        String text = configuration.get(property);
        if (text == null) {
            return usual;
        }
        Matcher parts = INTERVAL.matcher(Names.fold(text.strip()));
        return parts.matches()
                ? ChronoUnit.valueOf(parts.group(2).toUpperCase(Locale.ROOT) + "S")
                        .getDuration()
                        .multipliedBy(Long.parseLong(parts.group(1)))
                : ChronoUnit.MILLENNIA.getDuration();
    }
}
