package dev.landfall.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.config.Settings;
import dev.landfall.landing.Outlet;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.MirrorImage;
import dev.landfall.ledger.Sieve;
import dev.landfall.ledger.Verdict;
import dev.landfall.mirror.Mirror;
import dev.landfall.plan.Audit;
import dev.landfall.plan.Checkpoint;
import dev.landfall.plan.Conformer;
import dev.landfall.plan.MassDelete;
import dev.landfall.plan.Pass;
import dev.landfall.plan.Plan;
import dev.landfall.plan.Planner;
import dev.landfall.table.Batch;
import dev.landfall.table.Extract;
import dev.landfall.table.Failure;
import dev.landfall.table.Feed;
import dev.landfall.table.Scope;
import dev.landfall.table.Scratch;
import dev.landfall.table.Watermark;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass of one table, from its plan to its receipt. The {@code land} route drives it. */
public final class Landing implements AutoCloseable {
    /** A slice is a file's worth of rows, up to this bound on the work that a crash repeats. */
    private static final int MOST_ROWS_PER_SLICE = 5_000_000;

    private final TableRun table;
    private final Extract extract;
    private final Settings.Target target;
    private final Outlet outlet;
    private final Plan plan;
    private final Runnable stopIfCancelled;
    private final Scratch scratch = new Scratch();
    private final Ledger ledger;
    private final List<Extract.Slice> slices;
    private final Publisher publisher;
    private @Nullable Audit audit;
    private final AtomicInteger taken = new AtomicInteger();
    private volatile boolean aborted;
    private final DeleteGuard guard;
    private @Nullable Comparison comparison;

    /** Takes over the outlet, unless it throws. */
    Landing(TableRun table, Extract extract, Settings.Target target, Outlet outlet, Runnable stopIfCancelled) {
        this.table = table;
        this.extract = extract;
        this.target = target;
        this.outlet = outlet;
        this.stopIfCancelled = stopIfCancelled;
        Checkpoint previous = Checkpoint.from(outlet.checkpoint()).orElse(null);
        table.visit().requireCurrent(previous);
        this.plan = Planner.plan(
                previous,
                extract,
                previous == null ? table.firstPolicy() : table.spec.policy(),
                table.request(),
                target.strictUpdate());
        Extract.Slices division = slice();
        this.slices = new CopyOnWriteArrayList<>(division.all());
        this.ledger = new Ledger(
                plan.base().ledger(),
                plan.terms().whereRowsMayMove(division.mayShareKeys()),
                new SegmentsInOutlet(outlet),
                scratch);
        this.guard = new DeleteGuard(plan, extract);
        this.publisher = new Publisher(plan, outlet, ledger, slices, division.mayShareKeys(), this::stageEmptyFile);

        table.run.watcher.planned(table.spec.id(), division.estimatedRows());
    }

    private Extract.Slices slice() {
        if (!table.run.mode.readsRows()) {
            extract.tryReading();
            return new Extract.Slices(List.of(), false, 0);
        }
        // A pass that commits nothing must not make the source start tracking afresh.
        boolean tracks = !plan.pass().kind().isFull() || (table.run.mode == Mode.LAND && !compares());
        return extract.slice(scope(
                plan, target, tracks ? requireNonNullElse(plan.base().progress().bookmark(), "") : null));
    }

    static Scope scope(Plan plan, Settings.Target target, @Nullable String bookmark) {
        return new Scope(
                plan.pass().from(),
                plan.commitsOnce(),
                plan.pass().rest(),
                bookmark,
                Math.min(target.limits().maxRows(), MOST_ROWS_PER_SLICE),
                target.maxValueBytes(),
                Set.of(),
                Set.of());
    }

    public boolean compares() {
        return table.run.request.compare();
    }

    void readMirror(Mirror mirror) {
        comparison = new Comparison(table, plan, extract, mirror, stopIfCancelled, scratch);
    }

    /** A reader of slices. Lanes work side by side, each taking the next slice that no other has. */
    public final class Lane {
        private int slice;

        public boolean takeSlice() {
            slice = taken.getAndIncrement();
            return slice < slices.size() && !aborted;
        }

        void stage() {
            unlessAborted(() -> {
                Staged staged = read(slices.get(slice));
                slices.get(slice).sequel().ifPresent(slices::add);
                publisher.add(slice, staged);
            });
        }
    }

    public List<Lane> lanes() {
        // One more than the cores, which then have work while a lane uploads its file.
        int wanted = requireNonNullElse(
                table.spec.parallelism(), Runtime.getRuntime().availableProcessors() + 1);
        return Stream.generate(Lane::new).limit(Math.min(wanted, slices.size())).toList();
    }

