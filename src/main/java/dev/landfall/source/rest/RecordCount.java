package dev.landfall.source.rest;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.source.http.Counts;
import dev.landfall.util.Failure;
import java.util.LongSummaryStatistics;
import java.util.Optional;

/** Holds a chain's records against the totals that its answers state. A total changes as records come and go. */
final class RecordCount {
    private final RestSource source;
    private final LongSummaryStatistics totals = new LongSummaryStatistics();
    private long repeated;

    RecordCount(RestSource source) {
        this.source = source;
    }

    void add(Answer answer, boolean isFirst) {
        PagingOptions options = source.paging();
        // Past the end, some APIs count what the page has.
        if (isFirst || !answer.page().isEmpty()) {
            totalOf(answer).ifPresent(totals::accept);
        }
        if (isFirst && !isKnown() && (options.totalPath() != null || options.totalHeader() != null)) {
            throw new Failure("%s has no number at %s. Mend the route's paging."
                    .formatted(answer.name(), requireNonNullElse(options.totalPath(), options.totalHeader())));
        }
    }

    private Optional<Long> totalOf(Answer answer) {
        PagingOptions options = source.paging();
        return Optional.ofNullable(options.totalPath())
                .flatMap(answer.envelope()::value)
                .or(() -> Optional.ofNullable(options.totalHeader()).flatMap(answer.response()::header))
                .or(() -> answer.response().header("Content-Range"))
                .map(text -> text.replaceFirst(".*/", ""))
                .flatMap(Counts::parse);
    }

    /** A record that comes twice must not make up for one that never does. */
    void discount(long records) {
        repeated += records;
    }

    boolean isKnown() {
        return totals.getCount() > 0;
    }

    boolean isReachedBy(long records) {
        return isKnown() && records >= totals.getMax();
    }

    void requireAgreement(long records) {
        long distinct = records - repeated;
        if (isKnown() && (distinct < totals.getMin() || distinct > totals.getMax())) {
            throw Failure.transientFailure(
                    "The pages of %s have %d records, but the API counts %d. %s"
                            .formatted(
                                    source.path(),
                                    distinct,
                                    distinct < totals.getMin() ? totals.getMin() : totals.getMax(),
                                    repeated > 0 ? DriftCheck.REMEDY : RestChain.REMEDY),
                    null);
        }
    }
}
