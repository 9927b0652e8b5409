package dev.landfall.target.mirroring.query;

import dev.landfall.data.Batch;
import dev.landfall.data.BatchPipe;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.LongVector;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.ledger.KeySet;
import dev.landfall.parquet.FileRanges;
import dev.landfall.parquet.ParquetReader;
import dev.landfall.target.mirroring.RowMarker;
import dev.landfall.target.mirroring.TableMetadata;
import dev.landfall.util.TempFolder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.ObjLongConsumer;

/** The rows that a table's files add up to, as {@link AppliedFiles} has them, but in little memory. */
final class AppliedRows {

    private static final Column MARKER = new Column(RowMarker.COLUMN, ColumnType.INT);
    private static final int INSERT = 0;

    private final List<Path> files;
    private final TableMetadata metadata;
    private final long usualMarker;

    AppliedRows(List<Path> files, TableMetadata metadata) {
        this.files = files;
        this.metadata = metadata;
        this.usualMarker = metadata.upsertByDefault() ? RowMarker.UPSERT.code : INSERT;
    }

    void read(Schema schema, Consumer<Batch> consumer) {
        if (metadata.keyColumns().isEmpty()) {
            readAll(schema, (batch, first) -> consumer.accept(batch));
            return;
        }
        Batch kept = new Batch(schema.newVectors());
        RowSelection live = new RowSelection();
        try (TempFolder temp = new TempFolder();
                KeySet.Lookup last = lastReplacements(schema, temp).newLookup(schema)) {
            readAll(schema.plus(List.of(MARKER)), (batch, first) -> {
                live.choose(
                        batch.rows(),
                        row -> marker(batch, row) != RowMarker.DELETE.code
                                && (!last.find(batch.columns(), row) || last.value() <= first + row));
                Batch plain = batch.withColumns(
                        Arrays.copyOf(batch.columns(), schema.columns().size()));
                consumer.accept(live.size() == batch.rows() ? plain : kept.copyOf(plain, live));
            });
        }
    }

    /** For each key, the position of the last row that replaces all before it. Every marker but insert does. */
    private KeySet lastReplacements(Schema schema, TempFolder temp) {
        Schema keys = schema.onlyKeys();
        // Nearly every key is among them, so a filter would only take time.
        KeySet.Builder last = new KeySet.Builder(keys, 0, temp);
        readAll(keys.plus(List.of(MARKER)), (batch, first) -> {
            for (int row = 0; row < batch.rows(); row++) {
                if (marker(batch, row) != INSERT) {
                    last.add(batch.columns(), row, first + row, 0);
                }
            }
        });
        return last.build();
    }

    private long marker(Batch batch, int row) {
        LongVector markers = (LongVector) batch.columns()[batch.columns().length - 1];
        return markers.isNull(row) ? usualMarker : markers.get(row);
    }

    /** With the position of each batch's first row. The files are decoded on another thread than the consumer's. */
    private void readAll(Schema schema, ObjLongConsumer<Batch> consumer) {
        long[] position = {0};
        try (BatchPipe pipe = new BatchPipe(batch -> {
            consumer.accept(batch, position[0]);
            position[0] += batch.rows();
        })) {
            files.forEach(file -> new ParquetReader(FileRanges.of(file)).read(schema, pipe::pass));
            pipe.finish();
        }
    }
}
