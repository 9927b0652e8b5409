package dev.landfall.target;

import dev.landfall.data.WriteMode;
import java.util.List;

/**
 * How a route wants its table written.
 *
 * @param historyColumns as the user typed them; empty for all
 */
public record WriteOptions(WriteMode mode, boolean deletionVectors, List<String> historyColumns) {
    public WriteOptions(WriteMode mode, boolean deletionVectors) {
        this(mode, deletionVectors, List.of());
    }

    public WriteOptions withMode(WriteMode other) {
        return new WriteOptions(other, deletionVectors, historyColumns);
    }

    public boolean keepsHistory() {
        return mode == WriteMode.HISTORY;
    }
}
