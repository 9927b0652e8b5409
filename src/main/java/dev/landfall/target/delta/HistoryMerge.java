package dev.landfall.target.delta;

import dev.landfall.data.Batch;
import dev.landfall.data.LongVector;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import dev.landfall.ledger.KeySet;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.target.Versioning;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.target.delta.log.TableSchema;
import dev.landfall.util.Names;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Works out one commit of a table that keeps history. The current version of each changed key is closed where its
 * successor begins, or is replaced by it if no tracked column differs. Used once.
 */
final class HistoryMerge {
    /** Added to the time of an upsert, so that it wins over a delete of the same key. No time comes near it. */
    private static final long UPSERT = 1L << 62;

    private final Merge merge;
    private final TableSession session;
    private final Schema schema;
    private final Versioning versioning;
    private final List<String> tracked;
    private final int validFrom;
    private final int validTo;
    private final int isCurrent;

    /**
     * The keys whose new version cannot begin when its row says. A value is twice a time, plus one if that is the very
     * start. Otherwise it is the end of a closed version, which the start must not precede.
     */
    private final KeySet.Builder boundaries;

    private boolean hasBoundaries;

    HistoryMerge(Merge merge, Versioning versioning) {
        this.merge = merge;
        this.session = merge.session();
        this.schema = merge.schema();
        this.versioning = versioning;
        this.tracked = versioning.columns().stream()
                .map(name -> Names.column(TableSchema.nameOf(name), schema.names(), "historyColumns"))
                .toList();
        this.validFrom = schema.indexOf(HistoryColumns.VALID_FROM.name());
        this.validTo = schema.indexOf(HistoryColumns.VALID_TO.name());
        this.isCurrent = schema.indexOf(HistoryColumns.IS_CURRENT.name());
        this.boundaries = new KeySet.Builder(schema.onlyKeys(), 0, merge.temp());
    }

    Merge.Result apply(FileChanges upserts, List<AddFile> deletes, List<AddFile> live) {
        Schema read = schema.onlyKeys()
                .plus(schema.columns().stream()
                        .filter(column -> tracked.contains(column.name())
                                && !schema.keys().contains(column.name()))
                        .toList())
                .plus(List.of(HistoryColumns.VALID_FROM));
        RowChecksums checksums = trackedChecksums(read);
        List<AddFile> changes =
                Stream.concat(deletes.stream(), upserts.added().stream()).toList();
        FileChanges earlier = ChangedKeys.of(session, read, changes, live, merge.temp(), (keys, file, batch) -> {
                    long rank = deletes.contains(file) ? 0 : UPSERT;
                    long[] sums = checksums.of(batch);
                    for (int row = 0; row < batch.rows(); row++) {
                        keys.add(
                                batch.columns(),
                                row,
                                rank + time(batch, read.columns().size() - 1, row),
                                sums[row]);
                    }
                })
                .map(changed -> FileWorkers.each(changed.candidates(), file -> close(changed.keys(), file)))
                .orElse(FileChanges.NONE);
        if (!hasBoundaries) {
            return new Merge.Result(upserts, earlier);
        }
        KeySet known = boundaries.build();
        return new Merge.Result(FileWorkers.each(upserts.added(), file -> redate(known, file)), earlier);
    }

    private RowChecksums trackedChecksums(Schema rows) {
        return new RowChecksums(rows, tracked.stream().map(rows::indexOf).toList());
    }

    private static long time(Batch batch, int column, int row) {
        return ((LongVector) batch.columns()[column]).get(row);
    }

    private static boolean isUpsert(KeySet.Lookup change) {
        return change.value() > UPSERT / 2;
    }

    private static long timeOf(KeySet.Lookup change) {
        return change.value() - (isUpsert(change) ? UPSERT : 0);
    }

    /** {@code keys} begins with the key columns. */
    private synchronized void addBoundary(Vector[] keys, int row, long time, boolean exact) {
        boundaries.add(keys, row, 2 * time + (exact ? 1 : 0), 0);
        hasBoundaries = true;
    }

