package dev.landfall.storage.folder;

import dev.landfall.util.TempFolder;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** A folder that files are dropped in. Thread-safe. */
public interface SourceFolder extends AutoCloseable {
    /** For people, and so without secrets. */
    String location();

    /** Hands over at least the files that {@code include} matches, and opens none. */
    void list(Glob include, Consumer<ListedFile> files);

    /** The file on the local disk. Empty if it is no longer as it was listed. */
    Optional<Path> fetch(ListedFile file, TempFolder temp);

    /** After reading: whether what {@link #fetch} gave has stayed as it was. */
    boolean hasStayed(ListedFile file);

    @Override
    default void close() {}
}
