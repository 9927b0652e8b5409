package dev.landfall.target.delta;

import dev.landfall.data.Batch;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.parquet.FileRanges;
import dev.landfall.parquet.ParquetReader;
import dev.landfall.parquet.UnreadableFileException;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.target.delta.log.DeletionVector;
import dev.landfall.target.delta.log.FileStats;
import dev.landfall.target.delta.log.Snapshot;
import dev.landfall.util.Failure;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.roaringbitmap.PeekableIntIterator;
import org.roaringbitmap.RoaringBitmap;

/** Reads the data files of one table, whichever engine wrote them. Thread-safe. */
record DataFiles(DeltaFolder folder) {
    /** Gets a batch of a file, and the position in the file of its first row. */
    interface Rows {
        void accept(Batch batch, int firstPosition);
    }

    /** One file, whose footer has been read. */
    final class Opened {
        private final AddFile file;
        private final ParquetReader reader;

        private Opened(AddFile file) {
            this.file = file;
            this.reader = explaining(file.location(), () -> new ParquetReader(ranges(file.location(), file.size())));
        }

        /** Marked ones included. */
        long rows() {
            return reader.rows();
        }

        int rowGroups() {
            return reader.rowGroups();
        }

        /** Every row, even those that the deletion vector marks. */
        void readAll(Schema schema, Rows consumer) {
            int[] position = {0};
            explaining(file.location(), () -> {
                reader.read(schema, batch -> {
                    consumer.accept(batch, position[0]);
                    position[0] = Math.addExact(position[0], batch.rows());
                });
                return file;
            });
        }
    }

    Opened open(AddFile file) {
        return new Opened(file);
    }

    /** The positions of a file's deleted rows. */
    RoaringBitmap deleted(AddFile file) {
        DeletionVector vector = file.deletionVector();
        if (vector == null) {
            return new RoaringBitmap();
        }
        String name = vector.location().orElse("the deletion vector of " + file.location());
        return explaining(
                name,
                () -> vector.read(location -> ranges(location, Long.MAX_VALUE))
                        .orElseThrow(() -> new UnreadableFileException("it is damaged", null)));
    }

    /** Hands over each batch of a file, with those of its rows that are not deleted. */
    void readLive(AddFile file, Schema schema, BiConsumer<Batch, RowSelection> consumer) {
        RoaringBitmap deleted = deleted(file);
        RowSelection live = new RowSelection();
        open(file)
                .readAll(schema, (batch, first) -> consumer.accept(batch, outside(deleted, first, batch.rows(), live)));
    }

    /** Chooses the rows of a batch whose positions are not among these. */
    static RowSelection outside(RoaringBitmap positions, int first, int rows, RowSelection chosen) {
        PeekableIntIterator marked = positions.getIntIterator();
        marked.advanceIfNeeded(first);
        chosen.setFirst(0);
        for (int row = 0; row < rows; row++) {
            if (marked.hasNext() && marked.peekNext() == first + row) {
                marked.next();
            } else {
                chosen.add(row);
            }
        }
        return chosen;
    }

    /** Chooses the others. */
    static RowSelection among(RoaringBitmap positions, int first, int rows, RowSelection chosen) {
        PeekableIntIterator marked = positions.getIntIterator();
        marked.advanceIfNeeded(first);
        chosen.setFirst(0);
        while (marked.hasNext() && marked.peekNext() < first + rows) {
            chosen.add(marked.next() - first);
        }
        return chosen;
    }

    /** The table's rows, without the deleted ones. */
    void read(Snapshot snapshot, Schema schema, Consumer<Batch> consumer) {
        Batch kept = new Batch(schema.newVectors());
        for (AddFile file : snapshot.files()) {
            readLive(
                    file,
                    schema,
                    (batch, live) -> consumer.accept(live.size() == batch.rows() ? batch : kept.copyOf(batch, live)));
        }
    }

    /** Reads the whole table. */
    RowChecksums.Total total(Snapshot snapshot, Runnable eachBatch) {
        Schema schema = snapshot.metadata().schema().columns(List.of());
        RowChecksums checksums = new RowChecksums(schema);

        read(snapshot, schema, batch -> {
            eachBatch.run();
            checksums.add(batch);
        });
        return checksums.total();
    }

    /** From the log, if that has the number. */
    long liveRows(AddFile file) {
        return FileStats.of(file).rows().orElseGet(() -> open(file).rows()) - file.deletedRows();
    }

    /** Refuses a path that leads out of the table's folder, as those of a shallow clone do. */
    String path(String location) {
        if (location.matches("(?s)/.*|\\w+:/.*|(.*/)?\\.\\./.*")) {
            throw new Failure(folder.place()
                    + " refers to a file outside its folder. Rebuild the table with: landfall reseed ID --yes");
        }
        return folder.path(location);
    }

    private FileRanges ranges(String location, long size) {
        return folder.log().open(path(location), size);
    }

    private <T> T explaining(String location, Supplier<T> reading) {
        try {
            return reading.get();
        } catch (UnreadableFileException e) {
            throw new Failure(
                    "Cannot read %s/%s: %s. See landfall inspect, or rebuild the table with: landfall reseed ID --yes"
                            .formatted(folder.place(), location, e.getMessage()),
                    e);
        }
    }
}
