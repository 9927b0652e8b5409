package dev.landfall.table;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which rows a pass wants, and how.
 *
 * @param from rows with a lower watermark are left out; rows without one never are
 * @param findsDeletes a missing row will be deleted, so a row must not be able to move between slices
 * @param resume a slice's {@link Extract.Slice#rest}, or empty for all rows
 * @param skipped columns that a step drops; the source may give NULL for them
 * @param concealed columns that a step drops or hashes; their values must not reach state or messages
 */
public record Scope(
        @Nullable Floor from,
        boolean findsDeletes,
        List<String> resume,
        int rowsPerSlice,
        int maxValueBytes,
        Set<String> skipped,
        Set<String> concealed) {

    public Scope withColumns(Set<String> newSkipped, Set<String> newConcealed) {
        return new Scope(from, findsDeletes, resume, rowsPerSlice, maxValueBytes, newSkipped, newConcealed);
    }
}
