package dev.landfall.load;

import dev.landfall.data.Batch;
import dev.landfall.ledger.ChangeDetector;
import dev.landfall.ledger.EntryFile;
import dev.landfall.ledger.RowAction;
import dev.landfall.target.ChangeWriter;
import dev.landfall.target.RowChanges;
import dev.landfall.target.StagedChanges;
import dev.landfall.util.Failure;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Hands one slice's changes to the target, and counts them. Not thread-safe. */
final class SliceWriter implements AutoCloseable {
    private final PlannedPass pass;
    private final ChangeWriter target;
    private final RowChanges changes = new RowChanges();
    private @Nullable Runnable beforeFirstChange;
    private long rows;
    private long sent;
    private long deleted;
    private long updated;

    SliceWriter(PlannedPass pass, @Nullable Runnable beforeFirstChange) {
        this.pass = pass;
        this.target = pass.writer().newChanges(pass.plan().mapping().landed(), pass.temp());
        this.beforeFirstChange = beforeFirstChange;
    }

    /** {@code actions} is asked once for each row, in order. */
    void write(Batch batch, ChangeDetector.RowActions actions) {
        boolean allNew = actions == ChangeDetector.RowActions.ALL_NEW;
        changes.reset(allNew ? batch.rows() : 0);
        for (int row = 0; !allNew && row < batch.rows(); row++) {
            if (batch.isRejected(row)) {
                rows--;
                continue;
            }
            RowAction action = actions.of(row);
            updated += action == RowAction.UPDATE ? 1 : 0;
            switch (action) {
                case SKIP, SUPERSEDED -> {}
                case SEND, UPDATE -> changes.upsert(row, action == RowAction.UPDATE);
                case DELETE -> changes.delete(row);
            }
        }
        rows += batch.rows();
        sent += changes.upserts().size();
        deleted += changes.deletes().size();
        if (beforeFirstChange != null && sent + deleted > 0) {
            beforeFirstChange.run();
            beforeFirstChange = null;
        }
        target.write(batch, changes);
    }

    long rows() {
        return rows;
    }

    /** Refuses to go on unless the files themselves account for every row that was to be sent. */
    StagedSlice finish(int index, long rowsRead, Optional<EntryFile> entries) {
        StagedChanges staged = target.finish();
        if (staged.rows() != sent + deleted) {
            throw new Failure(
                    "%d rows were to be sent, but the files hold %d, so they were not committed. Please report this."
                            .formatted(sent + deleted, staged.rows()));
        }
        pass.input().context().addedKeys().add(sent - updated - deleted);
        return new StagedSlice(
                pass,
                index,
                staged,
                entries,
                new Counts(rowsRead, rows - sent - deleted, sent, deleted, staged.files(), staged.bytes(), 0));
    }

    @Override
    public void close() {
        target.close();
    }
}
