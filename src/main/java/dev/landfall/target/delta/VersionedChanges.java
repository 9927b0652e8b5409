package dev.landfall.target.delta;

import dev.landfall.data.Batch;
import dev.landfall.data.LongVector;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import dev.landfall.parquet.FileLimits;
import dev.landfall.target.ChangeWriter;
import dev.landfall.target.RowChanges;
import dev.landfall.target.StagedChanges;
import dev.landfall.target.Versioning;
import dev.landfall.util.TempFolder;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Stages each upsert as a current version, and each delete with its time. The commit settles those times. */
final class VersionedChanges implements ChangeWriter {
    private final ChangeWriter files;
    private final Versioning versioning;
    private final LongVector validFrom = new LongVector();
    private final LongVector validTo = new LongVector();
    private final LongVector isCurrent = new LongVector();

    /** {@code schema} ends with the history columns. */
    VersionedChanges(
            Schema schema, Versioning versioning, FileLimits limits, TempFolder temp, DeltaChanges.Stage stage) {
        this.files = new DeltaChanges(
                schema, schema.onlyKeys().plus(List.of(HistoryColumns.VALID_FROM)), limits, temp, stage);
        this.versioning = versioning;
        IntStream.range(0, Batch.CAPACITY).forEach(row -> validTo.addNull());
        isCurrent.fill(Batch.CAPACITY, 1);
    }

    @Override
    public void write(Batch batch, RowChanges changes) {
        validFrom.clear();
        for (int row = 0; row < batch.rows(); row++) {
            validFrom.add(versioning.timeOf(batch.mark(row)));
        }
        Vector[] all = Stream.concat(Stream.of(batch.columns()), Stream.of(validFrom, validTo, isCurrent))
                .toArray(Vector[]::new);
        files.write(batch.withColumns(all), changes);
    }

    @Override
    public StagedChanges finish() {
        return files.finish();
    }

    @Override
    public void close() {
        files.close();
    }
}
