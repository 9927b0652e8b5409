package dev.landfall.target.delta.log;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A file that a table no longer has. Earlier versions need it until it is vacuumed. */
@JsonIgnoreProperties(ignoreUnknown = true)
@JsonInclude(JsonInclude.Include.NON_NULL)
public record RemoveFile(
        String path,
        @Nullable Long deletionTimestamp,
        boolean dataChange,
        @Nullable Boolean extendedFileMetadata,
        @Nullable Map<String, String> partitionValues,
        @Nullable Long size,
        @Nullable DeletionVector deletionVector) {

    String key() {
        return AddFile.keyOf(path, deletionVector);
    }

    boolean wasRemovedAfter(Instant time) {
        return requireNonNullElse(deletionTimestamp, 0L) > time.toEpochMilli();
    }

    RemoveFile asInCheckpoint() {
        return new RemoveFile(
                path, deletionTimestamp, false, extendedFileMetadata, partitionValues, size, deletionVector);
    }
}
