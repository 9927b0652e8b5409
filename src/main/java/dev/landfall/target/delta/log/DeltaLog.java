package dev.landfall.target.delta.log;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.MappingIterator;
import dev.landfall.parquet.FileRanges;
import dev.landfall.parquet.UnreadableFileException;
import dev.landfall.storage.Storage;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import dev.landfall.util.TempFolder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Reads and extends the log of the table in one folder. Thread-safe. */
public record DeltaLog(Storage storage, String table) {
    public static final String FOLDER = "_delta_log";
    private static final String LAST_CHECKPOINT = "_last_checkpoint";
    private static final int COMMITS_PER_CHECKPOINT = 10;

    /** The log has a gap or a damaged file. */
    public static final class UnreadableLogException extends Failure {
        UnreadableLogException(String message, @Nullable Throwable cause) {
            super(message, cause);
        }
    }

    /** The table asks for a reader that we are not. */
    public static final class UnsupportedFeatureException extends Failure {
        private final String reason;

        UnsupportedFeatureException(String place, String reason) {
            super(
                    "%s %s, which Landfall cannot honour, so it was left untouched. Drop that feature or the table, or choose another targetTable."
                            .formatted(place, reason));
            this.reason = reason;
        }

        /** A clause that follows "it". */
        public String reason() {
            return reason;
        }
    }

    /** The table's address, for people. */
    public String place() {
        return table.isEmpty() ? storage.location() : storage.location() + "/" + table;
    }

    private String path(String name) {
        return Storage.join(Storage.join(table, FOLDER), name);
    }

    public LogListing list() {
        return new LogListing(storage.list(Storage.join(table, FOLDER)).orElse(List.of()));
    }

    public Snapshot latest() {
        LogListing listing = list();
        return at(listing.latest(), listing);
    }

    /** From the newest checkpoint that can be read. */
    public Snapshot at(long version, LogListing listing) {
        Snapshot start = listing.checkpoints().headMap(version, true).descendingMap().entrySet().stream()
                .flatMap(checkpoint -> checkpoint(checkpoint.getKey(), checkpoint.getValue()).stream())
                .findFirst()
                .orElse(Snapshot.NONE);
        Snapshot snapshot = start.after(
                version,
                LongStream.rangeClosed(start.version() + 1, version)
                        .boxed()
                        .flatMap(each -> actions(each)
                                .orElseThrow(() -> unreadable(
                                        "lacks version " + each + ", and has no classic checkpoint after it", null))
                                .stream()));
        if (snapshot.exists() && snapshot.metadata().equals(Snapshot.NONE.metadata())) {
            throw unreadable("has no metadata", null);
        }
        Features.unreadableLog(snapshot.protocol()).ifPresent(reason -> {
            throw new UnsupportedFeatureException(place(), reason);
        });
        return snapshot;
    }

    /** Empty if it is half written or has just been cleaned up, in which case an older one will do. */
    private Optional<Snapshot> checkpoint(long version, List<Storage.Item> parts) {
        try {
            return Optional.of(Snapshot.NONE
                    .after(
                            version,
                            parts.stream()
                                    .flatMap(part ->
                                            CheckpointFile.read(open(path(part.name()), part.bytes())).stream()))
                    .checkpointed());
        } catch (UnreadableFileException e) {
            return Optional.empty();
        }
    }

    /** Reading a file that is missing throws {@link UnreadableFileException}. */
    public FileRanges open(String path, long size) {
        return new FileRanges() {
            @Override
            public long size() {
                return size;
            }

            @Override
            public byte[] read(long offset, int length) {
                return storage.readRange(path, offset, length)
                        .orElseThrow(() -> new UnreadableFileException("it is missing", null));
            }
        };
    }

