package dev.landfall.source.rest;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.source.http.HttpErrorException;
import dev.landfall.source.paged.ChainHistory;
import dev.landfall.source.paged.Page;
import dev.landfall.source.paged.PageFiles;
import dev.landfall.source.paged.PageSource;
import dev.landfall.util.Failure;
import dev.landfall.util.TempFolder;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The pages of one request. It ends well only if nothing shows that a record was left out. */
final class RestChain implements PageSource.Chain {

    static final String REMEDY = "Check the route's paging against the API's documentation.";

    private final PageRequests requests;
    private final PagingOptions options;
    private final Paging paging;
    private final String firstUrl;
    private final ChainHistory history = new ChainHistory(REMEDY);
    private final Deque<Page> ready = new ArrayDeque<>();
    private final RecordCount count;
    private final DriftCheck drift;
    private List<String> resume;
    private @Nullable String url;
    private Paging.Progress read = Paging.Progress.START;

    private @Nullable Answer previous;

    /** Whether the request after {@link #previous} goes by position. */
    private boolean rechecks;

    RestChain(PageRequests requests, String firstUrl, List<String> resume, boolean findsDeletes) {
        this.requests = requests;
        this.count = new RecordCount(requests.source());
        this.drift = new DriftCheck(requests, count, findsDeletes);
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
            if (previous != null) {
                compare(previous, answer);
            }
            answer.ifPresentOrElse(this::accept, () -> {
                url = null;
                count.requireAgreement(read.records());
            });
        }
        return Optional.ofNullable(ready.poll());
    }

    /** The page that an earlier run stopped at. Empty if its link has expired or its records have moved, and the read must start again. */
    private Optional<Answer> resumed() {
        Optional<Bookmark> stored = Bookmark.of(resume, firstUrl)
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
        boolean isPastTotal = paging.endsAtEmptyPage() && count.isReachedBy(read.records());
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
        count.add(answer, read.pages() == 0);
        Paging.Progress before = read;
        read = read.plus(answer.page().fingerprints().length);
        Optional<String> next = after(answer);
        history.add(answer.page(), next);
        url = next.orElse(null);
        previous = answer;
        rechecks = url != null
                && !answer.page().isEmpty()
                && requireNonNullElse(options.recheck(), paging.counts(url, answer, read));

        if (url == null) {
            requireEnd(answer);
        }
        Bookmark bookmark = rechecks || url == null
                ? Bookmark.within(answer, before)
                : new Bookmark(url, read, OptionalLong.empty());
        ready.add(answer.page().followedBy(bookmark.toList(firstUrl)));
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

    private void compare(Answer before, Optional<Answer> after) {
        long shared = after.map(answer -> drift.shared(before, answer)).orElse(0L);
        count.discount(shared);
        // A page that is the same throughout has a message of its own.
        if (rechecks && after.filter(answer -> history.repeats(answer.page())).isEmpty()) {
            drift.recheck(before, read.pages(), shared).ifPresent(second -> {
                count.add(second, false);
                ready.add(second.page()
                        .followedBy(
                                Bookmark.within(second, read.minus(before.page().fingerprints().length))
                                        .toList(firstUrl)));
            });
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

    private void requireEnd(Answer last) {
        count.requireAgreement(read.records());
        signOfMore(last).ifPresent(sign -> {
            throw new Failure("%s would be the last, but %s says that there are more. %s"
                    .formatted(
                            last.name(),
                            sign,
                            paging instanceof Paging.None
                                    ? "Add paging to the route, or paging: none if there are not."
                                    : REMEDY));
        });
    }

    private Optional<String> signOfMore(Answer last) {
        MoreSigns signs = last.envelope().signs();
        if (paging.equals(new Paging.None(true)) || options.morePath() != null || requests.isOneRecord()) {
            return Optional.empty();
        } else if (paging.endsAtEmptyPage()) {
            return signs.flag().filter(any -> !count.isKnown());
        }
        // Nothing has yet shown that the route's paging fits the API.
        boolean isUnproven = read.pages() == 1
                && !count.isKnown()
                && paging.nextPath()
                        .filter(path -> last.envelope().has(path)
                                || (paging instanceof Paging.Link
                                        && last.envelope().has(path.replaceFirst("\\.[^.]*$", ""))))
                        .isEmpty();
        return signs.flagOrNext()
                .or(() -> Optional.of("its status 206")
                        .filter(any -> last.response().status() == 206 && !count.isKnown()))
                .or(() -> last.linkHeader().map(link -> "its Link header"))
                .or(() -> isUnproven
                        ? signs.hint(read.records()).or(() -> last.totalHeaderAbove(read.records()))
                        : Optional.empty());
    }
}
