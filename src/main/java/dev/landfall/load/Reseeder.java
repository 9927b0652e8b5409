package dev.landfall.load;

import dev.landfall.data.Extract;
import dev.landfall.ledger.ChangeDetector;
import dev.landfall.ledger.Ledger;
import dev.landfall.load.TableLoad.Reseed;
import dev.landfall.load.plan.Plan;
import dev.landfall.load.plan.Planner;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.target.DamagedStateException;
import dev.landfall.target.TableState;
import dev.landfall.target.TableWriter;
import dev.landfall.target.Target;
import dev.landfall.target.TargetTable;
import dev.landfall.util.Failure;
import dev.landfall.util.TempFolder;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Drops a table that is to be rebuilt: by command, or for a {@code reseedEpoch} that it has not had. */
public final class Reseeder {
    public TableLoad decide(TableLoad load) {
        Purpose purpose = load.run().purpose();
        String epoch = load.spec().reseedEpoch();
        boolean commanded = purpose instanceof Purpose.Reseed;
        if (load.reseed() == Reseed.DROPPED || !purpose.reachesTarget() || (epoch == null && !commanded)) {
            return load;
        }
        Optional<List<String>> had = epochsOf(load, commanded);
        boolean due = commanded || (had.isPresent() && !had.get().contains(epoch));
        if (due && purpose.compares()) {
            throw new Failure(
                    "The route has a new reseedEpoch, so its next run rebuilds the table. Compare after that.");
        }
        if (due && !commanded && discardsHistory(load.spec(), load.target())) {
            throw new Failure(
                    "The route has a new reseedEpoch, but the table keeps history. Set it back, or confirm with: landfall reseed ID --yes");
        }
        Stream<String> epochs = Stream.concat(had.orElse(List.of()).stream(), Stream.ofNullable(epoch));
        load.setReseed(due ? Reseed.DUE : Reseed.NOT_DUE, epochs.distinct().toList());
        return load;
    }

    /** By how the table landed, since the route may have another mode by now. */
    public static boolean discardsHistory(TableSpec spec, TargetTable table) {
        try {
            return table.state().filter(TableState::keepsHistory).isPresent();
        } catch (Failure e) {
            // Its state is damaged, or it is another engine's. The reseed itself reports any other fault.
            return spec.write().keepsHistory();
        }
    }

    /** Only a command may rebuild a table whose state is lost: an epoch that it has had would look new. */
    private static Optional<List<String>> epochsOf(TableLoad load, boolean commanded) {
        try {
            return load.target().epochs();
        } catch (DamagedStateException e) {
            if (commanded) {
                return Optional.empty();
            }
            throw e;
        }
    }

    public boolean isDue(PassInput input) {
        return input.load().rebuildsNow();
    }

    /** Otherwise the old rows stay until the commit that replaces them. */
    public boolean needsDrop(PassInput input) {
        return !input.load().traits().replacesAtomically();
    }

    /** Reads the whole table as a first load would, since one value that is refused would leave no table at all. */
    public PassInput testSource(PassInput input) {
        TableLoad load = input.load();
        Extract extract = input.extract();
        try {
            load.progress().requireDroppable();
            Target.Traits traits = load.traits();
            Plan plan = Planner.plan(
                    null, extract, load.spec().options(), load.run().purpose(), traits);
            try (TempFolder temp = new TempFolder();
                    TableWriter nowhere = load.target()
                            .openDryRun(load.writeRequest(extract.schema().keys()));
                    ChangeDetector detector =
                            new Ledger(plan.base().ledger(), plan.ledgerOptions(), nowhere, temp).newDetector()) {
                extract.slice(PassPlanner.scope(input, plan, null)).readAll(batch -> {
                    load.run().cancellation().throwIfCancelled();
                    RejectedRows.findWithoutKey(
                            batch, extract.schema(), input.context().badRows());
                    IntStream.range(0, batch.rows())
                            .filter(row -> !batch.isRejected(row))
                            .forEach(detector.classify(batch)::of);
                });
                detector.finish();
            }
            input.context().badRows().requireNone();
            load.requireWholeSource();
        } catch (Failure e) {
            throw e.isTransient() ? e : new Failure("Nothing was dropped. " + e.getMessage(), e);
        }
        return input;
    }

    public PassInput drop(PassInput input) {
        TableLoad load = input.load();
        new AdoptedWatermarks(load.run().targets().main().files()).end(load.spec());
        if (!needsDrop(input)) {
            return input;
        }

        load.target()
                .drop(
                        load.run().purpose() instanceof Purpose.Reseed
                                ? null
                                : load.spec().reseedEpoch());
        load.setReseed(Reseed.DROPPED, load.epochs());
        return input;
    }
}
