package dev.landfall.target.delta;

import dev.landfall.ledger.RowChecksums;
import dev.landfall.target.delta.log.AddFile;
import java.util.List;
import java.util.stream.Stream;

/**
 * Files that one commit takes from a table and gives to it.
 *
 * @param rows what that adds to the table's rows and their checksum, which may be negative
 * @param summed false if rows were removed unread, so that only their number is known
 */
record FileChanges(List<AddFile> removed, List<AddFile> added, RowChecksums.Total rows, boolean summed) {
    static final FileChanges NONE = new FileChanges(List.of(), List.of(), RowChecksums.Total.NONE, true);

    FileChanges plus(FileChanges other) {
        return new FileChanges(
                Stream.concat(removed.stream(), other.removed.stream()).toList(),
                Stream.concat(added.stream(), other.added.stream()).toList(),
                rows.plus(other.rows),
                summed && other.summed);
    }
}
