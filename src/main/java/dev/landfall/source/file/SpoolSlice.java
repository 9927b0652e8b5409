package dev.landfall.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.data.Batch;
import dev.landfall.data.BytesVector;
import dev.landfall.data.Extract;
import dev.landfall.data.Spool;
import dev.landfall.data.Vector;
import dev.landfall.ledger.DuplicateResolver;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Some frames of the spool, of any number of files. This is what packs small files into one. */
record SpoolSlice(FileTableSchema table, Spool spool, DuplicateResolver duplicates, List<Part> parts)
        implements Extract.Slice {
    record Part(FileSpooler.SpooledFile from, Spool.Frame frame) {}

    /** The parts of each slice. There is always one slice. */
    static List<List<Part>> pack(List<FileSpooler.SpooledFile> files, int rowsPerSlice) {
        List<List<Part>> slices = new ArrayList<>();
        List<Part> parts = new ArrayList<>();
        long rows = 0;
        for (FileSpooler.SpooledFile file : files) {
            for (Spool.Frame frame : file.frames()) {
                if (rows + frame.rows() > rowsPerSlice && !parts.isEmpty()) {
                    slices.add(parts);
                    parts = new ArrayList<>();
                    rows = 0;
                }
                parts.add(new Part(file, frame));
                rows += frame.rows();
            }
        }
        slices.add(parts);
        return slices;
    }

    @Override
    public void read(Consumer<Batch> consumer) {
        if (parts.isEmpty()) {
            return;
        }
        int width = table.types().size();
        Vector[] all = table.schema().newVectors();
        Batch batch = new Batch(table.schema().newVectors());
        try (Spool.Handle in = spool.open();
                DuplicateResolver.RowFilter rowFilter =
                        duplicates.newRowFilter().orElse(null)) {
            // Without a filter every row counts, and none needs copying.
            Vector[] read = rowFilter == null ? batch.columns() : all;
            for (Part part : parts) {
                batch.clear();
                in.read(part.frame, List.of(read).subList(0, width));
                byte[] name = part.from.file().name().getBytes(UTF_8);
                for (int row = 0; row < part.frame.rows(); row++) {
                    long score = table.score(read, row, part.from.rank());
                    if (rowFilter == null || rowFilter.wins(read, row, score)) {
                        for (int column = 0; rowFilter != null && column < width; column++) {
                            batch.columns()[column].add(read[column], row);
                        }
                        if (width < all.length) {
                            ((BytesVector) batch.columns()[width]).add(name);
                        }
                        batch.endRow(table.watermark() < 0 ? part.from.landed().id() : score, false);
                    }
                }
                consumer.accept(batch);
            }
        }
    }

    /** A pass over files is committed whole, and so is never resumed. */
    @Override
    public List<String> rest() {
        return List.of();
    }
}
