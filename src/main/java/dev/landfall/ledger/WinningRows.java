package dev.landfall.ledger;

import dev.landfall.data.Vector;

/** Says which versions of rows count. Each row must be asked about once. Not thread-safe. */
public interface WinningRows extends AutoCloseable {
    boolean wins(Vector[] vectors, int row, long score, int rank);

    @Override
    void close();
}
