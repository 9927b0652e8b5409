package dev.landfall.ledger;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * A local file of entries in key order.
 *
 * @param unrecorded some of them are not to be stored
 * @param last known if this process wrote the file
 */
public record EntryFile(
        Path path,
        long entries,
        long oldestMark,
        long crc32c,
        boolean unrecorded,
        @Nullable Entry last) {}
