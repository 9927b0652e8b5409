package dev.landfall.run;

import dev.landfall.config.Settings;
import dev.landfall.landing.Outlet;
import dev.landfall.ledger.EntryFile;
import dev.landfall.ledger.Sieve;
import dev.landfall.ledger.Verdict;
import dev.landfall.parquet.EncodedFile;
import dev.landfall.parquet.Marker;
import dev.landfall.parquet.RollingEncoder;
import dev.landfall.parquet.Selection;
import dev.landfall.table.Batch;
import dev.landfall.table.Failure;
import dev.landfall.table.Schema;
import dev.landfall.table.Scratch;
import java.util.ArrayList;
import java.util.List;

/** Encodes the rows of one slice, and uploads each file as it fills. Not thread-safe. */
final class Stager implements AutoCloseable {
    private final Schema schema;
    private final Outlet outlet;
    private final Scratch scratch;
    private final Marker forKnownKeys;
    private final List<String> deleteFiles = new ArrayList<>();
    private final List<String> upsertFiles = new ArrayList<>();
    private final RollingEncoder deletes;
    private final RollingEncoder upserts;
    private final Selection toDelete = new Selection();
    private final Selection toSend = new Selection();
    private long unchanged;
    private long sent;
    private long deleted;
    private long rowsInFiles;
    private long bytes;

    Stager(Schema schema, Settings.Target target, Outlet outlet, Scratch scratch) {
        this.schema = schema;
        this.outlet = outlet;
        this.scratch = scratch;
        this.forKnownKeys = target.strictUpdate() ? Marker.UPDATE : Marker.UPSERT;
        this.deletes = new RollingEncoder(schema, target.limits(), scratch, file -> upload(file, deleteFiles));
        this.upserts = new RollingEncoder(schema, target.limits(), scratch, file -> upload(file, upsertFiles));
    }

    void addAsNew(Batch batch) {
        toSend.setAll(batch.rows(), Marker.UPSERT);
        sent += batch.rows();
        upserts.write(batch.columns(), toSend);
    }

    /** {@code verdicts} is asked once for each row, in order. */
    void add(Batch batch, Sieve.Verdicts verdicts) {
        toSend.clear();
        toDelete.clear();
        for (int row = 0; row < batch.rows(); row++) {
            Verdict verdict = verdicts.of(row);
            switch (verdict) {
                case SKIP, OUTRANKED -> unchanged++;
                case SEND, UPDATE -> {
                    toSend.add(row, verdict == Verdict.UPDATE ? forKnownKeys : Marker.UPSERT);
                    sent++;
                }
                case DELETE -> {
                    toDelete.add(row, Marker.DELETE);
                    deleted++;
                }
            }
        }
        upserts.write(batch.columns(), toSend);
        deletes.write(batch.columns(), toDelete);
    }

    void addEmptyFile() {
        upload(RollingEncoder.emptyFile(schema, scratch), upsertFiles);
    }

    /** Refuses to go on unless the files' own footers account for every row that was to be sent. */
    Staged finish(long rowsRead, List<EntryFile> entries) {
        deletes.finish();
        upserts.finish();
        if (rowsInFiles != sent + deleted) {
            throw new Failure(
                    "%d rows were to be sent, but the files hold %d, so they were not committed. Please report this."
                            .formatted(sent + deleted, rowsInFiles));
        }
        Counts counts =
                new Counts(rowsRead, unchanged, sent, deleted, deleteFiles.size() + (long) upsertFiles.size(), bytes);
        return new Staged(deleteFiles, upsertFiles, entries, counts);
    }

    private void upload(EncodedFile file, List<String> names) {
        names.add(outlet.stage(file.path()));
        rowsInFiles += file.rows();
        bytes += file.bytes();
        Scratch.discard(file.path());
    }

    @Override
    public void close() {
        try (deletes) {
            upserts.close();
        }
    }
}
