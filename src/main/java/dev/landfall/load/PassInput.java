package dev.landfall.load;

import dev.landfall.data.Extract;
import dev.landfall.data.Feed;
import java.util.Optional;

/**
 * What a user's route hands to {@code direct:land}: the extract after its steps, and the pass that it belongs to.
 *
 * @param feed the source's own account, which is committed even where the extract is planned as a snapshot
 */
public record PassInput(PassContext context, Extract extract, Optional<Feed> feed) {
    TableLoad load() {
        return context.load();
    }
}
