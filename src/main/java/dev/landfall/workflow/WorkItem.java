package dev.landfall.workflow;

import static java.util.Objects.requireNonNull;

import dev.landfall.load.Purpose;
import dev.landfall.load.Receipt;
import dev.landfall.load.RunFacts;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.StepSpec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.status.Outcome;
import dev.landfall.target.TableHeldException;
import dev.landfall.util.CancelledException;
import dev.landfall.util.Failure;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A table, step or control table within a run, from its first try to its outcome. Only its own exchange changes it. */
public abstract sealed class WorkItem permits TableWork, StepWork, PlainWork {
    final Run run;
    private final CompletableFuture<Outcome> outcome = new CompletableFuture<>();
    private @Nullable Throwable failure;
    private @Nullable Receipt receipt;
    private int retries;
    private long beganNanos;

    WorkItem(Run run) {
        this.run = run;
    }

    public Run run() {
        return run;
    }

    public abstract Spec spec();

    /** The route that makes one try at it. */
    public abstract String route();

    /** For a step or a curated table. */
    StepSpec step() {
        return spec().asStep().orElseThrow();
    }

    List<Spec> inputs() {
        return run.pipeline().dependencies().inputsOf(spec());
    }

    /** Completes when those of its inputs that are in the same run have ended. */
    public CompletableFuture<Void> inputsEnded() {
        return CompletableFuture.allOf(inputs().stream()
                .flatMap(input -> run.find(input).stream())
                .map(WorkItem::outcome)
                .toArray(CompletableFuture<?>[]::new));
    }

    /** Time spent waiting for a turn does not count. */
    public void startClock() {
        beganNanos = beganNanos == 0 ? System.nanoTime() : beganNanos;
    }

    public boolean mayRetry(Throwable error, int allowed) {
        return Failure.of(error).mayRetry() && retries++ < allowed;
    }

    /** Keeps the cause safe while the card is posted. */
    public void failed(Throwable error) {
        failure = error;
    }

    public Throwable failure() {
        return requireNonNull(failure);
    }

    public Outcome.Status statusAfter(Throwable error) {
        Failure cause = Failure.of(error);
        if (cause instanceof InputNotReadyException) {
            return Outcome.Status.WAITING;
        }
        // Being held is harmless only if the holder will do the same work.
        boolean routine = run.purpose().equals(Purpose.Load.PLAIN)
                || run.purpose() instanceof Purpose.Scheduled
                || run.purpose() instanceof Purpose.Maintain;
        return wasOnlyStopped(error) || (routine && cause instanceof TableHeldException)
                ? Outcome.Status.HELD
                : Outcome.Status.FAILED;
    }

    public boolean wasOnlyStopped(Throwable error) {
        return run.purpose() instanceof Purpose.Scheduled && Failure.of(error) instanceof CancelledException;
    }

    /** Advice to reseed or drop must not cost a table its history unannounced. */
    private String explain(Throwable error) {
        String message = Outcome.explain(error, spec().id());
        return spec() instanceof TableSpec table
                        && table.write().keepsHistory()
                        && message.matches("(?s).*(reseed|landfall drop).*")
                ? message + " (Rebuilding it discards any history that the table has.)"
                : message;
    }

    /** {@code what} says what was done. */
    void done(String what) {
        done(Receipt.of(what));
    }

    void done(Receipt proof) {
        receipt = proof;
    }

    boolean isComplete() {
        return receipt != null;
    }

    @Nullable
    Receipt receipt(@Nullable String failureMessage) {
        return failureMessage == null ? receipt : null;
    }

    RunFacts facts() {
        return RunFacts.NONE;
    }

    /** {@code recorder} has the outcome before anything that waits for it. */
    public Outcome finish(@Nullable Throwable thrown, Consumer<Outcome> recorder) {
        Throwable error = failure != null ? failure : thrown;
        if (error == null && !isComplete()) {
            error = new Failure("The run ended before this %s was done. Run it again.".formatted(spec().kind()));
        }
        String message = error == null ? null : explain(error);
        Receipt proof = receipt(message);
        Outcome.Status status = proof != null && proof.showsFaults() ? Outcome.Status.DIFFERS : Outcome.Status.OK;
        Outcome ended = new Outcome(
                spec().id(),
                spec().kind(),
                spec().destination(),
                error == null ? status : statusAfter(error),
                beganNanos == 0 ? 0 : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - beganNanos),
                proof,
                facts(),
                message,
                error);
        try {
            recorder.accept(ended);
            run.listener().finished(run, ended);
        } finally {
            outcome.complete(ended);
        }
        return ended;
    }

    CompletableFuture<Outcome> outcome() {
        return outcome;
    }

    /** One whose exchange never came back has failed, with {@code error} if the run has one. */
    public Outcome outcome(@Nullable Throwable error) {
        return outcome.isDone() ? outcome.join() : finish(error, ended -> {});
    }
}
