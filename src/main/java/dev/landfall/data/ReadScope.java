package dev.landfall.data;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Which rows a pass wants, and how.
 *
 * @param from rows with a lower watermark are left out; rows without one never are
 * @param start takes the place of {@code from} in a part of the source that no pass has read
 * @param to rows with a higher watermark are not wanted, though a source may give them
 * @param findsDeletes a missing row will be deleted, so a row must not be able to move between slices
 * @param resume a slice's {@link Extract.Slice#rest}, or empty for all rows
 * @param bookmark what the source gave at the end of the last pass; empty to ask for a first one, null to want none
 * @param skipped columns that a step drops; the source may give NULL for them
 * @param concealed columns that a step drops or hashes; their values must not reach state or messages
 */
public record ReadScope(
        @Nullable Floor from,
        @Nullable Floor start,
        @Nullable Watermark to,
        boolean findsDeletes,
        List<String> resume,
        @Nullable String bookmark,
        int rowsPerSlice,
        int maxValueBytes,
        Set<String> skipped,
        Set<String> concealed,
        BadRowHandler badRows) {

    /** A plain read in as few slices as can be, which commits nothing. */
    public static ReadScope whole(@Nullable Floor from, Set<String> unwanted) {
        return new ReadScope(
                from,
                from,
                null,
                false,
                List.of(),
                null,
                1,
                Integer.MAX_VALUE - 1,
                unwanted,
                unwanted,
                BadRowHandler.REFUSE);
    }

    public ReadScope withColumns(Set<String> newSkipped, Set<String> newConcealed) {
        return copy(to, newSkipped, newConcealed, badRows);
    }

    public ReadScope upTo(Watermark last) {
        return copy(last, skipped, concealed, badRows);
    }

    public ReadScope with(BadRowHandler handler) {
        return copy(to, skipped, concealed, handler);
    }

    private ReadScope copy(
            @Nullable Watermark last, Set<String> newSkipped, Set<String> newConcealed, BadRowHandler handler) {
        return new ReadScope(
                from,
                start,
                last,
                findsDeletes,
                resume,
                bookmark,
                rowsPerSlice,
                maxValueBytes,
                newSkipped,
                newConcealed,
                handler);
    }
}
