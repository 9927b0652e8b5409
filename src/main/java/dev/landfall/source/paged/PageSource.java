package dev.landfall.source.paged;

import dev.landfall.data.SourceIdentity;
import java.util.List;
import java.util.Optional;
import java.util.Set;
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

        /** After the end: see {@link dev.landfall.data.Extract#sourceState}. */
        default Optional<byte[]> sourceState() {
            return Optional.empty();
        }
    }

    /**
     * Which records a read wants. Watermarks are as the source writes them.
     *
     * @param from the lowest watermark that is wanted
     * @param start the lowest that is wanted of a part of the source which no pass has read
     * @param resume empty for the first page
     * @param findsDeletes whether a record that is passed over would be deleted
     * @param concealed columns whose values must not be stored
     */
    record Wanted(
            @Nullable String from,
            @Nullable String start,
            List<String> resume,
            boolean findsDeletes,
            Set<String> concealed) {
        static Wanted startingAt(@Nullable String from) {
            return new Wanted(from, from, List.of(), false, Set.of());
        }
    }

    About about();

    /** Requests nothing yet. */
    Chain open(Wanted wanted, PageFiles files);
}
