package dev.landfall.target.delta;

import dev.landfall.data.Batch;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.parquet.RollingEncoder;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.util.Failure;
import dev.landfall.util.TempFolder;
import java.util.ArrayList;
import java.util.List;

/** Copies chosen rows into new data files of a table. Not thread-safe. */
final class Rewrite implements AutoCloseable {
    private final TableSession session;
    private final List<AddFile> added = new ArrayList<>();
    private final RollingEncoder encoder;
    private long rows;

    Rewrite(TableSession session, Schema schema, TempFolder temp) {
        this.session = session;
        this.encoder = NewFile.encoder(schema, session.lakehouse().settings().limits(), temp, file -> {
            rows += file.encoded().rows();
            added.add(file.store(session.uploads()::data, session.lakehouse().now()));
        });
    }

    void write(Batch batch, RowSelection chosen) {
        session.keepAlive();
        encoder.write(batch.columns(), chosen);
    }

    /** Refuses to go on unless the new files themselves account for every row that was to be kept. */
    List<AddFile> finish(long expectedRows) {
        encoder.finish();
        if (rows != expectedRows) {
            throw new Failure(
                    "A rewrite of %s was to keep %d rows, but its files hold %d, so it was not committed. See: landfall inspect"
                            .formatted(session.folder().place(), expectedRows, rows));
        }
        return added;
    }

    @Override
    public void close() {
        encoder.close();
    }
}
