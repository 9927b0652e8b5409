package dev.landfall.storage.folder;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.landfall.util.Failure;
import java.nio.file.Path;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A file as it was listed.
 *
 * @param name below the connection's folder, with {@code /} between its parts
 * @param tag changes whenever the file does
 * @param path where it is, if that is on this machine
 */
public record ListedFile(
        String name,
        long tag,
        long bytes,
        Instant modified,
        @Nullable Path path) {

    /** A listing may have an ETag bare, and a header has it in quotes. */
    static long tagOf(String etag) {
        return Hashing.xxh3_64().hashCharsToLong(etag.replace("\"", ""));
    }

    void requireWhole(Path download) {
        if (download.toFile().length() != bytes) {
            throw Failure.transientFailure("The download of %s was cut short. Run again.".formatted(name), null);
        }
    }
}
