package dev.landfall.run;

import dev.landfall.config.AuditSpec;

/** One writing of the audit trail's rows that are due. */
public final class AuditRun extends Errand {
    private final AuditSpec spec;

    AuditRun(Run run, AuditSpec spec) {
        super(run);
        this.spec = spec;
    }

    @Override
    AuditSpec spec() {
        return spec;
    }

    @Override
    public String entry() {
        return "audit";
    }
}
