package dev.landfall.source.rest;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.source.http.HttpErrorException;
import dev.landfall.source.paged.ChainHistory;
import dev.landfall.source.paged.Page;
import dev.landfall.source.paged.PageFiles;
import dev.landfall.source.paged.PageSource;
import dev.landfall.util.Failure;
import dev.landfall.util.RestartException;
import dev.landfall.util.TempFolder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pages of one request. It ends well only if nothing shows that a record was left out. */
final class RestChain implements PageSource.Chain {

    private static final String REMEDY = "Check the route's paging against the API's documentation.";

    private final PageRequests requests;
    private final PagingOptions options;
    private final Paging paging;
    private final String firstUrl;
    private final ChainHistory history = new ChainHistory(REMEDY);
    private final Deque<Page> ready = new ArrayDeque<>();
    private final LongSummaryStatistics totals = new LongSummaryStatistics();
    private List<String> resume;
    private @Nullable String url;
    private Paging.Progress read = Paging.Progress.START;

    /** The last page, if the request after it goes by position. */
    private @Nullable Answer toRecheck;

    RestChain(PageRequests requests, String firstUrl, List<String> resume) {
        this.requests = requests;
        this.options = requests.source().paging();
        this.paging = options.paging();
        this.firstUrl = firstUrl;
        this.resume = resume;
        this.url = paging.first(firstUrl);
    }

    @Override
    public Optional<Page> next() {
        if (ready.isEmpty() && url != null) {
            String asked = url;
            Optional<Answer> answer = resumed().or(() -> get(asked));
            recheck();
            answer.ifPresentOrElse(this::accept, () -> url = null);
        }
        return Optional.ofNullable(ready.poll());
    }