    private Staged read(Extract.Slice slice) {
        Conformer conformer = new Conformer(plan.layout());
        AtomicBoolean unstamped = new AtomicBoolean(plan.layout().audited());
        Comparison against = comparison;
        LongAdder rowsRead = new LongAdder();
        try (Sieve sieve = ledger.newSieve();
                MirrorImage.Reader mirror =
                        against == null ? null : against.image().newReader();
                Stager stager = newStager();
                Allowance allowance = new Allowance()) {
            slice.read(source -> {
                checkStillWanted();
                allowance.cover(source.rows(), this::checkStillWanted);
                Batch batch = conformer.conform(source);
                IntFunction<Verdict> verdicts = sieve.judge(batch);
                stager.add(batch, row -> {
                    Verdict verdict = verdicts.apply(row);
                    if (verdict == Verdict.DELETE) {
                        guard.reported(batch.mark(row));
                    }
                    Verdict last =
                            against == null ? verdict : against.review(requireNonNull(mirror), batch, row, verdict);
                    if (unstamped.get() && last != Verdict.SKIP && last != Verdict.OUTRANKED) {
                        unstamped.set(false);
                        conformer.stamp(audit());
                    }
                    return last;
                });
                rowsRead.add(source.rows());
                table.run.watcher.read(table.spec.id(), source.rows());
            });
            return stager.finish(rowsRead.sum(), sieve.finish().stream().toList());
        }
    }

    /** The time is taken after the claim. So whoever finds the table unclaimed knows that all later rows have a later time. */
    private synchronized Audit audit() {
        if (audit == null) {
            outlet.claim();
            audit = new Audit(
                    Instant.now().truncatedTo(ChronoUnit.MICROS),
                    extract.origin().connection(),
                    extract.origin().table(),
                    table.run.id());
        }
        return audit;
    }

    private void checkStillWanted() {
        stopIfCancelled.run();
        if (aborted) {
            throw new Aborted();
        }
        table.intake().requireHealthy();
        outlet.keepAlive();
    }

    /** The first failure stops the other lanes, and is the only one reported. */
    private void unlessAborted(Runnable work) {
        boolean done = false;
        try {
            work.run();
            done = true;
        } catch (Aborted e) {
            // The lane that set the flag carries the cause.
        } finally {
            if (!done) {
                aborted = true;
            }
        }
    }

    public boolean findsDeletes() {
        return (plan.findsDeletes() || compares()) && table.run.mode.readsRows();
    }

    void stageVanished() {
        publisher.requireAllSlices();
        try (Stager stager = newStager()) {
            Consumer<Batch> deletes = batch -> {
                checkStillWanted();
                stager.add(batch, row -> Verdict.DELETE);
            };
            if (plan.findsDeletes() && !onlyCompares()) {
                guard.swept(ledger.sweep(plan.pass().from(), deletes));
            }
            if (comparison != null) {
                comparison.finish(ledger, deletes);
            }
            publisher.add(slices.size(), stager.finish(0, List.of()));
        }
    }

    private boolean onlyCompares() {
        return compares() && table.run.mode != Mode.LAND;
    }

    /** The last chance to refuse the pass. */
    void conclude() {
        boolean guarded =
                !table.run.request.allowMassDelete() && !table.spec.policy().allowMassDelete();
        if (guarded && comparison != null) {
            MassDelete.check(publisher.counts().deleted(), comparison.image()::rows);
        } else if (guarded) {
            guard.check();
        }
        publisher.conclude(extract.feed()
                .flatMap(feed -> feed.memo()
                        .map(memo ->
                                new Checkpoint.Memo(stage(memo), feed.newest().orElse(null))))
                .orElse(null));
    }

    private String stage(byte[] content) {
        try {
            return outlet.stage(Files.write(scratch.newFile(), content));
        } catch (IOException e) {
            throw Scratch.failure(e);
        }
    }

    void publish() {
        unlessAborted(() -> {
            checkStillWanted();
            publisher.publish();
        });
    }

    Receipt receipt() {
        Checkpoint checkpoint = publisher
                .completed()
                .orElseThrow(() ->
                        new Failure("The landing failed, and a step of the route hid the cause. Remove that step."));
        return new Receipt(
                (plan.isResumed() ? "resumed " : "") + plan.pass().kind().label(),
                window(),
                Optional.ofNullable(plan.pass().from())
                        .map(floor -> floor.value().toString())
                        .orElse(null),
                checkpoint.watermark().map(Watermark::toString).orElse(null),
                publisher.counts(),
                notes(),
                comparison == null ? null : comparison.result(),
                null);
    }

    private List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (table.startsAfresh) {
            notes.add(table.wasDropped ? "The table was dropped and rebuilt." : "A reseed is due.");
        }
        if (table.adopted != null && plan.pass().kind() == Pass.Kind.FIRST_LOAD) {
            notes.add("Rows from before the control table's " + table.adopted + " are left out. A reseed lands them.");
        }
        notes.addAll(plan.notes());
        extract.feed().ifPresent(feed -> notes.addAll(feed.notes()));
        if (comparison != null) {
            notes.addAll(comparison.notes());
        }
        return notes;
    }

    String window() {
        return plan.pass().window();
    }

    String product() {
        return extract.origin().product();
    }

    /** After a pass that finished an interrupted one, or that could not take everything. */
    boolean leavesWork() {
        return plan.isResumed() || extract.feed().filter(Feed::hasMore).isPresent();
    }

    private Staged stageEmptyFile() {
        try (Stager stager = newStager()) {
            stager.addEmptyFile();
            return stager.finish(0, List.of());
        }
    }

    /** Gives up the claim while slices may still be read. They can commit nothing after that. */
    void release() {
        outlet.close();
    }

    private Stager newStager() {
        return new Stager(plan.layout().landed(), target, outlet, scratch);
    }

    @Override
    public void close() {
        try (scratch) {
            outlet.close();
        }
    }

    private static final class Aborted extends RuntimeException {}
}
