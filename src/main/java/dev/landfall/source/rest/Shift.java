package dev.landfall.source.rest;

import static java.util.stream.Collectors.toSet;

import java.util.Arrays;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * What a second answer for a page shows, when it was asked for after the page that follows it. A record that was deleted meanwhile pulls the
 * later ones forward, and the first of the next page into this one, where only the second answer has it.
 */
enum Shift {
    NONE,
    /** The second answer has other records too, and shares enough with the first to show that none lie between. */
    COVERED,
    UNKNOWN;

    /** Takes the fingerprints of each answer's records. */
    static Shift between(long[] first, long[] second) {
        if (Arrays.equals(first, second)) {
            return NONE;
        }
        Set<Long> inFirst = LongStream.of(first).boxed().collect(toSet());
        Set<Long> inSecond = LongStream.of(second).boxed().collect(toSet());
        long[] shared = LongStream.of(first).filter(inSecond::contains).toArray();
        // An API that has no fixed order can pass over any record.
        return shared.length > 0
                        && Arrays.equals(
                                shared,
                                LongStream.of(second).filter(inFirst::contains).toArray())
                ? COVERED
                : UNKNOWN;
    }
}
