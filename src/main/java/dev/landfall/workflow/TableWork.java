package dev.landfall.workflow;

import dev.landfall.load.Purpose;
import dev.landfall.load.Receipt;
import dev.landfall.load.TableLoad;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.status.Outcome;
import dev.landfall.target.TableHeldException;
import dev.landfall.util.Failure;
import dev.landfall.util.RestartException;
import dev.landfall.util.Secret;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One table within a run. */
public final class TableWork extends WorkItem {
    private final TableLoad load;

    TableWork(Run run, TableLoad load) {
        super(run);
        this.load = load;
    }

    public TableLoad load() {
        return load;
    }

    @Override
    public TableSpec spec() {
        return load.spec();
    }

    @Override
    public String route() {
        return run.purpose() instanceof Purpose.Maintain ? "maintain-table" : "load-table";
    }

    @Override
    public boolean mayRetry(Throwable error, int allowed) {
        return (Failure.of(error) instanceof RestartException request && load.restart(request))
                || super.mayRetry(error, allowed);
    }

    /** Being held is harmless only if the holder will do the same work. */
    @Override
    public Outcome.Status statusAfter(Throwable error) {
        boolean routine = run.purpose().equals(Purpose.Load.PLAIN)
                || run.purpose() instanceof Purpose.Scheduled
                || run.purpose() instanceof Purpose.Maintain;
        return routine && Failure.of(error) instanceof TableHeldException
                ? Outcome.Status.HELD
                : super.statusAfter(error);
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
