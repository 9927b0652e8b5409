package dev.landfall.target.mirroring;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.storage.Storage;
import dev.landfall.target.Claim;
import dev.landfall.target.DamagedStateException;
import dev.landfall.util.Cleanup;
import dev.landfall.util.Failure;
import dev.landfall.util.RestartException;
import dev.landfall.util.TempFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * One writer's session on one table: recover, claim, stage, commit, publish. The claim is taken only when there is
 * something to write, so an idle run leaves the folder untouched. Thread-safe.
 */
public final class Journal implements AutoCloseable {
    private static final String STAGED = TableFolder.OURS + "staged_";

    private final LandingZone zone;
    private final Storage storage;
    private final TableFolder folder;
    private final TableMetadata metadata;
    private final List<String> epochs;
    private final TableFolder.@Nullable View recovered;
    private final PublishOrder order;
    /** Uploads that no record has ever named, and so the only ones that are safe to delete after a failure. */
    private final Set<String> uncommitted = ConcurrentHashMap.newKeySet();

    private @Nullable JournalHead head;
    private boolean claimed;
    private boolean closed;
    /** Set while an append or its renames are under way, and for good if one fails: the state is then unknown. */
    private boolean outcomeUnknown;

    Journal(
            LandingZone zone,
            TableFolder folder,
            TableMetadata metadata,
            List<String> epochs,
            TableFolder.@Nullable View view) {
        this.epochs = epochs;
        this.zone = zone;
        this.storage = zone.storage();
        this.folder = folder;
        this.metadata = metadata;
        this.recovered = view;
        this.order = new PublishOrder(zone.tickFor(metadata));
        this.head = view == null ? null : view.head();
    }

    /** Finishes what the last writer committed but did not publish. */
    synchronized void recover() {
        if (recovered == null) {
            return;
        }
        if (current().reveal().stream().anyMatch(file -> recovered.has(file.staged()))) {
            current().reveal().forEach(folder::publish);
        }
        order.published();
        // A crashed writer's claim is replaced even by an idle run, so that its leftovers go.
        if (current().claim() != null || !current().queued().isEmpty()) {
            claim();
            publishQueued(false);
        }
    }

    public synchronized JsonNode checkpoint() {
        return current().checkpoint();
    }

    /** Uploads a file under a name that Fabric ignores, and returns that name. */
    public String stage(Path file) {
        claim();
        order.awaitTick();
        return upload(file);
    }

    /** Retried here, since the storage never repeats a create whose outcome is unknown. */
    private String upload(Path file) {
        return storage.uploadRetry().call(() -> {
            // Never the same name twice: a late piece of an abandoned attempt must not reach a committed file.
            String name = STAGED + UUID.randomUUID();
            uncommitted.add(name);
            order.uploading(name);
            storage.upload(folder.path(name), file);
            return name;
        });
    }

    public void fetch(String name, Path to) {
        if (!storage.download(folder.path(name), to)) {
            if (!isCurrent()) {
                throw new RestartException("Another run changed " + folder.place() + " while this one read it.", false);
            }
            throw new DamagedStateException(folder.place() + "/" + name + " is missing", null);
        }
    }

    private synchronized boolean isCurrent() {
        return head != null && storage.read(folder.path(head.file())).isPresent();
    }

    /** Adopts the checkpoint and the files atomically, then gives the data files their names in order. */
    public synchronized void commit(List<String> dataFiles, JsonNode checkpoint, List<String> kept, boolean last) {
        claim();
        requireStillStaged(dataFiles);
        int direct = order.publishableNow(dataFiles);
        List<String> queued = dataFiles.subList(direct, dataFiles.size());
        append(next(last && queued.isEmpty())
                .withCheckpoint(checkpoint, kept)
                .withFiles(dataFiles.subList(0, direct), queued, metadata.detection()));
        publishQueued(last);
    }

    /** Once committed, a file that is gone counts as published. One file alone was staged only just now. */
    private void requireStillStaged(List<String> files) {
        if (files.size() > 1 && !folder.names().containsAll(files) && isCurrent()) {
            throw Failure.transientFailure(
                    "Something deleted a file that was staged in %s, so nothing was committed. Keep clean-up jobs out of that folder."
                            .formatted(folder.place()),
                    null);
        }
    }

    private void publishQueued(boolean thenRelease) {
        while (!current().queued().isEmpty()) {
            List<String> queued = current().queued();
            try (TempFolder temp = new TempFolder()) {
                Path copy = temp.newFile();
                fetch(queued.get(0), copy);
                order.awaitTick();
                List<String> rest = queued.subList(1, queued.size());
                List<String> fresh = List.of(upload(copy));
                append(next(thenRelease && rest.isEmpty()).withFiles(fresh, rest, metadata.detection()));
            }
        }
    }

    public synchronized void keepAlive() {
        Claim claim = current().claim();
        if (claimed && claim != null && claim.isHalfSpent(zone.now())) {
            append(next(false));
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        Cleanup.quietly(() -> {
            // Files first: on a full disk that makes room for the record.
            uncommitted.forEach(name -> storage.delete(folder.path(name)));
            uncommitted.clear();
            if (claimed && !outcomeUnknown) {
                append(next(true));
            }
        });
    }

    public synchronized void claim() {
        if (closed) {
            throw new Failure("This run has given up " + folder.place() + ".");
        }
        if (claimed) {
            return;
        }
        if (head == null) {
            head = folder.create(metadata, epochs, next(false));
            claimed = true;
            return;
        }
        // A listing can miss a file that was staged while it ran, so it is not trusted where a miss would leave a gap.
        current().reveal().forEach(folder::publish);
        order.published();
        append(next(false));
        // Only what was listed before the claim: anything newer may belong to a writer that has since taken over.
        Set<String> needed = current().needs();
        Cleanup.quietly(() -> requireNonNull(recovered).items().stream()
                .map(Storage.Item::name)
                .filter(name -> name.startsWith(TableFolder.OURS) && !name.startsWith(JournalHead.PREFIX))
                .filter(name -> !name.equals(TableFolder.OWNER_FILE) && !needed.contains(name))
                .forEach(name -> storage.delete(folder.path(name))));
    }

    private void append(JournalRecord record) {
        JournalHead previous = requireNonNull(head);
        if (outcomeUnknown) {
            throw Failure.transientFailure("An earlier write to " + folder.place() + " has an unknown outcome.", null);
        }
        JournalHead next = folder.prepare(record);
        outcomeUnknown = true;
        uncommitted.removeAll(record.needs());
        record.reveal().forEach(file -> uncommitted.remove(file.staged()));
        folder.advance(previous, next);
        head = next;
        claimed = record.claim() != null;
        for (JournalRecord.PendingRename file : record.reveal()) {
            folder.publish(file);
            order.published();
        }
        outcomeUnknown = false;
        Cleanup.quietly(() -> {
            storage.delete(folder.path(previous.recordFile()));
            Set<String> needed = record.needs();
            previous.record().needs().stream()
                    .filter(name -> !needed.contains(name))
                    .forEach(name -> storage.delete(folder.path(name)));
        });
    }

    private JournalRecord current() {
        return head == null ? JournalRecord.none() : head.record();
    }

    private JournalRecord next(boolean release) {
        return current().next(zone.now(), release ? null : zone.newClaim());
    }
}
