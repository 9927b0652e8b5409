package dev.landfall.data;

import dev.landfall.util.Failure;

/**
 * Is told of each row that cannot land, from any thread. If it returns, the source goes on. A source with keys then
 * gives the row as {@link Batch#endRejectedRow rejected}, so that its key is not taken for one that has gone.
 */
public interface BadRowHandler {

    BadRowHandler REFUSE = row -> {
        throw new Failure(row.problem(), null);
    };

    void accept(BadRow row);
}
