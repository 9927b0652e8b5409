package dev.landfall.run;

import dev.landfall.config.Spec;

/** An errand that keeps no state of its own: writing the audit trail, or refusing a control table's row. */
public final class PlainErrand extends Errand {
    private final Spec spec;
    private final String entry;

    PlainErrand(Run run, Spec spec, String entry) {
        super(run);
        this.spec = spec;
        this.entry = entry;
    }

    @Override
    Spec spec() {
        return spec;
    }

    @Override
    String entry() {
        return entry;
    }
}
