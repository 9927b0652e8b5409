package dev.landfall.target.delta;

import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.target.delta.log.Snapshot;
import dev.landfall.util.Cancellation;
import dev.landfall.util.CancelledException;
import dev.landfall.util.Failure;
import java.util.List;

/** The rows of a table with history that no source can give again. */
final class ClosedVersions {
    private ClosedVersions() {}

    /** False also if that version of the table can no longer be read. */
    static boolean areAsIn(long version, Snapshot now, DeltaFolder folder, Cancellation cancellation) {
        try {
            Snapshot earlier = folder.log().at(version, folder.log().list());
            Schema schema = earlier.metadata().schema().columns(List.of());
            return total(earlier, schema, folder, cancellation).equals(total(now, schema, folder, cancellation));
        } catch (Failure e) {
            if (e.isTransient() || e instanceof CancelledException) {
                throw e;
            }
            return false;
        }
    }

    private static RowChecksums.Total total(
            Snapshot snapshot, Schema schema, DeltaFolder folder, Cancellation cancellation) {
        int isCurrent = schema.indexOf(HistoryColumns.IS_CURRENT.name());
        RowChecksums checksums = new RowChecksums(schema);
        RowSelection closed = new RowSelection();
        new DataFiles(folder).read(snapshot, schema, batch -> {
            cancellation.throwIfCancelled();
            closed.choose(batch.rows(), row -> !HistoryColumns.isSet(batch.columns()[isCurrent], row));
            checksums.add(batch, closed);
        });
        return checksums.total();
    }
}
