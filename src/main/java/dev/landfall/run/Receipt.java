package dev.landfall.run;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The proof that a pass was completed and committed. No table counts as landed without one. */
public record Receipt(String pass, String window, @Nullable String watermark, Counts counts, List<String> notes) {
    /** One receipt for an interrupted pass that was finished, and the pass after it. */
    Receipt followedBy(Receipt next) {
        return new Receipt(
                pass,
                window,
                next.watermark,
                counts.plus(next.counts),
                Stream.concat(notes.stream(), next.notes.stream()).distinct().toList());
    }
}
