package dev.landfall.run;

import static java.util.Objects.requireNonNull;

import dev.landfall.config.TableSpec;
import dev.landfall.fabric.Intake;
import dev.landfall.landing.HeldByAnother;
import dev.landfall.plan.Request;
import dev.landfall.table.Failure;
import dev.landfall.table.StartOver;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** One table within a run, across its passes and retries. Only its own exchange changes it. */
public final class TableRun {
    static final String PROPERTY = "TableRun";

    /** One for a new model, and one for a lost history. */
    private static final int MOST_FRESH_STARTS = 2;

    final Run run;
    final TableSpec spec;

    /** The reseed epochs that a new folder records. */
    List<String> epochs = List.of();
    /** Whether what has landed is to be disregarded, since a reseed is due. */
    boolean startsAfresh;

    boolean wasDropped;

    private Intake intake = Intake.UNATTENDED;
    private @Nullable Landing landing;
    private @Nullable Receipt receipt;
    private @Nullable Outcome outcome;
    private @Nullable Throwable failure;
    private @Nullable Runnable release;
    private boolean wantsPass = true;
    private int retries;
    private int freshStarts;
    private boolean needsFullPass;
    private long beganNanos;
    private String window = "not yet known";

    TableRun(Run run, TableSpec spec) {
        this.run = run;
        this.spec = spec;
    }

    static TableRun of(Exchange exchange) {
        TableRun table = exchange.getProperty(PROPERTY, TableRun.class);
        if (table == null) {
            throw new Failure("A step of the route removed Landfall's exchange properties. Leave them in place.");
        }
        return table;
    }

    public String route() {
        return spec.route();
    }

    public boolean wantsPass() {
        return wantsPass;
    }

    public boolean waitsForFabric() {
        return run.waits;
    }

    /** What the run asks for, and what the source has since. */
    Request request() {
        return needsFullPass ? run.request.reconciling() : run.request;
    }

    Intake intake() {
        return intake;
    }

    void follow(Intake watched) {
        intake = watched;
    }

    void awaitFabric() {
        Receipt landed = requireNonNull(receipt);
        receipt = intake.awaitTaken().map(landed::takenAfter).orElse(landed);
    }

    void beginPass(Semaphore slots) {
        slots.acquireUninterruptibly();
        release = slots::release;
        if (beganNanos == 0) {
            beganNanos = System.nanoTime();
        }
    }

    synchronized Landing beginLanding(Supplier<Landing> opener) {
        if (landing != null) {
            throw new Failure("The route reaches direct:land twice. Use one route for each target table.");
        }
        landing = opener.get();
        window = landing.window();
        return landing;
    }

    Landing landing() {
        if (landing == null) {
            throw new Failure("The route ended without reaching direct:land, so nothing landed. Check its steps.");
        }
        return landing;
    }

    /** Asks the landing itself, since a step could have caught its failure or replaced the body. */
    void collectReceipt() {
        Receipt latest = landing().receipt();
        receipt = receipt == null ? latest : receipt.followedBy(latest);
        wantsPass = landing().wasResumed() && run.mode == Mode.LAND;
    }

    void endPass() {
        try (Landing ended = landing) {
            landing = null;
        } finally {
            if (release != null) {
                release.run();
                release = null;
            }
        }
    }

    boolean mayRetry(Throwable error, int allowed) {
        Failure failed = Failure.of(error);
        if (failed instanceof StartOver over && freshStarts++ < MOST_FRESH_STARTS) {
            needsFullPass |= over.needsFullPass();
        } else if (!failed.isPassing() || retries++ >= allowed) {
            return false;
        }
        run.watcher.retrying(spec.id(), Outcome.explain(error, spec.id()));
        return true;
    }

    String window() {
        return window;
    }

    /** Keeps the cause safe while the card is posted. */
    void failed(Throwable error) {
        // Camel says so when an expression takes the body for a row.
        boolean tookBodyForRow = Failure.in(error).isEmpty()
                && String.valueOf(Failure.root(error).getMessage()).contains("bean");
        failure = tookBodyForRow
                ? new Failure(
                        "%s: A step cannot read the message body, which is the whole table and not a row. Choose rows with where."
                                .formatted(spec.place()),
                        error)
                : error;
    }

    Throwable failure() {
        return requireNonNull(failure);
    }

    /** Being held is harmless only if the holder will do the same work. */
    boolean isMerelyHeld(Throwable error) {
        return Failure.of(error) instanceof HeldByAnother && run.request.equals(Request.PLAIN) && !run.waits;
    }

    void finish(@Nullable Throwable thrown) {
        endPass();
        Throwable error = failure != null ? failure : thrown;
        if (error == null && wantsPass) {
            error = new Failure("The run ended before this table had landed. Run it again.");
        }
        Outcome.Status status = receipt != null && receipt.showsFaults() ? Outcome.Status.DIFFERS : Outcome.Status.OK;
        if (error != null) {
            status = isMerelyHeld(error) ? Outcome.Status.HELD : Outcome.Status.FAILED;
        }
        outcome = new Outcome(
                spec.id(),
                spec.target().toString(),
                status,
                beganNanos == 0 ? 0 : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - beganNanos),
                error == null ? receipt : null,
                error == null ? null : Outcome.explain(error, spec.id()),
                error);
        run.watcher.finished(outcome);
    }

    /** A table whose exchange never came back has failed, with {@code error} if the run has one. */
    Outcome outcome(@Nullable Throwable error) {
        if (outcome == null) {
            finish(error);
        }
        return requireNonNull(outcome);
    }
}
