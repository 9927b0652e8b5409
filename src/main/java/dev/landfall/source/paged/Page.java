package dev.landfall.source.paged;

import dev.landfall.source.file.format.SourceFile;
import java.nio.file.Path;
import java.util.List;

/**
 * One answer of a source, on the temporary disk.
 *
 * @param records how many it has, before any explode
 * @param rest what {@link PageSource#open} must be given to go on after it
 * @param isUnread whether it is of a part of the source that no pass has read, so that its older records are wanted too
 */
public record Page(SourceFile document, Path file, int records, List<String> rest, boolean isUnread) {
    public Page asUnread() {
        return new Page(document, file, records, rest, true);
    }
}
