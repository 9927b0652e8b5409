package dev.landfall.target.delta.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A data file of a table, less the rows that its deletion vector marks.
 *
 * @param path a relative URI
 * @param stats JSON, which {@link FileStats} reads and writes
 */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record AddFile(
        String path,
        Map<String, String> partitionValues,
        long size,
        long modificationTime,
        boolean dataChange,
        @Nullable String stats,
        @Nullable Map<String, String> tags,
        @Nullable DeletionVector deletionVector) {

    public AddFile {
        partitionValues = requireNonNullElse(partitionValues, Map.of());
    }

    /** What the log knows it by. */
    public String key() {
        return keyOf(path, deletionVector);
    }

    static String keyOf(String path, @Nullable DeletionVector vector) {
        return vector == null ? path : path + " " + vector.uniqueId();
    }

    /** Where it is in the table's folder. */
    public String location() {
        return locationOf(path);
    }

    static String locationOf(String path) {
        return URLDecoder.decode(path.replace("+", "%2B"), UTF_8);
    }

    public long deletedRows() {
        return deletionVector == null ? 0 : deletionVector.cardinality();
    }

    public AddFile withDataChange(boolean changes) {
        return new AddFile(path, partitionValues, size, modificationTime, changes, stats, tags, deletionVector);
    }

    /** {@code rows} counts all that the file has, marked or not. */
    public AddFile marked(DeletionVector vector, long rows) {
        return new AddFile(
                path, partitionValues, size, modificationTime, true, FileStats.widened(stats, rows), tags, vector);
    }

    public RemoveFile removed(Instant now, boolean changesData) {
        return new RemoveFile(path, now.toEpochMilli(), changesData, true, partitionValues, size, deletionVector);
    }
}
