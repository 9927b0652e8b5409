package dev.landfall.storage;

import dev.landfall.util.Cleanup;
import dev.landfall.util.Failure;
import dev.landfall.util.Retry;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * The few operations that the commit protocol needs. Paths are relative to its root and use {@code /}.
 * Implementations are thread-safe, and what a call has done is durable when it returns.
 *
 * <p>A call that throws {@link Failure} has an <em>unknown</em> outcome: it may have worked, or may still work later.
 */
public interface Storage {
    /** Begins the name of every file of ours that is not data. Fabric ignores such names. */
    String OWN_PREFIX = "_landfall_";

    /** Its address, for people. */
    String location();

    /** The direct children of a folder, or empty if there is no such folder. */
    Optional<List<Item>> list(String folder);

    /** The content of a small file, or empty if there is no such file. */
    Optional<byte[]> read(String path);

    /** Exactly {@code length} bytes of a file, or empty if there is no such file. */
    Optional<byte[]> readRange(String path, long offset, int length);

    /** Copies a file to the local disk. False if there is no such file. */
    boolean download(String path, Path to);

    /** Creates a folder and its parents, unless they exist. */
    void createFolder(String path);

    /** Creates a file under a name that has never been used. Others may see it half-written. */
    void write(String path, byte[] content);

    /** Like {@link #write}, from a local file of any size. That may be deleted afterwards, but never changed. */
    void upload(String path, Path from);

    /** Renames a file or folder atomically, and never over something that exists. */
    Renamed rename(String from, String to);

    /** Like {@link #rename} for a file, where several sources compete for one name: only one of them gets it. */
    default Renamed renameIfFirst(String from, String to) {
        return rename(from, to);
    }

    /** Renames a file atomically, over whatever is there. */
    void replace(String from, String to);

    /** Deletes a file, if it exists. */
    void delete(String path);

    /** A value that tells this folder from an earlier or later one of the same name; empty if there is none. */
    Optional<String> folderTag(String path);

    /** Deletes a folder and its content. False if it is gone, or is no longer the one that had {@code tag}. */
    boolean deleteFolder(String path, String tag);

    /** Writes or replaces a file atomically. {@code filler} creates the draft that it is given. */
    default void publish(String folder, String name, Consumer<String> filler) {
        String draft = join(folder, OWN_PREFIX + "draft_" + UUID.randomUUID());
        try {
            createFolder(folder);
            filler.accept(draft);
            replace(draft, join(folder, name));
        } catch (Failure e) {
            Cleanup.quietly(() -> delete(draft));
            throw e;
        }
    }

    /** Where a file is on this machine, if the storage is a local folder. */
    default Optional<Path> localPath(String path) {
        return Optional.empty();
    }

    static String join(String folder, String name) {
        return folder.isEmpty() ? name : folder + "/" + name;
    }

    static Failure endsEarly(String place) {
        return new Failure(
                place
                        + " is shorter than when it was written. See landfall inspect, or rebuild the table with: landfall reseed ID --yes");
    }

    record Item(String name, boolean folder, long bytes, Instant modified) {}

    enum Renamed {
        DONE,
        SOURCE_GONE,
        TARGET_EXISTS
    }

    /** How a caller may repeat a failed {@link #upload}, under a new name. */
    default Retry uploadRetry() {
        return new Retry(2, Duration.ZERO, Duration.ZERO);
    }
}
