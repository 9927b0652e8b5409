package dev.landfall.load;

import dev.landfall.data.Extract;
import dev.landfall.transform.SyntheticKey;
import dev.landfall.transform.WholeSource;
import dev.landfall.util.Failure;

/** The steps of a pass that leaves its table equal to the source. */
public final class Overwriter {
    public boolean isWanted(PassInput input) {
        return input.load().overwrites();
    }

    /** A target that cannot replace a table gets the differences, by a synthetic key. */
    public PassInput prepare(PassInput input) {
        Extract whole = new WholeSource(input.extract(), input.context().temp());
        boolean replaces = input.load().traits().replacesAtomically();
        return new PassInput(
                input.context(),
                replaces ? whole : new SyntheticKey(whole, input.context().temp()),
                input.feed());
    }

    /** The rows of a file that was left out would otherwise be taken from the table. */
    public PlannedPass requireWholeSource(PlannedPass pass) {
        TableLoad load = pass.load();
        try {
            if (load.overwrites() || load.rebuildsNow()) {
                load.requireWholeSource();
            }
        } catch (Failure e) {
            throw new Failure("Nothing was replaced. " + e.getMessage(), e);
        }

        return pass;
    }
}
