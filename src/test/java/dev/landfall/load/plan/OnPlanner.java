package dev.landfall.load.plan;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.ledger.LedgerState;
import dev.landfall.ledger.Segment;
import dev.landfall.load.Purpose;
import dev.landfall.pipeline.LoadOptions;
import dev.landfall.pipeline.Safeguards;
import dev.landfall.target.Target;
import dev.landfall.util.Failure;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** One table, planned run after run with no database and no target. */
public abstract class OnPlanner {
    final FakeExtract source = new FakeExtract();
    String startAt;
    boolean startAdopted;
    Duration maxAge;
    Duration reconcileEvery;
    boolean backfill = true;
    boolean marksUpdates;

    /** What the last run committed. */
    protected Checkpoint checkpoint;

    protected Plan plan(Purpose purpose) {
        LoadOptions options = new LoadOptions(
                Duration.ZERO, startAt, startAdopted, maxAge, reconcileEvery, backfill, false, false, Safeguards.USUAL);
        return Planner.plan(
                checkpoint,
                source,
                options,
                purpose,
                new Target.Traits(100, 100, marksUpdates, List.of(), false, true));
    }

    protected Plan land() {
        return land(Purpose.Load.PLAIN);
    }

    /** Plans a pass and completes it. */
    Plan land(Purpose purpose) {
        Plan plan = plan(purpose);
        LedgerState before = plan.base().ledger();
        LedgerState after = new LedgerState(
                List.of(),
                List.of(new Segment("entries", 1, 0, 0)),
                before.keepsHistory(),
                before.reach(),
                plan.ledgerOptions().rebuilds() ? List.of() : before.blurred());
        store(plan.completed(after, 0, Optional.empty()));
        return plan;
    }

    /** Plans a pass, and commits only its first slice. */
    void interrupt() {
        Plan plan = plan(Purpose.Load.PLAIN);
        store(plan.partly(List.of("second slice"), plan.base().ledger(), 0));
    }

    private void store(Checkpoint next) {
        checkpoint = Checkpoint.from(next.toJson()).orElseThrow();
    }

    /** Lands the rows from 1 on, until the floor is above them all. */
    void settle(int rows) {
        source.fill(1, rows, "old");
        land();
        land();
    }

    void appendOnly() {
        source.keys = List.of();
    }

    protected void snapshot() {
        source.tracking = null;
    }

    void assertRefused(Purpose purpose, String... words) {
        assertThatThrownBy(() -> plan(purpose)).isInstanceOf(Failure.class).hasMessageContainingAll(words);
    }

    /** Such as {@code increment after 20}, or {@code first load} for a pass without a floor. */
    static String reads(Plan plan) {
        return plan.pass().kind().label()
                + (plan.pass().from() == null ? "" : " " + plan.pass().from());
    }

    static String notes(Plan plan) {
        return String.join(" ", plan.notes());
    }
}
