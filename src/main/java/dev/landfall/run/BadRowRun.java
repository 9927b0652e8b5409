package dev.landfall.run;

import dev.landfall.config.BadRow;

/** A row of a control table that can only fail. */
public final class BadRowRun extends Errand {
    private final BadRow spec;

    BadRowRun(Run run, BadRow spec) {
        super(run);
        this.spec = spec;
    }

    @Override
    BadRow spec() {
        return spec;
    }

    @Override
    public String entry() {
        return "refuse-row";
    }
}
