package dev.landfall.source.odata;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.source.http.Counts;
import dev.landfall.source.http.HttpErrorException;
import dev.landfall.util.Failure;
import dev.landfall.util.RestartException;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;

/**
 * Asks a service for evidence that a read saw every row, where its pages alone do not show that.
 *
 * @param read the keys that the read saw
 */
record CompletenessCheck(Query query, RowDecoder decoder, RecentKeys read) {
    private static final int LONGEST_COUNT = 64;

    /** The page as it is now, with the service's count of the whole set. */
    private record Reread(RecentKeys keys, Optional<Long> count, boolean hasLink, boolean hasHighest) {}

    /**
     * For a page without a next link from a service without {@code $skip}, which may be the whole set or be cut short.
     * The evidence is held against a later read of the page, so that a row added meanwhile is not taken for a lost one.
     */
    void requireWholePage(String url) throws IOException {
        long rows = read.count();
        // Pages of one row cannot overlap, so $skip has not been tried yet.
        Optional<Long> rest = rows == 1 ? rowsIn(query, query.entity().keyOrder(false), "$skip=1") : Optional.empty();
        if (rest.equals(Optional.of(0L))) {
            return;
        }
        Optional<Long> highest = highestKey();
        String counted =
                url + (url.contains("?") ? "&" : "?") + (query.entity().v4() ? "$count=true" : "$inlinecount=allpages");
        Optional<Reread> withCount = unlessRefused(() -> Optional.of(reread(counted, highest)));
        Reread again = withCount.isPresent() ? withCount.get() : reread(url, highest);
        if (again.hasLink) {
            return;
        }
        Optional<Long> count = again.count.isPresent() ? again.count : unlessRefused(this::count);
        boolean grew = again.keys.count() > rows;
        if (count.orElse(0L) > again.keys.count()
                || (highest.isPresent() && !again.hasHighest)
                || (!grew && rest.isPresent() && skipFindsAnotherRow())) {
            throw new RestartException(
                    ("'%s' has more rows than the %d on its only page, and the service gives no next link or $skip to read on with. "
                                    + "Raise pageSize or the service's own limit, or split the route by filter.")
                            .formatted(query.set(), rows),
                    false);
        }
        if (!grew && !again.keys.isSameAs(read)) {
            throw new RestartException(
                    "'%s' has no $skip, and its rows changed during the read. Run it when the source is quieter."
                            .formatted(query.set()),
                    false);
        }
        // A service that ignores $orderby gives its first row, which proves nothing if that is also its last.
        boolean endsAtHighest = rows > 1 && highest.filter(read::endsWith).isPresent();
        if (!grew && !count.equals(Optional.of(rows)) && !endsAtHighest && !givesLargerPages()) {
            throw new Failure(
                    ("Cannot tell whether '%s' has more rows than the %d on its only page: the service gives no next link and no count, "
                                    + "and honours neither $skip nor $orderby. If it never cuts a page short, set paging: links.")
                            .formatted(query.set(), rows));
        }
    }

    /**
     * For a read that saw fewer rows than its last offset. In a fixed order, the others were added behind it. In an
     * order that differs from request to request, they were passed over.
     */
    void requireSorted() throws IOException {
        if (highestKey().filter(read::endsWith).isEmpty()) {
            throw new RestartException(
                    "'%s' does not sort by its key, and its rows moved between pages. Run it when the source is quieter, or raise pageSize so that one page holds it."
                            .formatted(query.set()),
                    false);
        }
    }

    private Optional<Long> highestKey() throws IOException {
        List<String> descending = query.entity().keyOrder(true);
        return descending.isEmpty() ? Optional.empty() : firstKey(descending, "$top=1");
    }

    private boolean skipFindsAnotherRow() throws IOException {
        return firstKey(query.entity().keyOrder(false), "$skip=1")
                .filter(key -> !read.endsWith(key))
                .isPresent();
    }

    /** A service that gives more rows without the filter has not cut this page short. */
    private boolean givesLargerPages() throws IOException {
        long rows = read.count();
        return !query.conditions().isEmpty()
                && rowsIn(query.unfiltered(), List.of(), "$top=" + (rows + 1)).orElse(0L) > rows;
    }

    private Optional<Long> firstKey(List<String> order, String option) throws IOException {
        return ask(query, order, option, page -> page.nextRow() ? Optional.of(key(page)) : Optional.empty());
    }

    private static Optional<Long> rowsIn(Query query, List<String> order, String option) throws IOException {
        return ask(query, order, option, page -> Optional.of(page.skipRows()));
    }

    private static Optional<Long> ask(
            Query query, List<String> order, String option, IOFunction<Page, Optional<Long>> reader)
            throws IOException {
        List<String> options = Stream.concat(order.stream(), Stream.of(option)).toList();
        return unlessRefused(() -> {
            try (Page page = query.open(query.url(query.entity().select(), options), false)) {
                return reader.apply(page);
            }
        });
    }

    private Reread reread(String url, Optional<Long> highest) throws IOException {
        RecentKeys keys = new RecentKeys();
        boolean hasHighest = false;
        try (Page page = query.open(url, false)) {
            while (page.nextRow()) {
                keys.add(key(page));
                hasHighest |= highest.filter(keys::endsWith).isPresent();
            }
            return new Reread(keys, page.count(), page.nextLink().isPresent(), hasHighest);
        }
    }

    private Optional<Long> count() throws IOException {
        try (InputStream in = query.client()
                .get(query.countUrl(), Map.of("Accept", "text/plain"))
                .body()) {
            String text = new String(in.readNBytes(LONGEST_COUNT), UTF_8);
            return Counts.parse(text.replace("\uFEFF", "").strip());
        }
    }

    private long key(Page page) throws IOException {
        long key = decoder.decode(page.json, query.company());
        decoder.drop();
        return key;
    }

    /** An option that the service refuses is no evidence either way. */
    private static <T> Optional<T> unlessRefused(IOSupplier<Optional<T>> request) throws IOException {
        try {
            return request.get();
        } catch (HttpErrorException e) {
            if (e.isTransient()) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
