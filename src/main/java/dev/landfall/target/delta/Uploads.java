package dev.landfall.target.delta;

import static java.util.stream.Collectors.toSet;

import dev.landfall.storage.Storage;
import dev.landfall.target.Claim;
import dev.landfall.target.TableHeldException;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.target.delta.log.DeletionVector;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Cleanup;
import dev.landfall.util.Delays;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * One writer's claim on a table, and the files that it has put there without a commit naming them. The claim is taken
 * only when there is something to write, so an idle run leaves the folder untouched. Thread-safe.
 */
final class Uploads {
    private static final String DATA_PREFIX = "part-";
    private static final String DATA_SUFFIX = ".landfall.parquet";
    private static final String MAINTAINER = "maintain-";
    static final String DELETES = DeltaFolder.OURS + "/deletes";

    private final Lakehouse lakehouse;
    private final DeltaFolder folder;
    private final Storage storage;
    private final String writer;
    private final AtomicInteger names = new AtomicInteger();

    /** By their paths in the table's folder. Only these are safe to delete after a failure. */
    private final Set<String> unnamed = ConcurrentHashMap.newKeySet();

    private volatile @Nullable Claim claim;
    private volatile boolean closed;
    private boolean hasDeletesFolder;

    Uploads(Lakehouse lakehouse, DeltaFolder folder, boolean maintains) {
        this.writer = (maintains ? MAINTAINER : "") + UUID.randomUUID();
        this.lakehouse = lakehouse;
        this.folder = folder;
        this.storage = folder.storage();
    }

    /** Lists our files once {@code maintain} has let go. It lands no rows, so a run that gave way to it would be green for nothing. */
    List<String> awaitMaintenance(Cancellation cancellation) {
        while (true) {
            List<String> ownFiles = folder.ownFiles();
            try {
                requireUnclaimed(ownFiles.stream()
                        .filter(name -> name.startsWith(DeltaFolder.CLAIM_PREFIX + MAINTAINER))
                        .toList());
                return ownFiles;
            } catch (TableHeldException e) {
                cancellation.throwIfCancelled();
                Delays.of(Duration.ofMillis(500));
            }
        }
    }

    /** Throws if one of these files of ours is a claim that still holds. One that cannot be read holds nothing. */
    void requireUnclaimed(List<String> ownFiles) {
        for (String name : ownFiles) {
            try {
                Optional<byte[]> content = name.startsWith(DeltaFolder.CLAIM_PREFIX)
                        ? storage.read(folder.ownPath(name))
                        : Optional.empty();
                if (content.isPresent()) {
                    Json.MAPPER
                            .readValue(content.get(), Claim.class)
                            .requireOver(folder.place(), lakehouse.holder(), lakehouse.now());
                }
            } catch (IOException e) {
                // The next commit shuts its writer out.
            }
        }
    }

    /** What the names of the data files begin with, of the writer that left a claim. */
    static Optional<String> dataPrefixOf(String ownFile) {
        return Optional.of(ownFile)
                .filter(name -> name.startsWith(DeltaFolder.CLAIM_PREFIX))
                .map(name -> DATA_PREFIX + name.substring(DeltaFolder.CLAIM_PREFIX.length()));
    }

    /** Whether Landfall wrote it, and its statistics. */
    static boolean isOurs(AddFile file) {
        return file.path().endsWith(DATA_SUFFIX) || file.path().startsWith(DELETES);
    }

    synchronized void claim() {
        requireOpen();
        if (claim == null) {
            renew();
        }
    }

    void keepAlive() {
        requireOpen();
        Claim held = claim;
        if (held != null && held.isHalfSpent(lakehouse.now())) {
            renew();
        }
    }

    private synchronized void renew() {
        requireOpen();
        Claim renewed = Claim.startingAt(lakehouse.now(), lakehouse.holder());
        // Noted first, so that one which arrives despite a failure is removed too.
        claim = renewed;
        storage.publish(folder.path(DeltaFolder.OURS), claimName(), draft -> storage.write(draft, Json.bytes(renewed)));
    }

    private String claimName() {
        return DeltaFolder.CLAIM_PREFIX + writer;
    }

    private void requireOpen() {
        if (closed) {
            throw new Failure("This run has given up " + folder.place() + ".");
        }
    }

    /** Each of these returns the file's path in the table's folder. */
    String data(Path file) {
        return put(() -> DATA_PREFIX + uniqueName() + DATA_SUFFIX, path -> storage.upload(path, file));
    }

    String deletedKeys(Path file) {
        synchronized (this) {
            claim();
            if (!hasDeletesFolder) {
                storage.createFolder(folder.path(DELETES));
                hasDeletesFolder = true;
            }
        }
        return put(() -> DELETES + "/" + uniqueName() + ".parquet", path -> storage.upload(path, file));
    }

    DeletionVector deletionVector(RoaringBitmap rows) {
        byte[] content = DeletionVector.fileOf(rows);
        String name = put(() -> DeletionVector.fileName(UUID.randomUUID()), path -> storage.write(path, content));
        return DeletionVector.inFile(name, content, rows.getLongCardinality());
    }

    String own(Path file) {
        return put(() -> DeltaFolder.OURS + "/" + uniqueName(), path -> storage.upload(path, file));
    }

    String own(byte[] content) {
        return put(() -> DeltaFolder.OURS + "/" + uniqueName(), path -> storage.write(path, content));
    }

    /** Retried here, under a name that is new each time: a late piece of an abandoned attempt must not reach a committed file. */
    String put(Supplier<String> newName, Consumer<String> create) {
        claim();
        return storage.uploadRetry().call(() -> {
            String name = newName.get();
            unnamed.add(name);
            create.accept(folder.path(name));
            return name;
        });
    }

    private String uniqueName() {
        return writer + "-" + names.incrementAndGet();
    }

    /** Before a commit that names these files is tried. From then on they are not deleted, even by a {@link #close} from another thread. */
    synchronized Set<String> keep(Collection<String> paths) {
        requireOpen();
        Set<String> kept = paths.stream().filter(unnamed::contains).collect(toSet());
        unnamed.removeAll(kept);
        return kept;
    }

    /** After a commit that has certainly not happened. */
    void release(Set<String> kept) {
        unnamed.addAll(kept);
    }

    /** If {@code keepsClaim}, a commit's outcome is unknown, and the claim tells the next writer to settle it. */
    synchronized void close(BooleanSupplier keepsClaim) {
        closed = true;
        Cleanup.quietly(() -> {
            unnamed.forEach(name -> storage.delete(folder.path(name)));
            unnamed.clear();
            if (claim != null && !keepsClaim.getAsBoolean()) {
                storage.delete(folder.ownPath(claimName()));
                claim = null;
            }
        });
    }
}
