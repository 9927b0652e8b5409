package dev.landfall.transform;

import dev.landfall.data.Batch;

/** Changes the batches of one slice. It may reuse its buffers. Not thread-safe. */
interface BatchTransform extends AutoCloseable {

    BatchTransform NONE = batch -> batch;

    Batch apply(Batch batch);

    @Override
    default void close() {}

    static BatchTransform closing(Runnable close, BatchTransform transform) {
        return new BatchTransform() {
            @Override
            public Batch apply(Batch batch) {
                return transform.apply(batch);
            }

            @Override
            public void close() {
                close.run();
            }
        };
    }
}
