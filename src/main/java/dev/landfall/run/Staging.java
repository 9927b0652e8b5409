package dev.landfall.run;

import static java.util.Objects.requireNonNull;

import dev.landfall.config.Settings;
import dev.landfall.landing.Outlet;
import dev.landfall.ledger.Ledger;
import dev.landfall.ledger.MirrorImage;
import dev.landfall.ledger.Sieve;
import dev.landfall.ledger.Verdict;
import dev.landfall.plan.Audit;
import dev.landfall.plan.Conformer;
import dev.landfall.plan.Layout;
import dev.landfall.table.Batch;
import dev.landfall.table.Extract;
import dev.landfall.table.Origin;
import dev.landfall.table.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns what one pass reads, and what it finds gone, into staged files. Thread-safe. */
final class Staging {
    private final TableRun table;
    private final Origin origin;
    private final Layout layout;
    private final Settings.Target target;
    private final Outlet outlet;
    private final Scratch scratch;
    private final Runnable checkStillWanted;
    private @Nullable Audit audit;

    Staging(
            TableRun table,
            Origin origin,
            Layout layout,
            Settings.Target target,
            Outlet outlet,
            Scratch scratch,
            Runnable checkStillWanted) {
        this.table = table;
        this.origin = origin;
        this.layout = layout;
        this.target = target;
        this.outlet = outlet;
        this.scratch = scratch;
        this.checkStillWanted = checkStillWanted;
    }

    Staged rows(Extract.Slice slice, Ledger ledger, DeleteGuard guard, @Nullable Comparison against) {
        Stamp stamp = new Stamp(new Conformer(layout));
        LongAdder rowsRead = new LongAdder();
        try (Sieve sieve = ledger.newSieve();
                MirrorImage.Reader mirror =
                        against == null ? null : against.image().newReader();
                Stager stager = newStager();
                Allowance allowance = new Allowance()) {
            slice.read(source -> {
                checkStillWanted.run();
                allowance.cover(source.rows(), checkStillWanted);
                Batch batch = stamp.conformer.conform(source);
                Sieve.Verdicts verdicts = sieve.judge(batch);
                if (verdicts == Sieve.Verdicts.ALL_NEW && against == null) {
                    stamp.apply();
                    stager.addAsNew(batch);
                } else {
                    stager.add(batch, row -> {
                        Verdict verdict = verdicts.of(row);
                        if (verdict == Verdict.DELETE) {
                            guard.reported(batch.mark(row));
                        }
                        return stamp.applyFor(
                                against == null
                                        ? verdict
                                        : against.review(requireNonNull(mirror), batch, row, verdict));
                    });
                }
                rowsRead.add(source.rows());
                table.run.watcher.read(table.spec.id(), source.rows());
            });
            return stager.finish(rowsRead.sum(), sieve.finish().stream().toList());
        }
    }

    /** Fills in a slice's audit columns before its first row is sent, so that a slice that sends nothing claims nothing. */
    private final class Stamp {
        private final Conformer conformer;
        private boolean due = layout.audited();

        Stamp(Conformer conformer) {
            this.conformer = conformer;
        }

        void apply() {
            if (due) {
                due = false;
                conformer.stamp(audit());
            }
        }

        Verdict applyFor(Verdict verdict) {
            if (verdict != Verdict.SKIP && verdict != Verdict.OUTRANKED) {
                apply();
            }
            return verdict;
        }
    }

    /** The time is taken after the claim. So whoever finds the table unclaimed knows that all later rows have a later time. */
    private synchronized Audit audit() {
        if (audit == null) {
            outlet.claim();
            audit = new Audit(
                    Instant.now().truncatedTo(ChronoUnit.MICROS), origin.connection(), origin.table(), table.run.id());
        }
        return audit;
    }

    /** A delete for each row that {@code finder} hands on. */
    Staged deletes(Consumer<Consumer<Batch>> finder) {
        try (Stager stager = newStager()) {
            finder.accept(batch -> {
                checkStillWanted.run();
                stager.add(batch, row -> Verdict.DELETE);
            });
            return stager.finish(0, List.of());
        }
    }

    Staged emptyFile() {
        try (Stager stager = newStager()) {
            stager.addEmptyFile();
            return stager.finish(0, List.of());
        }
    }

    /** Returns the staged file's name. */
    String memo(byte[] content) {
        try {
            return outlet.stage(Files.write(scratch.newFile(), content));
        } catch (IOException e) {
            throw Scratch.failure(e);
        }
    }

    private Stager newStager() {
        return new Stager(layout.landed(), target, outlet, scratch);
    }
}
