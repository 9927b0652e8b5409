package dev.landfall.target.delta;

import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.ledger.KeySet;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.util.TempFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.roaringbitmap.RoaringBitmap;

/**
 * Takes the rows with certain keys out of a table. It reads the key columns of the files whose bounds admit one of
 * those keys, and rewrites only the files that really hold one.
 *
 * @param schema the table's columns
 * @param marksRows whether to write deletion vectors in place of new files
 */
record Merge(TableSession session, Schema schema, boolean marksRows, TempFolder temp) {
    private DataFiles files() {
        return new DataFiles(session.folder());
    }

    /** {@code changes} are the staged files whose keys are to go from among the {@code live} ones. */
    FileChanges removeKeysOf(List<AddFile> changes, List<AddFile> live) {
        Schema keyColumns = schema.onlyKeys();
        List<KeyRange> changed =
                changes.stream().map(file -> KeyRange.of(file, keyColumns)).toList();
        Map<AddFile, KeyRange> unmatched = new LinkedHashMap<>();
        for (AddFile file : changes.isEmpty() ? List.<AddFile>of() : live) {
            KeyRange range = KeyRange.of(file, keyColumns);
            if (changed.stream().anyMatch(range::overlaps)) {
                unmatched.put(file, range);
            }
        }
        if (unmatched.isEmpty()) {
            return FileChanges.NONE;
        }

        List<AddFile> candidates = new ArrayList<>(unmatched.keySet());
        KeySet.Builder keys = new KeySet.Builder(
                keyColumns, changes.stream().mapToLong(files()::liveRows).sum(), temp);
        for (AddFile file : changes) {
            files().open(file).readAll(keyColumns, (batch, first) -> {
                session.keepAlive();
                unmatched.values().removeIf(range -> range.admitsAny(batch));
                IntStream.range(0, batch.rows()).forEach(row -> keys.add(batch.columns(), row, 0, 0));
            });
        }
        candidates.removeIf(unmatched::containsKey);
        KeySet wanted = keys.build();
        return FileWorkers.each(candidates, file -> remove(wanted, file));
    }

    private FileChanges remove(KeySet keys, AddFile file) {
        DataFiles.Opened opened = files().open(file);
        RoaringBitmap deleted = files().deleted(file);
        RoaringBitmap matched = positionsOf(keys, opened);
        matched.andNot(deleted);
        if (matched.isEmpty()) {
            return FileChanges.NONE;
        }
        RoaringBitmap gone = RoaringBitmap.or(deleted, matched);
        // Readers would otherwise decode more dead rows than live ones.
        return marksRows && gone.getLongCardinality() * 2 < opened.rows()
                ? mark(file, opened, gone)
                : rewrite(file, opened, matched, gone);
    }

    private RoaringBitmap positionsOf(KeySet keys, DataFiles.Opened file) {
        Schema keyColumns = schema.onlyKeys();
        RoaringBitmap positions = new RoaringBitmap();
        try (KeySet.Lookup lookup = keys.newLookup(keyColumns)) {
            file.readAll(keyColumns, (batch, first) -> {
                session.keepAlive();
                for (int row = 0; row < batch.rows(); row++) {
                    if (lookup.find(batch.columns(), row)) {
                        positions.add(first + row);
                    }
                }
            });
        }
        return positions;
    }

    private FileChanges mark(AddFile file, DataFiles.Opened opened, RoaringBitmap gone) {
        AddFile marked = file.marked(session.uploads().deletionVector(gone), opened.rows());
        return new FileChanges(
                List.of(file),
                List.of(marked),
                new RowChecksums.Total(file.deletedRows() - marked.deletedRows(), 0),
                false);
    }

    private FileChanges rewrite(AddFile file, DataFiles.Opened opened, RoaringBitmap matched, RoaringBitmap gone) {
        RowChecksums checksums = new RowChecksums(schema);

        RowSelection chosen = new RowSelection();
        try (Rewrite kept = new Rewrite(session, schema, temp)) {
            opened.readAll(schema, (batch, first) -> {
                checksums.add(batch, DataFiles.among(matched, first, batch.rows(), chosen));
                kept.write(batch, DataFiles.outside(gone, first, batch.rows(), chosen));
            });
            return new FileChanges(
                    List.of(file),
                    kept.finish(opened.rows() - gone.getLongCardinality()),
                    checksums.total().negated(),
                    true);
        }
    }
}
