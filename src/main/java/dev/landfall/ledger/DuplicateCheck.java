package dev.landfall.ledger;

import dev.landfall.data.Batch;
import dev.landfall.data.Schema;
import dev.landfall.util.TempFolder;
import java.nio.ByteBuffer;

/** Refuses a key that comes twice, for rows that go into no ledger by their key. Not thread-safe. */
@SuppressWarnings("ByteBufferBackingArray") // The codec allocates its buffer, so the array starts at zero.
public final class DuplicateCheck {
    private final KeyCodec codec;
    private final EntrySorter keys;

    /** With {@code distinctAtSource}, a second row can only be one that moved while it was read. */
    public DuplicateCheck(Schema schema, boolean distinctAtSource, TempFolder temp) {
        this.codec = new KeyCodec(schema);
        this.keys = new EntrySorter(temp, (one, other) -> {
            throw KeyedChangeDetector.duplicate(schema, one.key(), distinctAtSource);
        });
    }

    public void add(Batch batch) {
        for (int row = 0; row < batch.rows(); row++) {
            ByteBuffer key = codec.encode(batch.columns(), row);
            keys.add(key.array(), key.position(), 0, 0);
        }
    }

    public void finish() {
        keys.finish();
    }
}
