package dev.landfall.target.delta;

import dev.landfall.data.Batch;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.ledger.KeySet;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.util.TempFolder;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * Takes the rows with certain keys out of a table. It reads the key columns of the files whose bounds admit one of
 * those keys, and rewrites only the files that really hold one.
 *
 * @param schema the table's columns
 * @param marksRows whether to write deletion vectors in place of new files
 */
record Merge(TableSession session, Schema schema, boolean marksRows, TempFolder temp) {
    /** The files of the new rows, and what becomes of those that the table had. */
    record Result(FileChanges upserts, FileChanges earlier) {}

    private DataFiles files() {
        return new DataFiles(session.folder());
    }

    /** {@code changes} are the staged files whose keys are to go from among the {@code live} ones. */
    FileChanges removeKeysOf(List<AddFile> changes, List<AddFile> live) {
        return ChangedKeys.of(
                        session,
                        schema.onlyKeys(),
                        changes,
                        live,
                        temp,
                        (keys, file, batch) ->
                                IntStream.range(0, batch.rows()).forEach(row -> keys.add(batch.columns(), row, 0, 0)))
                .map(changed -> FileWorkers.each(changed.candidates(), file -> {
                    DataFiles.Opened opened = files().open(file);
                    return remove(file, opened, positionsOf(changed.keys(), opened), null);
                }))
                .orElse(FileChanges.NONE);
    }

    /** Takes the rows at these positions out of a file. {@code removed} is handed each that had not been deleted yet. */
    FileChanges remove(
            AddFile file,
            DataFiles.Opened opened,
            RoaringBitmap positions,
            @Nullable BiConsumer<Batch, RowSelection> removed) {
        RoaringBitmap deleted = files().deleted(file);
        RoaringBitmap matched = RoaringBitmap.andNot(positions, deleted);
        if (matched.isEmpty()) {
            return FileChanges.NONE;
        }
        RoaringBitmap gone = RoaringBitmap.or(deleted, matched);
        RowSelection chosen = new RowSelection();
        // Readers would otherwise decode more dead rows than live ones.
        if (marksRows && gone.getLongCardinality() * 2 < opened.rows()) {
            if (removed != null) {
                opened.readAll(
                        schema,
                        (batch, first) -> removed.accept(batch, DataFiles.among(matched, first, batch.rows(), chosen)));
            }
            return mark(file, opened, gone);
        }
        RowChecksums checksums = new RowChecksums(schema);
        try (Rewrite kept = new Rewrite(session, schema, temp)) {
            opened.readAll(schema, (batch, first) -> {
                checksums.add(batch, DataFiles.among(matched, first, batch.rows(), chosen));
                if (removed != null) {
                    removed.accept(batch, chosen);
                }
                kept.write(batch, DataFiles.outside(gone, first, batch.rows(), chosen));
            });
            return new FileChanges(
                    List.of(file),
                    kept.finish(opened.rows() - gone.getLongCardinality()),
                    checksums.total().negated(),
                    true);
        }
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
}
