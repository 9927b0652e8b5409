package dev.landfall.mirror;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Receives the result of a query, one row at a time. */
public interface Results {
    enum Kind {
        NUMBER,
        BOOLEAN,
        TEXT
    }

    record Heading(String name, Kind kind) {}

    void begin(List<Heading> headings);

    /** Values as exact text; null for NULL. */
    void row(List<@Nullable String> values);

    void end();
}
