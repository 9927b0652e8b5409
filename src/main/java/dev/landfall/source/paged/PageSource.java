package dev.landfall.source.paged;

import dev.landfall.data.SourceIdentity;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a kind of paged source does its own way. */
public interface PageSource {

    /**
     * Where the rows come from.
     *
     * @param selection the options that choose them
     * @param resumes whether a read can go on from a {@link Page#rest}
     */
    record About(
            String product,
            String connection,
            String table,
            List<String> selection,
            @Nullable SourceIdentity identity,
            boolean resumes,
            boolean deletesOnlyIfAsked) {}

    /** The pages of one read, in order. Not thread-safe. */
    interface Chain {

        /** Empty only at a certain end. */
        Optional<Page> next();
    }

    About about();

    /**
     * Requests nothing yet.
     *
     * @param from the lowest watermark that is wanted, as the source writes it
     * @param resume empty for the first page
     */
    Chain open(@Nullable String from, List<String> resume, PageFiles files);
}
