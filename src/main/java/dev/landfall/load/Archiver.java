package dev.landfall.load;

import static java.util.Objects.requireNonNull;

import dev.landfall.pipeline.TableSpec;
import dev.landfall.storage.LocalStorage;
import dev.landfall.storage.Storage;
import dev.landfall.util.CancelledException;
import dev.landfall.util.Failure;
import java.time.Instant;

/** Brings a table's archive up to date, if it has one. */
public final class Archiver {
    public TableLoad archive(TableLoad load) {
        TableSpec.Archive archive = load.spec().archive();
        RunContext run = load.run();
        if (archive == null || !run.purpose().writes()) {
            return load;
        }
        Storage copies = archive.lakehouse() == null
                ? new LocalStorage(requireNonNull(archive.folder()))
                : load.destination().fabric().orElseThrow().storage(archive.lakehouse());
        try {
            load.target()
                    .archive(
                            copies,
                            archive.retention() == null
                                    ? Instant.EPOCH
                                    : Instant.now().minus(archive.retention()),
                            run.cancellation());
        } catch (CancelledException e) {
            throw e;
        } catch (Failure e) {
            String message = "The rows have landed, but the archive is behind. "
                    + e.getMessage().replace("landfall.target.url", "archive");
            throw e.isTransient() ? Failure.transientFailure(message, e) : new Failure(message, e);
        }
        return load;
    }
}
