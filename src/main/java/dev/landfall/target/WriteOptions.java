package dev.landfall.target;

import dev.landfall.data.WriteMode;

/** How a route wants its table written. */
public record WriteOptions(WriteMode mode, boolean deletionVectors) {

    public WriteOptions withMode(WriteMode other) {
        return new WriteOptions(other, deletionVectors);
    }
}
