package dev.landfall.load;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The proof that a pass was completed and committed. No table counts as landed without one.
 *
 * @param lagMillis how long after the last commit Fabric was seen to have every file, if the run waited for that
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Receipt(
        String pass,
        String window,
        @Nullable String from,
        @Nullable String watermark,
        Counts counts,
        List<String> notes,
        @Nullable Differences differences,
        @Nullable Long lagMillis) {
    public static final String DROPPED = "dropped";

    private static final String NO_WINDOW = "none";

    /** For work that reads no rows, or has found none. */
    public static Receipt of(String done) {
        return new Receipt(done, NO_WINDOW, null, null, Counts.NONE, List.of(), null, null);
    }

    /** False for work that made no pass over a source, whose counts say nothing. */
    @JsonIgnore
    public boolean hasCounts() {
        return !window.equals(NO_WINDOW);
    }

    /** False for a table that had nothing to send, a step that was skipped and a listing. */
    @JsonIgnore
    public boolean didWork() {
        return counts.files() > 0 || counts.written() > 0 || differences != null || ranStep() || pass.equals(DROPPED);
    }

    public boolean ranStep() {
        return pass.startsWith("ran ");
    }

    /** One receipt for a pass that left work, and the pass after it. */
    public Receipt followedBy(Receipt next) {
        return new Receipt(
                pass,
                window,
                from,
                next.watermark,
                counts.plus(next.counts),
                Stream.of(
                                pass.startsWith("resumed")
                                        ? List.of("The counts include the " + next.pass
                                                + " that followed, for what has changed since.")
                                        : List.<String>of(),
                                notes,
                                next.notes)
                        .flatMap(List::stream)
                        .distinct()
                        .toList(),
                null,
                null);
    }

    public Receipt withNotes(List<String> newNotes) {
        return new Receipt(pass, window, from, watermark, counts, newNotes, differences, lagMillis);
    }

    public Receipt takenAfter(Duration lag) {
        return new Receipt(pass, window, from, watermark, counts, notes, differences, lag.toMillis());
    }

    public boolean showsFaults() {
        return differences != null && differences.faults() > 0 && !differences.repaired();
    }
}
