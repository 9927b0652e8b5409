package dev.landfall.source.rest;

import static java.util.stream.Collectors.toSet;

import dev.landfall.util.RestartException;
import dev.landfall.util.TempFolder;
import java.util.Optional;
import java.util.Set;
import java.util.stream.LongStream;

/** Notices records that move between two pages which go by position. */
record DriftCheck(PageRequests requests, RecordCount count, boolean findsDeletes) {
    static final String REMEDY = "Have the API sort by a key, in params, or run when it is quieter.";

    /** How many keys the two pages share. Without keys, equal records may well be two. */
    long shared(Answer one, Answer other) {
        Set<Long> keys = LongStream.of(one.page().fingerprints()).boxed().collect(toSet());
        return isKeyed()
                ? LongStream.of(other.page().fingerprints())
                        .filter(keys::contains)
                        .count()
                : 0;
    }

    private boolean isKeyed() {
        return !requests.files().keys().isEmpty();
    }

    /**
     * Asks for a page again, after the one that follows it. Returns the second answer if records have moved into it.
     *
     * @param shared how many keys the page shares with the one that follows
     */
    Optional<Answer> recheck(Answer first, long number, long shared) {
        Answer second = requests.get(first.url(), number);
        Shift shift = Shift.between(first.page().fingerprints(), second.page().fingerprints());
        if (shift == Shift.UNKNOWN || (shift == Shift.COVERED && !isKeyed())) {
            throw restart(
                    first,
                    "had other records when it was asked for again, so some may have been passed over. " + REMEDY);
        } else if (shift == Shift.NONE && shared > 0) {
            throw restart(
                    first,
                    "shares a key with the next page, so other records may be on neither. Have the API sort by a key, in params, or check paging.start.");
        } else if (shared > 0 && findsDeletes && !count.isKnown()) {
            // Only a total tells a new record from one that has jumped ahead of the read, and would be deleted.
            throw restart(
                    first,
                    "gained a record during the read, so a later one may have been passed over. Name the API's total in paging. "
                            + REMEDY);
        } else if (shift == Shift.NONE) {
            TempFolder.discard(second.page().file());
            return Optional.empty();
        }
        return Optional.of(second);
    }

    private static RestartException restart(Answer page, String cause) {
        return new RestartException(page.name() + " " + cause, false);
    }
}
