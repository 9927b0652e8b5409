package dev.landfall.workflow;

import dev.landfall.pipeline.StepSpec;

/** One step within a run. */
public final class StepWork extends WorkItem {
    private final StepSpec spec;

    StepWork(Run run, StepSpec spec) {
        super(run);
        this.spec = spec;
    }

    @Override
    public StepSpec spec() {
        return spec;
    }

    @Override
    public String route() {
        return "run-step";
    }
}
