package dev.landfall.source.file.store;

import dev.landfall.table.Scratch;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;

/** A folder that files are dropped in. Thread-safe. */
public interface Store {
    /** For people, and so without secrets. */
    String location();

    /** Hands over at least the files that {@code include} matches, and opens none. */
    void list(Glob include, Consumer<DropFile> files);

    /** The file on the local disk. Empty if it is no longer as it was listed. */
    Optional<Path> fetch(DropFile file, Scratch scratch);

    /** After reading: whether what {@link #fetch} gave has stayed as it was. */
    boolean hasStayed(DropFile file);
}
