package dev.landfall.source.odata;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.ReadScope;
import dev.landfall.util.Failure;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A sequence of pages, company after company or parent after parent. Each slice is committed before the next is read. */
final class PageSlice implements Extract.Slice {
    private final ResolvedEntity resolved;
    private final ReadScope scope;
    private final EntitySource.Paging paging;
    private final Iterator<Query> waiting;
    private Query query;
    private Pager pager;
    private @Nullable String deltaLink;

    /** {@code resume} is a {@link #rest} within the first of the queries, or empty. */
    PageSlice(ResolvedEntity resolved, ReadScope scope, Iterator<Query> queries, List<String> resume) {
        this.resolved = resolved;
        this.scope = scope;
        this.paging = resolved.source().paging();
        this.waiting = queries;
        this.query = waiting.next().forValuesOf(scope.maxValueBytes());
        this.pager = new Pager(query, paging, wantsDeltaLink() && paging == EntitySource.Paging.LINKS);
        if (!resume.isEmpty()) {
            deltaLink = resume.get(1).isEmpty() ? null : resume.get(1);
            pager.resume(resume.subList(2, resume.size()));
        }
    }

    @Override
    public void read(Consumer<Batch> consumer) {
        RowDecoder.run(resolved, scope, query.client(), this::readPages, consumer);
    }

    private boolean wantsDeltaLink() {
        return resolved.tracksChanges() && scope.bookmark() != null;
    }

    /** Stops at the last page that still fits, so that a slice makes one file. */
    private void readPages(RowDecoder decoder) throws IOException {
        // Only the service's own links lead to a delta link, and they may skip rows. So the rows are read after it.
        if (wantsDeltaLink() && deltaLink == null && paging != EntitySource.Paging.LINKS) {
            keep(DeltaSlice.start(query));
        }
        long rows = 0;
        for (long page = 0; !pager.isDone() && rows + page <= scope.rowsPerSlice(); ) {
            page = pager.readPage(decoder);
            rows += page;

            if (pager.isDone() && waiting.hasNext()) {
                query = waiting.next().forValuesOf(scope.maxValueBytes());
                pager = new Pager(query, paging, false);
            }
        }
        if (pager.isDone() && wantsDeltaLink() && deltaLink == null) {
            keep(pager.deltaLink());
        }
    }

    private void keep(Optional<String> link) {
        deltaLink = query.client()
                .links
                .toStore(link.orElseThrow(() -> new Failure(
                        "'%s' gave no delta link, so the service does not track its changes. Use watermarkColumn, or neither."
                                .formatted(resolved.entity().set()))));
    }

    @Override
    public List<String> rest() {
        return Stream.concat(Stream.of(query.path(), requireNonNullElse(deltaLink, "")), pager.state().stream())
                .toList();
    }

    @Override
    public Optional<Extract.Slice> sequel() {
        return pager.isDone() ? Optional.empty() : Optional.of(this);
    }

    @Override
    public Optional<String> bookmark() {
        return Optional.ofNullable(deltaLink);
    }
}
