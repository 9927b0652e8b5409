package dev.landfall.load;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.SchemaConverter;
import dev.landfall.ledger.ChangeDetector;
import dev.landfall.ledger.ChangeDetector.RowActions;
import dev.landfall.ledger.RowAction;
import dev.landfall.ledger.TargetIndex;
import dev.landfall.load.plan.AuditColumns;
import dev.landfall.load.plan.SchemaMapping;
import dev.landfall.target.StagedChanges;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a slice, finds which of its rows have changed, and has the target encode and stage those. */
public final class SliceEncoder {
    public StagedSlice readAndStage(SliceWorkers.Task task) {
        return task.pass()
                .abortOnFailure(() -> readAndStage(task.pass(), task.slice().orElseThrow()));
    }

    private static StagedSlice readAndStage(PlannedPass pass, int index) {
        SchemaMapping mapping = pass.plan().mapping();
        SchemaConverter converter = new SchemaConverter(mapping.source(), mapping.landed());
        Comparison comparison = pass.comparison();
        Extract.Slice slice = pass.slices().get(index);
        // Not before a row is sent, so that a slice that sends nothing claims nothing.
        Runnable fillAudit = mapping.audited()
                ? () -> converter.fill(AuditColumns.COLUMNS, pass.audit().values())
                : null;
        try (ChangeDetector detector = pass.ledger().newDetector();
                TargetIndex.Reader landed =
                        comparison == null ? null : comparison.image().newReader();
                SliceWriter writer = new SliceWriter(pass, fillAudit);
                MemoryPermit permit = new MemoryPermit()) {
            slice.read(source -> {
                pass.keepAlive();
                permit.cover(source.rows(), pass::keepAlive);
                RejectedRows.findWithoutKey(source, mapping.source(), pass.badRows());
                Batch batch = converter.convert(source);
                RejectedRows.spareKeys(batch, pass, landed);

                if (pass.badRows().failsPass()) {
                    return;
                }
                RowActions byLedger = detector.classify(batch);
                boolean allNew = byLedger == RowActions.ALL_NEW && comparison == null;
                writer.write(batch, allNew ? byLedger : row -> review(pass, landed, batch, row, byLedger.of(row)));
                pass.load().run().listener().read(pass.load().spec().id(), source.rows());
            });
            StagedSlice staged = pass.badRows().failsPass()
                    ? new StagedSlice(pass, index, StagedChanges.NONE, Optional.empty(), Counts.NONE)
                    : writer.finish(index, writer.rows(), detector.finish());
            slice.sequel().ifPresent(pass.slices()::add);
            return staged;
        }
    }

    /** A delete counts towards the guard, and a comparison has the last word. */
    private static RowAction review(
            PlannedPass pass, TargetIndex.@Nullable Reader landed, Batch batch, int row, RowAction action) {
        if (action == RowAction.DELETE) {
            pass.guard().reported(batch.mark(row));
        }
        return landed == null ? action : requireNonNull(pass.comparison()).review(landed, batch, row, action);
    }
}
