package dev.landfall.source.file.format;

import dev.landfall.data.Batch;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The keys of the records that cannot land, to follow a pass's other rows. Thread-safe. */
public final class RejectedKeys {

    private final Schema schema;
    private final List<Batch> batches = new ArrayList<>();

    public RejectedKeys(Schema schema) {
        this.schema = schema;
    }

    synchronized void add(Vector[] from, int row) {
        int[] keys = schema.keyIndexes();
        if (keys.length == 0 || IntStream.of(keys).anyMatch(key -> from[key].size() == row || from[key].isNull(row))) {
            return;
        }
        if (batches.isEmpty() || batches.get(batches.size() - 1).isFull()) {
            batches.add(new Batch(schema.newVectors()));
        }
        Batch batch = batches.get(batches.size() - 1);
        IntStream.of(keys).forEach(key -> batch.columns()[key].add(from[key], row));
        Stream.of(batch.columns())
                .filter(column -> column.size() == batch.rows())
                .forEach(Vector::addNull);
        batch.endRejectedRow();
    }

    public synchronized void handTo(Consumer<Batch> consumer) {
        batches.forEach(consumer);
    }
}
