package dev.landfall.run;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.landfall.config.TableSpec;
import dev.landfall.fabric.Intake;
import dev.landfall.landing.HeldByAnother;
import dev.landfall.landing.LandingZone;
import dev.landfall.plan.Request;
import dev.landfall.table.Failure;
import dev.landfall.table.Feed;
import dev.landfall.table.Secret;
import dev.landfall.table.StartOver;
import dev.landfall.table.Visit;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** One table within a run, across its passes and retries. Only its own exchange changes it. */
public final class TableRun {
    static final String PROPERTY = "TableRun";

    /** One for a new model, and one for a lost history. */
    private static final int MOST_FRESH_STARTS = 2;

    private static final int MOST_NAMED = 10;

    final Run run;
    final TableSpec spec;

    /** The reseed epochs that a new folder records. */
    List<String> epochs = List.of();
    /** Whether what has landed is to be disregarded, since a reseed is due. */
    boolean startsAfresh;

    boolean wasDropped;

    /** What the source will not land in this run. */
    final List<Visit.SetAside> setAside = new ArrayList<>();

    private @Nullable TableVisit visit;
    private @Nullable Feed emptyFeed;

    private Intake intake = Intake.UNATTENDED;
    private volatile @Nullable Landing landing;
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
        return spec.address();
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

    TableVisit beginVisit(LandingZone zone, Runnable stopIfCancelled) {
        visit = new TableVisit(this, zone, stopIfCancelled);
        return visit;
    }

    TableVisit visit() {
        return requireNonNull(visit);
    }

    /** The pass ends without a landing, since the source has not yet shown any columns. */
    void foundNothingIn(Feed feed) {
        if (startsAfresh || run.request.compare()) {
            throw new Failure("No file can be read, so nothing was done. " + String.join(" ", problems(feed.notes())));
        }
        emptyFeed = feed;
    }

    private List<String> problems(List<String> notes) {
        return Stream.concat(setAside.stream().map(Visit.SetAside::reason), notes.stream())
                .toList();
    }

    /** The other files have landed by now, but a run that has left one behind is not green. */
    void requireNoBadFiles() {
        List<Visit.SetAside> bad =
                setAside.stream().filter(file -> !file.busy()).toList();
        if (!bad.isEmpty()) {
            String names =
                    bad.stream().limit(MOST_NAMED).map(Visit.SetAside::name).collect(joining(", "));
            throw new BadFiles((bad.size() == 1
                            ? ""
                            : "%d files cannot land: %s%s. "
                                    .formatted(bad.size(), names, bad.size() > MOST_NAMED ? ", and more" : ""))
                    + bad.get(0).reason());
        }
    }

    private static final class BadFiles extends Failure {
        BadFiles(String message) {
            super(message);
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
        Receipt latest = emptyFeed != null
                ? new Receipt("nothing yet", window, null, Counts.NONE, emptyFeed.notes(), null, null)
                : landing().receipt();
        receipt = receipt == null ? latest : receipt.followedBy(latest);
        wantsPass = (emptyFeed != null ? emptyFeed.hasMore() : landing().leavesWork()) && run.mode == Mode.LAND;
        // A pass that got through has earned the next its own fresh starts.
        freshStarts = 0;
    }

    void endPass() {
        try (TableVisit over = visit;
                Landing ended = landing) {
            landing = null;
            visit = null;
            emptyFeed = null;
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
        run.watcher.retrying(run, spec.id(), Outcome.explain(error, spec.id()));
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

    boolean isMerelyStopped(Throwable error) {
        return run.scheduled && Failure.of(error) instanceof Stopped;
    }

    /** From another thread, for a process that is about to end. */
    void abandon() {
        Landing open = landing;
        if (open != null) {
            open.release();
        }
    }

    Outcome finish(@Nullable Throwable thrown) {
        endPass();
        Throwable error = failure != null ? failure : thrown;
        if (error == null && wantsPass) {
            error = new Failure("The run ended before this table had landed. Run it again.");
        }
        Outcome.Status status = receipt != null && receipt.showsFaults() ? Outcome.Status.DIFFERS : Outcome.Status.OK;
        if (error != null) {
            status = isMerelyHeld(error) || isMerelyStopped(error) ? Outcome.Status.HELD : Outcome.Status.FAILED;
        }
        boolean hasReceipt = receipt != null && (error == null || Failure.of(error) instanceof BadFiles);
        String message = error == null ? null : Outcome.explain(error, spec.id());
        outcome = new Outcome(
                spec.id(),
                spec.target().toString(),
                status,
                beganNanos == 0 ? 0 : TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - beganNanos),
                hasReceipt
                        ? requireNonNull(receipt)
                                .noting(problems(List.of()).stream()
                                        .filter(reason ->
                                                !String.valueOf(message).endsWith(reason))
                                        .map(Secret::redact)
                                        .toList())
                        : null,
                message,
                error);
        run.watcher.finished(run, outcome);
        return outcome;
    }

    /** A table whose exchange never came back has failed, with {@code error} if the run has one. */
    Outcome outcome(@Nullable Throwable error) {
        return outcome == null ? finish(error) : outcome;
    }
}
