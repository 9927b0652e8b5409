package dev.landfall.load;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.data.Extract;
import dev.landfall.data.Floor;
import dev.landfall.data.ReadScope;
import dev.landfall.ledger.Ledger;
import dev.landfall.load.TableLoad.Reseed;
import dev.landfall.load.plan.AuditColumns;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.load.plan.HistoryPlanner;
import dev.landfall.load.plan.MassDeleteCheck;
import dev.landfall.load.plan.Pass;
import dev.landfall.load.plan.Plan;
import dev.landfall.load.plan.Planner;
import dev.landfall.load.plan.ReplacePlanner;
import dev.landfall.pipeline.LoadOptions;
import dev.landfall.target.TableWriter;
import dev.landfall.target.Target;
import dev.landfall.target.WriteOptions;
import dev.landfall.transform.RowsUpTo;
import dev.landfall.util.Cancellation;
import dev.landfall.util.TempFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Opens the target's table, works out what the pass reads, and divides that into slices. */
public final class PassPlanner {
    /** A slice is a file's worth of rows, up to this bound on the work that a crash repeats. */
    private static final int MOST_ROWS_PER_SLICE = 5_000_000;

    public PlannedPass plan(PassInput input) {
        TableLoad load = input.load();
        RunContext run = load.run();
        Extract extract = input.extract();
        load.progress().awaitReady();
        Optional<String> adopted = load.startsEmpty() || load.reseed() == Reseed.DROPPED
                ? Optional.empty()
                : new AdoptedWatermarks(run.targets().main().files()).startOf(load.spec());

        TableWriter writer = input.context().openTarget(extract.schema().keys());
        Optional<Checkpoint> previous = Checkpoint.from(writer.checkpoint());
        input.context().requireCurrent(previous);
        LoadOptions options = options(load, previous.isEmpty(), adopted);
        Plan plan = load.overwrites() && load.traits().replacesAtomically()
                ? ReplacePlanner.plan(previous.orElse(null), extract, options, run.purpose(), load.traits())
                : Planner.plan(previous.orElse(null), extract, options, run.purpose(), load.traits());
        Extract.Slices division = divide(input, plan);
        WriteOptions write = load.spec().write();
        // Slices that are known in advance are ranges of keys. A chain of pages can show a key again.
        writer.declare(
                plan.mapping().landed(),
                division.all().size() > 1 && !division.mayShareKeys(),
                write.keepsHistory()
                        ? HistoryPlanner.plan(write.historyColumns(), plan.mapping(), extract.origin(), run.began())
                        : null);
        SliceQueue slices = new SliceQueue(division.all());
        TempFolder temp = input.context().temp();
        Ledger ledger = new Ledger(
                plan.base().ledger(),
                plan.ledgerOptions()
                        .whereRowsMayMove(division.mayShareKeys()
                                || (extract.mayRepeatRows() && !load.traits().keepsLastOfKey())),
                writer,
                temp);
        CommitQueue commits = new CommitQueue(
                plan,
                previous.orElse(null),
                writer,
                ledger,
                slices,
                division.mayShareKeys() || load.rebuildsNow(),
                input.context().badRows(),
                temp);
        input.context().planned(plan, commits);
        run.listener().planned(load.spec().id(), division.estimatedRows());
        return new PlannedPass(
                input,
                plan,
                writer,
                ledger,
                slices,
                commits,
                new DeleteGuard(
                        plan, extract, new MassDeleteCheck(load.safeguards().maxDeletePercent())),
                new AuditColumns(writer, extract.origin(), run.id()),
                new Cancellation(run.cancellation()),
                notes(load, plan, adopted),
                null);
    }

    private static LoadOptions options(TableLoad load, boolean firstLoad, Optional<String> adopted) {
        LoadOptions own = load.options();
        if (firstLoad) {
            return adopted.map(own::adopting).orElse(own);
        }
        return AdoptedWatermarks.adopts(load.spec()) ? own.adopting(own.startAt()) : own;
    }

    private static Extract.Slices divide(PassInput input, Plan plan) {
        TableLoad load = input.load();
        Extract extract = input.extract();
        Purpose purpose = load.run().purpose();
        if (!purpose.readsRows()) {
            extract.tryReading();
            return new Extract.Slices(List.of(), false, 0);
        }
        // A pass that commits nothing must not make the source start tracking afresh.
        boolean tracks = !plan.pass().kind().isFull() || (purpose.writes() && !purpose.compares());
        Extract wanted = Planner.lastWanted(extract.origin(), purpose)
                .<Extract>map(last -> new RowsUpTo(extract, last))
                .orElse(extract);
        return wanted.slice(scope(
                input, plan, tracks ? requireNonNullElse(plan.base().progress().bookmark(), "") : null));
    }

    static ReadScope scope(PassInput input, Plan plan, @Nullable String bookmark) {
        Target.Traits target = input.load().traits();
        return new ReadScope(
                plan.pass().from(),
                Floor.lower(plan.bound(), plan.pass().from()),
                null,
                plan.commitsOnce(),
                plan.pass().rest(),
                bookmark,
                Math.min(target.maxRowsPerFile(), MOST_ROWS_PER_SLICE),
                target.maxValueBytes(),
                Set.of(),
                Set.of(),
                input.context().badRows().forNewRead());
    }

    private static List<String> notes(TableLoad load, Plan plan, Optional<String> adopted) {
        List<String> notes = new ArrayList<>();
        if (load.reseed() != Reseed.NOT_DUE) {
            String done = load.traits().replacesAtomically()
                    ? "The table was rebuilt."
                    : "The table was dropped and rebuilt.";
            notes.add(load.run().purpose().writes() ? done : "A reseed is due.");
        }
        if (adopted.isPresent() && plan.pass().kind() == Pass.Kind.FIRST_LOAD) {
            notes.add("Rows from before the control table's " + adopted.get() + " are left out. A reseed lands them.");
        }
        notes.addAll(plan.notes());
        return notes;
    }
}
