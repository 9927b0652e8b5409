package dev.landfall.run;

import dev.landfall.landing.LandingZone;
import dev.landfall.plan.Checkpoint;
import dev.landfall.table.Scratch;
import dev.landfall.table.StartOver;
import dev.landfall.table.Visit;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One pass of a table, as its source sees it. */
final class TableVisit implements Visit, AutoCloseable {
    private final TableRun table;
    private final LandingZone zone;
    private final Runnable stopIfCancelled;
    private final Scratch scratch = new Scratch();
    private boolean recalled;
    private @Nullable String memoFile;

    TableVisit(TableRun table, LandingZone zone, Runnable stopIfCancelled) {
        this.table = table;
        this.zone = zone;
        this.stopIfCancelled = stopIfCancelled;
    }

    @Override
    public Purpose purpose() {
        if (table.run.request.compare()) {
            return Purpose.COMPARE;
        }
        // Before a table is dropped, all of its source is tested.
        boolean aboutToDrop = table.startsAfresh && !table.wasDropped;
        return table.run.mode.readsRows() && (table.run.mode != Mode.LAND || aboutToDrop) ? Purpose.TRY : Purpose.LAND;
    }

    @Override
    public Scratch scratch() {
        return scratch;
    }

    @Override
    public Optional<byte[]> memo() {
        recalled = true;
        if (table.run.mode == Mode.CHECK_AS_NEW || (table.startsAfresh && !table.wasDropped)) {
            return Optional.empty();
        }
        Checkpoint.Memo memo = zone.state(table.spec.target())
                .flatMap(state -> Checkpoint.from(state.record().checkpoint()))
                .map(Checkpoint::memo)
                .orElse(null);
        if (memo == null) {
            return Optional.empty();
        }
        memoFile = memo.file();
        return Optional.of(zone.kept(table.spec.target(), memoFile));
    }

    /** The source chose its files before the table was claimed, and another run may have landed them since. */
    void requireCurrent(@Nullable Checkpoint checkpoint) {
        Checkpoint.Memo memo = checkpoint == null ? null : checkpoint.memo();
        if (recalled && !Objects.equals(memoFile, memo == null ? null : memo.file())) {
            throw new StartOver("Another run landed files meanwhile.", false);
        }
    }

    @Override
    public List<SetAside> setAside() {
        return table.setAside;
    }

    @Override
    public void stopIfCancelled() {
        stopIfCancelled.run();
    }

    @Override
    public void close() {
        scratch.close();
    }
}
