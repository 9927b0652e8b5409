package dev.landfall.source.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.data.Batch;
import dev.landfall.data.BytesVector;
import dev.landfall.data.Extract;
import dev.landfall.data.Spool;
import dev.landfall.ledger.DuplicateResolver;
import dev.landfall.source.file.format.InferredTable;
import dev.landfall.source.file.format.SpoolReader;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Some frames of the spool, of any number of files. This is what packs small files into one. */
record SpoolSlice(InferredTable table, Spool spool, DuplicateResolver duplicates, List<Part> parts)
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
        try (SpoolReader reader =
                new SpoolReader(table, spool, duplicates.newRowFilter().stream().toList())) {
            for (Part part : parts) {
                Batch batch = reader.read(
                        part.frame,
                        part.from.rank(),
                        score -> table.watermark() < 0 ? part.from.landed().id() : score);
                if (table.types().size() < batch.columns().length) {
                    byte[] name = part.from.file().name().getBytes(UTF_8);
                    BytesVector names =
                            (BytesVector) batch.columns()[table.types().size()];
                    IntStream.range(0, batch.rows()).forEach(row -> names.add(name));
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
