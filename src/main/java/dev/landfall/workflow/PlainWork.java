package dev.landfall.workflow;

import dev.landfall.pipeline.Spec;

/** A work item that keeps no state of its own: reading a listing, refusing one of its entries, or writing the audit trail. */
public final class PlainWork extends WorkItem {
    private final Spec spec;
    private final String route;

    PlainWork(Run run, Spec spec, String route) {
        super(run);
        this.spec = spec;
        this.route = route;
    }

    @Override
    public Spec spec() {
        return spec;
    }

    @Override
    public String route() {
        return route;
    }
}