    /** The page that an earlier run stopped at. Empty if its link has expired or its records have moved, and the read must start again. */
    private Optional<Answer> resumed() {
        Optional<Bookmark> stored = Bookmark.of(resume)
                .filter(mark -> requests.client().links.fromStore(mark.url()).isPresent());
        resume = List.of();
        try {
            return stored.flatMap(
                    mark -> Optional.of(requests.get(mark.url(), mark.before().pages() + 1))
                            .filter(mark::holds)
                            .map(answer -> {
                                read = mark.before();
                                return answer;
                            }));
        } catch (Failure e) {
            if (e.isTransient()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** Empty where an API has no page past its last, and its own total shows that this is all that the refusal means. */
    private Optional<Answer> get(String address) {
        boolean isPastTotal = paging.endsAtEmptyPage() && totals.getCount() > 0 && read.records() >= totals.getMax();
        try {
            return Optional.of(requests.get(address, read.pages() + 1))
                    .filter(answer -> !isPastTotal || !history.repeats(answer.page()));
        } catch (HttpErrorException e) {
            if (isPastTotal && Set.of(400, 404, 416).contains(e.status)) {
                return Optional.empty();
            } else if (paging.endsAtEmptyPage() && read.pages() > 0 && e.status == 404) {
                throw new Failure(
                        "Page %d of %s answered 404, which need not mean the end. If the API has a total, name it in paging.totalPath; or follow its next links."
                                .formatted(read.pages() + 1, requests.source().path()),
                        e);
            }
            throw e;
        }
    }

    private void accept(Answer answer) {
        if (read.pages() == 0) {
            refusePageZero(answer);
        }
        noteTotal(answer);
        Paging.Progress before = read;
        read = read.plus(answer.page().fingerprints().length);
        Optional<String> next = after(answer);
        history.add(answer.page(), next);
        url = next.orElse(null);
        boolean counts = url != null
                && !answer.page().isEmpty()
                && requireNonNullElse(options.recheck(), paging.counts(url, answer, read));
        toRecheck = counts ? answer : null;
        if (url == null) {
            requireEnd(answer);
        }
        Bookmark bookmark =
                counts || url == null ? Bookmark.within(answer, before) : new Bookmark(url, read, OptionalLong.empty());
        ready.add(answer.page().followedBy(bookmark.toList()));
    }

    /** Empty at the end. */
    private Optional<String> after(Answer answer) {
        String morePath = options.morePath();
        if (morePath != null
                && !answer.envelope()
                        .flag(morePath)
                        .orElseThrow(() -> new Failure("%s has no true or false at %s. Mend the route's paging."
                                .formatted(answer.name(), morePath)))) {
            return Optional.empty();
        }
        Optional<String> next = paging.next(firstUrl, answer, read, requests.client().links);
        if (morePath != null && next.isEmpty()) {
            throw new Failure("%s would be the last, but %s says that there are more. %s"
                    .formatted(answer.name(), morePath, REMEDY));
        }
        return next;
    }

    private void recheck() {
        Answer first = toRecheck;
        toRecheck = null;
        if (first == null) {
            return;
        }
        Answer second = requests.get(first.url(), read.pages());
        Shift shift = Shift.between(first.page().fingerprints(), second.page().fingerprints());
        if (shift == Shift.NONE) {
            TempFolder.discard(second.page().file());
        } else if (shift == Shift.COVERED && !requests.files().keys().isEmpty()) {
            noteTotal(second);
            ready.add(second.page()
                    .followedBy(Bookmark.within(second, read.minus(first.page().fingerprints().length))
                            .toList()));
        } else {
            throw new RestartException(
                    first.name()
                            + " had other records when it was asked for again, so some may have been passed over. Have the API sort by a key, in params, or run when it is quieter.",
                    false);
        }
    }

    /** An API that counts from 0 would lose its first page with nothing to show it. */
    private void refusePageZero(Answer one) {
        if (!(paging instanceof Paging.PageNumber numbered) || numbered.start() != null) {
            return;
        }
        PageFiles.Fetched zero;
        try {
            zero = requests.get(new Paging.PageNumber(numbered.param(), 0).first(firstUrl), 0)
                    .page();
        } catch (Failure e) {
            if (e.isTransient()) {
                throw e;
            }
            return;
        }
        TempFolder.discard(zero.file());
        if (!zero.isEmpty() && Shift.between(one.page().fingerprints(), zero.fingerprints()) == Shift.UNKNOWN) {
            throw new Failure(
                    "%s has a page 0 with other records than page 1. Say which is the first with paging.start: 0 or 1."
                            .formatted(requests.source().path()));
        }
    }

    private void noteTotal(Answer answer) {
        requests.total(answer).ifPresent(totals::accept);
        if (totals.getCount() == 0
                && read.pages() == 0
                && (options.totalPath() != null || options.totalHeader() != null)) {
            throw new Failure("%s has no number at %s. Mend the route's paging."
                    .formatted(answer.name(), requireNonNullElse(options.totalPath(), options.totalHeader())));
        }
    }

    /** A total changes as records come and go, so the count may be anywhere among those that were given. */
    private void requireEnd(Answer last) {
        if (totals.getCount() > 0 && (read.records() < totals.getMin() || read.records() > totals.getMax())) {
            throw Failure.transientFailure(
                    "The pages of %s have %d records, but the API counts %d. %s"
                            .formatted(
                                    requests.source().path(),
                                    read.records(),
                                    read.records() < totals.getMin() ? totals.getMin() : totals.getMax(),
                                    REMEDY),
                    null);
        }
        boolean isConfirmed = paging.equals(new Paging.None(true))
                || paging.endsAtEmptyPage()
                || options.morePath() != null
                || requests.isOneRecord();
        Optional<String> sign =
                last.envelope().saysMore().or(() -> last.linkHeader().map(link -> "its Link header"));
        if (sign.isPresent() && !isConfirmed) {
            throw new Failure("%s would be the last, but %s says that there are more. %s"
                    .formatted(
                            last.name(),
                            sign.get(),
                            paging instanceof Paging.None
                                    ? "Add paging to the route, or paging: none if there are not."
                                    : REMEDY));
        }
    }
}
