package dev.landfall.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.ledger.Contest;
import dev.landfall.table.Batch;
import dev.landfall.table.BytesVector;
import dev.landfall.table.Extract;
import dev.landfall.table.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Some frames of the spool, of any number of files. This is what packs small files into one. */
record Replay(DropShape shape, Spool spool, Contest contest, List<Part> parts) implements Extract.Slice {
    record Part(Unpacker.Unpacked from, Spool.Frame frame) {}

    static List<Extract.Slice> of(
            DropShape shape, Spool spool, Contest contest, List<Unpacker.Unpacked> files, int rowsPerSlice) {
        List<Extract.Slice> slices = new ArrayList<>();
        List<Part> parts = new ArrayList<>();
        long rows = 0;
        for (Unpacker.Unpacked file : files) {
            for (Spool.Frame frame : file.frames()) {
                if (rows + frame.rows() > rowsPerSlice && !parts.isEmpty()) {
                    slices.add(new Replay(shape, spool, contest, parts));
                    parts = new ArrayList<>();
                    rows = 0;
                }
                parts.add(new Part(file, frame));
                rows += frame.rows();
            }
        }
        slices.add(new Replay(shape, spool, contest, parts));
        return slices;
    }

    @Override
    public void read(Consumer<Batch> consumer) {
        if (parts.isEmpty()) {
            return;
        }
        int width = shape.types().size();
        Vector[] all = shape.schema().newVectors();
        Batch batch = new Batch(shape.schema().newVectors());
        try (Spool.Handle in = spool.open();
                Contest.Referee referee = contest.newReferee().orElse(null)) {
            // Without a referee every row counts, and none needs copying.
            Vector[] read = referee == null ? batch.columns() : all;
            for (Part part : parts) {
                batch.clear();
                in.read(part.frame, List.of(read).subList(0, width));
                byte[] name = part.from.file().name().getBytes(UTF_8);
                for (int row = 0; row < part.frame.rows(); row++) {
                    long score = shape.score(read, row, part.from.rank());
                    if (referee == null || referee.wins(read, row, score)) {
                        for (int column = 0; referee != null && column < width; column++) {
                            batch.columns()[column].add(read[column], row);
                        }
                        if (width < all.length) {
                            ((BytesVector) batch.columns()[width]).add(name);
                        }
                        batch.endRow(shape.watermark() < 0 ? part.from.landed().id() : score, false);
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