    /** Takes the current versions of the changed keys out of a file, and adds those that stay as closed ones. */
    private FileChanges close(KeySet changes, AddFile file) {
        DataFiles files = new DataFiles(session.folder());
        DataFiles.Opened opened = files.open(file);
        RoaringBitmap current = currentPositions(changes, opened, files.deleted(file));
        RowChecksums tracking = trackedChecksums(schema);
        RowChecksums written = new RowChecksums(schema);
        LongVector ends = new LongVector();
        LongVector notCurrent = new LongVector();
        notCurrent.fill(Batch.CAPACITY, 0);
        RowSelection closed = new RowSelection();
        int[] keyIndexes = schema.keyIndexes();
        try (KeySet.Lookup change = changes.newLookup(schema);
                Rewrite copies = new Rewrite(session, schema, merge.temp())) {
            FileChanges removal = merge.remove(file, opened, current, (batch, removed) -> {
                long[] sums = tracking.of(batch.columns(), removed);
                Vector[] keys = Arrays.stream(keyIndexes)
                        .mapToObj(key -> batch.columns()[key])
                        .toArray(Vector[]::new);
                ends.fill(batch.rows(), 0);
                closed.setFirst(0);
                for (int index = 0; index < removed.size(); index++) {
                    int row = removed.rows()[index];
                    change.find(batch.columns(), row);
                    if (change.count() > 1) {
                        // Another engine has given the key a second current version, which would overlap the first.
                        continue;
                    }
                    long began = time(batch, validFrom, row);
                    boolean inPlace = isUpsert(change) && change.mark() == sums[index];
                    long next = inPlace ? began : versioning.notBefore(began + 1, timeOf(change));
                    if (!inPlace) {
                        ends.set(row, next);
                        closed.add(row);
                    }
                    if (isUpsert(change) && next != timeOf(change)) {
                        addBoundary(keys, row, next, true);
                    }
                }
                Batch copy = batch.withColumn(validTo, ends).withColumn(isCurrent, notCurrent);
                written.add(copy, closed);
                copies.write(copy, closed);
            });
            return removal.plus(added(copies, written));
        }
    }

    /** Also notes the closed versions that end after their key's new version says it begins. */
    private RoaringBitmap currentPositions(KeySet changes, DataFiles.Opened file, RoaringBitmap deleted) {
        Schema read = schema.onlyKeys().plus(List.of(HistoryColumns.VALID_TO, HistoryColumns.IS_CURRENT));
        int end = schema.keys().size();
        RoaringBitmap positions = new RoaringBitmap();
        try (KeySet.Lookup change = changes.newLookup(read)) {
            file.readAll(read, (batch, first) -> {
                session.keepAlive();
                for (int row = 0; row < batch.rows(); row++) {
                    if (!change.find(batch.columns(), row) || deleted.contains(first + row)) {
                        continue;
                    }
                    if (HistoryColumns.isSet(batch.columns()[end + 1], row)) {
                        positions.add(first + row);
                    } else if (isUpsert(change)
                            && !batch.columns()[end].isNull(row)
                            && time(batch, end, row) > timeOf(change)) {
                        addBoundary(batch.columns(), row, time(batch, end, row), false);
                    }
                }
            });
        }
        return positions;
    }

    /** Writes a staged file again, with the starts that the table's versions allow. */
    private FileChanges redate(KeySet known, AddFile staged) {
        RowChecksums written = new RowChecksums(schema);
        LongVector starts = new LongVector();
        try (KeySet.Lookup boundary = known.newLookup(schema);
                Rewrite copies = new Rewrite(session, schema, merge.temp())) {
            new DataFiles(session.folder()).readLive(staged, schema, (batch, all) -> {
                starts.clear();
                for (int row = 0; row < batch.rows(); row++) {
                    long start = time(batch, validFrom, row);
                    if (boundary.find(batch.columns(), row)) {
                        long time = boundary.value() >> 1;
                        start = (boundary.value() & 1) == 1 ? time : versioning.notBefore(time, start);
                    }
                    starts.add(start);
                }
                Batch copy = batch.withColumn(validFrom, starts);
                written.add(copy, all);
                copies.write(copy, all);
            });
            return added(copies, written);
        }
    }

    private static FileChanges added(Rewrite copies, RowChecksums written) {
        return new FileChanges(List.of(), copies.finish(written.total().rows()), written.total(), true);
    }
}
