package dev.landfall.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.load.Differences;
import dev.landfall.load.Purpose;
import dev.landfall.load.Receipt;
import dev.landfall.load.RunFacts;
import dev.landfall.load.TableLoad;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.status.Outcome;
import dev.landfall.util.Failure;
import dev.landfall.util.RestartException;
import dev.landfall.util.Secret;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table within a run. */
public final class TableWork extends WorkItem {
    private final TableLoad load;
    private @Nullable DueStep due;
    private volatile @Nullable TableLoad comparing;
    private @Nullable Differences compared;

    TableWork(Run run, TableLoad load) {
        super(run);
        this.load = load;
    }

    /** During a scheduled comparison, that one's. */
    public TableLoad load() {
        return requireNonNullElse(comparing, load);
    }

    TableLoad beginComparison() {
        comparing = load.forComparison();
        return comparing;
    }

    /** Ends the pass that is under way, and with it any comparison. */
    public void endPass() {
        TableLoad ending = load();
        comparing = null;
        ending.endPass();
        if (!ending.equals(load) && ending.isComplete()) {
            compared = ending.receipt().orElseThrow().differences();
            load.counted(requireNonNull(compared).mirrorRows());
        }
    }

    /** What a scheduled comparison has found in this run. */
    Optional<Differences> comparison() {
        return Optional.ofNullable(compared);
    }

    @Override
    RunFacts facts() {
        return load.facts();
    }

    @Override
    public TableSpec spec() {
        return load.spec();
    }

    @Override
    public String route() {
        return run.purpose() instanceof Purpose.Maintain
                ? "maintain-table"
                : spec().asStep().isPresent() ? "curate-table" : "load-table";
    }

    /** When only what follows the rows is tried again, the plan that they were made by stands. */
    void planned(DueStep plan) {
        due = load.isComplete() ? due : plan;
    }

    /** What a curated table is being made from. Null in a run that writes nothing. */
    @Nullable
    DueStep due() {
        return due;
    }

    @Override
    void done(Receipt receipt) {
        load.completeWith(receipt);
    }

    @Override
    public boolean mayRetry(Throwable error, int allowed) {
        return (Failure.of(error) instanceof RestartException request && load.restart(request))
                || super.mayRetry(error, allowed);
    }

    @Override
    boolean isComplete() {
        return load.isComplete();
    }

    /** What fails after a pass takes nothing back, so the receipt stands. */
    @Override
    @Nullable
    Receipt receipt(@Nullable String failureMessage) {
        Stream<String> skipped = load.skipReasons().stream()
                .filter(reason -> !String.valueOf(failureMessage).endsWith(reason))
                .map(Secret::redact);
        return load.receipt()
                .map(receipt -> receipt.withNotes(Stream.concat(skipped, receipt.notes().stream())
                        .map(note -> Outcome.withId(note, spec().id()))
                        .toList()))
                .orElse(null);
    }
}
