package dev.landfall.source.file.format;

import dev.landfall.util.Failure;
import java.util.List;

/**
 * What becomes of the objects and arrays within a JSON record.
 *
 * @param explode the path of the array whose elements become rows; empty for none
 * @param keys the route's, which {@link #isOfElement} must not take amiss
 */
public record Nesting(boolean flatten, List<String> explode, List<String> keys) {

    public static final Nesting AS_TEXT = new Nesting(false, List.of(), List.of());

    /** An element's place in its array. */
    static final String INDEX = "_index";

    /** The index of the row that stands for a record without elements, so that those which have landed can be deleted. */
    static final int NO_ELEMENT = -1;

    boolean explodes() {
        return !explode.isEmpty();
    }

    /** Whether a column comes from the elements, and not from their record. */
    boolean isOfElement(String column) {
        String array = SourceFile.identity(String.join("_", explode));
        String identity = SourceFile.identity(column);
        return explodes() && (identity.equals(INDEX) || identity.equals(array) || identity.startsWith(array + "_"));
    }

    /** A misspelt path would otherwise land nothing, and be green. */
    public void requireElementAmong(List<String> columns) {
        if (explodes()
                && !columns.isEmpty()
                && columns.stream().noneMatch(name -> isOfElement(name) && !name.equals(INDEX))) {
            throw new Failure(
                    "No record has an element in %s. Mend explode, or name one of the elements' columns in types."
                            .formatted(String.join(".", explode)));
        }
    }
}
