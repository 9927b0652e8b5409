package dev.landfall.target.delta;

import dev.landfall.data.Batch;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.parquet.FileLimits;
import dev.landfall.parquet.RollingEncoder;
import dev.landfall.target.ChangeWriter;
import dev.landfall.target.RowChanges;
import dev.landfall.target.StagedChanges;
import dev.landfall.target.Versioning;
import dev.landfall.util.TempFolder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Encodes one slice: its upserts as the table's own data files, and its deletes as files of keys. */
final class DeltaChanges implements ChangeWriter {
    /** Takes each file as it fills. */
    interface Stage {
        /** Returns a name for the file. */
        String add(NewFile file, boolean ofDeletes);

        /** The rows of all upserts of the slice, which are committed together. {@code first} is the name of one of its files. */
        void summed(String first, RowChecksums.Total rows);
    }

    private final Stage stage;
    private final int[] keyColumns;
    private final RowChecksums checksums;
    private final List<String> upsertFiles = new ArrayList<>();
    private final List<String> deleteFiles = new ArrayList<>();
    private final RollingEncoder upserts;
    private final RollingEncoder deletes;

    private long rows;
    private long bytes;

    /** The schemas have the names that the columns have in the table. {@code ofDeletes} has some of those columns. */
    DeltaChanges(Schema schema, Schema ofDeletes, FileLimits limits, TempFolder temp, Stage stage) {
        this.stage = stage;
        this.keyColumns = ofDeletes.names().stream().mapToInt(schema::indexOf).toArray();
        this.checksums = new RowChecksums(schema);
        this.upserts = NewFile.encoder(schema, limits, temp, file -> add(file, false));
        this.deletes = NewFile.encoder(ofDeletes, limits, temp, file -> add(file, true));
    }

    static ChangeWriter of(
            Schema schema, @Nullable Versioning versioning, FileLimits limits, TempFolder temp, Stage stage) {
        return versioning == null
                ? new DeltaChanges(schema, schema.onlyKeys(), limits, temp, stage)
                : new VersionedChanges(schema, versioning, limits, temp, stage);
    }

    @Override
    public void write(Batch batch, RowChanges changes) {
        checksums.add(batch, changes.upserts());
        upserts.write(batch.columns(), changes.upserts());
        if (changes.deletes().size() > 0) {
            deletes.write(
                    Arrays.stream(keyColumns)
                            .mapToObj(column -> batch.columns()[column])
                            .toArray(Vector[]::new),
                    changes.deletes());
        }
    }

    private void add(NewFile file, boolean ofDeletes) {
        (ofDeletes ? deleteFiles : upsertFiles).add(stage.add(file, ofDeletes));
        rows += file.encoded().rows();
        bytes += file.encoded().bytes();
    }

    @Override
    public StagedChanges finish() {
        deletes.finish();
        upserts.finish();
        upsertFiles.stream().findFirst().ifPresent(first -> stage.summed(first, checksums.total()));
        return new StagedChanges(deleteFiles, upsertFiles, rows, bytes);
    }

    @Override
    public void close() {
        try (deletes) {
            upserts.close();
        }
    }
}