    /** Empty if the log does not have that version. */
    public Optional<List<Action>> actions(long version) {
        return storage.read(path(LogListing.commitName(version))).map(content -> {
            try (MappingIterator<Action> lines = Json.MAPPER
                    .readerFor(Action.class)
                    .without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                    .readValues(content)) {
                List<Action> actions = lines.readAll();
                if (actions.isEmpty()) {
                    throw unreadable("has an empty version " + version, null);
                }
                return actions;
            } catch (IOException e) {
                throw unreadable("has a damaged version " + version, e);
            }
        });
    }

    private UnreadableLogException unreadable(String problem, @Nullable Throwable cause) {
        return new UnreadableLogException(
                "The log of %s %s. Restore its files, or delete the table's folder to land it again."
                        .formatted(place(), problem),
                cause);
    }

    public static byte[] toJson(List<Action> actions) {
        ByteArrayOutputStream lines = new ByteArrayOutputStream();
        for (Action action : actions) {
            lines.writeBytes(Json.compact(action));
            lines.write('\n');
        }
        return lines.toByteArray();
    }

    /**
     * Makes a draft the commit of a version, unless another is. After any answer but a clear yes, what the log has
     * decides. If this throws, the draft may still become the commit.
     */
    public boolean commit(long version, String draft, byte[] content) {
        String name = path(LogListing.commitName(version));
        Failure unclear = Failure.transientFailure("The draft of a commit to " + place() + " has gone.", null);
        try {
            if (storage.renameIfFirst(draft, name) == Storage.Renamed.DONE) {
                return true;
            }
        } catch (Failure e) {
            unclear = e;
        }
        Optional<byte[]> committed = storage.read(name);
        if (committed.isEmpty()) {
            throw unclear;
        }
        return Arrays.equals(committed.get(), content);
    }

    public void create() {
        storage.createFolder(Storage.join(table, FOLDER));
    }

    public static boolean isCheckpointDue(Snapshot snapshot) {
        return snapshot.version() - snapshot.lastCheckpoint() >= COMMITS_PER_CHECKPOINT;
    }

    /** {@code upload} stores a local file under a new name outside the log, and returns its path. */
    public Snapshot checkpoint(Snapshot snapshot, Instant now, Function<Path, String> upload) {
        try (TempFolder temp = new TempFolder()) {
            Path file = temp.newFile();
            int actions = CheckpointFile.write(file, snapshot, now);
            String draft = upload.apply(file);
            if (storage.renameIfFirst(draft, path(LogListing.checkpointName(snapshot.version())))
                    == Storage.Renamed.DONE) {
                byte[] pointer = Json.compact(Json.MAPPER
                        .createObjectNode()
                        .put("version", snapshot.version())
                        .put("size", actions));
                Path local = temp.newFile();
                Files.write(local, pointer);
                storage.replace(upload.apply(local), path(LAST_CHECKPOINT));
                // Spark on a local disk keeps a checksum beside each file, and would refuse the new one by it.
                storage.delete(path("." + LAST_CHECKPOINT + ".crc"));
            }
            return snapshot.checkpointed();
        } catch (IOException e) {
            throw TempFolder.failure(e);
        }
    }

    /** Removes, oldest first, what lies before the newest checkpoint that is older than the table's log retention. */
    public void cleanUp(Snapshot snapshot, Instant now) {
        if (!snapshot.metadata().allowsLogCleanUp()) {
            return;
        }
        LogListing listing = list();
        Instant cutoff = now.minus(snapshot.metadata().logRetention());
        long first = listing.checkpoints().descendingMap().entrySet().stream()
                .filter(checkpoint -> checkpoint.getValue().get(0).modified().isBefore(cutoff))
                .filter(checkpoint -> checkpoint.getKey() <= snapshot.lastCheckpoint())
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(0L);
        listing.items().stream()
                .filter(item -> !item.folder() && LogListing.versionOf(item) >= 0 && LogListing.versionOf(item) < first)
                .map(Storage.Item::name)
                .sorted()
                .forEach(name -> storage.delete(path(name)));
    }
}
