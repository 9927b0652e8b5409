package dev.landfall.data;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What planning must know of an extract besides its columns.
 *
 * @param inferred to commit with the rows. They come back as {@code SourceContext.inferredColumns}
 * @param rowSteps describes each step that computes or chooses rows. When those change, the landed rows are out of date
 * @param filters whether a step gives a row that it leaves out as a delete
 * @param parentKeys how many of the first keys identify the record that a row is an element of, or 0. A record comes with all its elements
 * @param deletesOnlyIfAsked whether a read without a watermark may still leave out rows that exist
 */
public record ExtractTraits(
        @Nullable InferredColumns inferred,
        List<String> rowSteps,
        boolean filters,
        int parentKeys,
        boolean deletesOnlyIfAsked) {

    public static final ExtractTraits USUAL = new ExtractTraits(null, List.of(), false, 0, false);

    public ExtractTraits afterStep(String description, boolean leavesRowsOut) {
        List<String> steps =
                Stream.concat(rowSteps.stream(), Stream.of(description)).toList();
        return new ExtractTraits(inferred, steps, filters || leavesRowsOut, parentKeys, deletesOnlyIfAsked);
    }

    /** For rows that take the place of all others. */
    public ExtractTraits asWholeTable() {
        return new ExtractTraits(inferred, rowSteps, false, 0, false);
    }

    /** Whether only the ledger can tell which deletes concern a landed row, however old that is. */
    public boolean needsWholeLedger() {
        return filters || parentKeys > 0;
    }
}
