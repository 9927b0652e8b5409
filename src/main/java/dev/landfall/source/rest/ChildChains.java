package dev.landfall.source.rest;

import dev.landfall.source.http.HttpErrorException;
import dev.landfall.source.paged.Page;
import dev.landfall.source.paged.PageSource.Chain;
import dev.landfall.util.RestartException;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The chains of a parent's rows, one after another. A new parent's children may be older than the watermark. */
final class ChildChains implements Chain {
    interface Opener {
        Chain open(List<String> parent, boolean isNew);
    }

    private final Iterator<List<String>> parents;
    private final @Nullable KnownParents known;
    private final Opener opener;
    private Chain current = Optional::empty;
    private boolean isNew;

    /** Without {@code known}, every parent counts as new. */
    ChildChains(Iterator<List<String>> parents, @Nullable KnownParents known, Opener opener) {
        this.parents = parents;
        this.known = known;
        this.opener = opener;
    }

    @Override
    public Optional<Page> next() {
        try {
            Optional<Page> page = current.next();
            while (page.isEmpty() && parents.hasNext()) {
                List<String> parent = parents.next();
                isNew = known == null || known.add(parent);
                current = opener.open(parent, isNew);
                page = current.next();
            }
            return isNew ? page.map(Page::asUnread) : page;
        } catch (HttpErrorException e) {
            throw e.status == 404
                    ? new RestartException(
                            e.getMessage() + " The parent's row may also have gone during the read.", false)
                    : e;
        }
    }

    @Override
    public Optional<byte[]> sourceState() {
        return Optional.ofNullable(known).flatMap(KnownParents::finish);
    }
}
