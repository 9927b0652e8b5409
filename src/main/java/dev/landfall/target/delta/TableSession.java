package dev.landfall.target.delta;

import dev.landfall.storage.Storage;
import dev.landfall.target.delta.log.Action;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.target.delta.log.DeletionVector;
import dev.landfall.target.delta.log.DeltaLog;
import dev.landfall.target.delta.log.Snapshot;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Cleanup;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import dev.landfall.util.RestartException;
import dev.landfall.util.Secret;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * One writer's commits to one table. Each names a new state file in its {@code txn} action, and builds on the one that
 * this writer saw, so any commit of ours shuts out every other writer that began before it. One thread commits at a time.
 */
final class TableSession implements AutoCloseable {
    private static final int MOST_ATTEMPTS = 10;

    private final Lakehouse lakehouse;
    private final DeltaFolder folder;
    private final Cancellation cancellation;
    private final Uploads uploads;
    private final SecureRandom random = new SecureRandom();
    private final List<String> notes = new ArrayList<>();

    /** Listed before the table was read. Whoever wrote them has committed since, or is shut out by our first commit. */
    private List<String> foundAtStart;

    private volatile TableAccess table;

    /** Set while a commit is tried, and for good if its outcome is unknown. */
    private volatile boolean outcomeUnknown;

    /** Throws {@link TableHeldException} if another run is writing to the table. */
    TableSession(
            Lakehouse lakehouse,
            DeltaFolder folder,
            Supplier<TableAccess> opener,
            boolean maintains,
            Cancellation cancellation) {
        this.lakehouse = lakehouse;
        this.folder = folder;
        this.cancellation = cancellation;
        this.uploads = new Uploads(lakehouse, folder, maintains);
        this.foundAtStart = uploads.awaitMaintenance(cancellation);
        this.table = opener.get();
        uploads.requireUnclaimed(foundAtStart);
        notes.addAll(table.notes());
    }

    /** Even an idle run shuts out a writer that has crashed, and accepts a compaction while the log can still prove it. */
    void settle() {
        boolean abandoned = foundAtStart.stream().anyMatch(name -> name.startsWith(DeltaFolder.CLAIM_PREFIX));
        if (table.state().isCommitted() && (abandoned || table.adopts())) {
            commit(now -> Commit.rearranging(now, FileChanges.NONE));
        }
    }

    TableAccess table() {
        return table;
    }

    Lakehouse lakehouse() {
        return lakehouse;
    }

    DeltaFolder folder() {
        return folder;
    }

    Uploads uploads() {
        return uploads;
    }

    List<String> notes() {
        return notes;
    }

    /** Throws if the work must stop. Cheap enough to call for every batch. */
    void keepAlive() {
        cancellation.throwIfCancelled();
        uploads.keepAlive();
    }

    /** {@code prepare} is asked again if another engine commits first, without changing a row. */
    Commit commit(Function<TableAccess, Commit> prepare) {
        if (outcomeUnknown) {
            throw Failure.transientFailure("An earlier write to " + folder.place() + " has an unknown outcome.", null);
        }
        uploads.claim();

        for (int attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
            catchUp();
            Commit commit = prepare.apply(table);
            requirePresent(commit.files().added());
            if (tryCommit(commit)) {
                return commit;
            }
        }
        throw Failure.transientFailure(
                "Other engines kept committing to " + folder.place() + ", so this run could not. Run again.", null);
    }

    private void catchUp() {
        if (folder.log().list().latest() == table.snapshot().version()) {
            return;
        }
        Snapshot later = folder.latest(lakehouse.pipeline());
        if (table.state().isCommitted()
                && !DeltaFolder.ownerOf(later).equals(DeltaFolder.ownerOf(table.snapshot()))
                && folder.head(lakehouse.pipeline())
                        .state()
                        .filter(now -> now.generation().equals(table.state().generation())
                                && now.files() == table.state().files()
                                && now.checkpoint()
                                        .toString()
                                        .equals(table.state().checkpoint().toString()))
                        .isPresent()) {
            // Being held would be green, though that run has landed nothing.
            throw new RestartException(
                    "Another run maintained " + folder.place() + " while this one read its source.", false);
        }
        table = table.after(later, folder, cancellation);
    }

    /** A VACUUM with a short retention takes files that are not yet committed, and need not show in the log. */
    private void requirePresent(List<AddFile> files) {
        for (AddFile file : files) {
            String newest = Optional.ofNullable(file.deletionVector())
                    .flatMap(DeletionVector::location)
                    .orElse(file.location());
            if (folder.storage().readRange(folder.path(newest), 0, 1).isEmpty()) {
                // Another Landfall that has taken over deletes them too, which this reports.
                catchUp();
                throw Failure.transientFailure(
                        "Another engine has vacuumed new files of " + folder.place()
                                + ". Give its VACUUM a longer retention.",
                        null);
            }
        }
    }

    private boolean tryCommit(Commit commit) {
        Snapshot before = table.snapshot();
        Instant now = lakehouse.now();
        long version = before.version() + 1;
        // The state needs the files that the commit leaves, and the commit needs the state's name.
        Action.Txn unnamed = new Action.Txn(DeltaFolder.appId(lakehouse.pipeline()), 0, now.toEpochMilli());
        DeltaState state =
                commit.state().committedAs(before.after(version, commit.actions(before, unnamed, now).stream()));
        String stateFile = uploads.put(
                () -> DeltaFolder.OURS + "/" + (random.nextLong() >>> 1) + ".json",
                path -> folder.storage().write(path, Json.bytes(state)));
        Action.Txn txn =
                new Action.Txn(unnamed.appId(), Long.parseLong(stateFile.replaceAll("\\D", "")), unnamed.lastUpdated());
        List<Action> actions = commit.actions(before, txn, now);
        byte[] content = DeltaLog.toJson(actions);
        String draft = uploads.own(content);
        if (!before.exists()) {
            folder.log().create();
        }

        Snapshot after = before.after(version, actions.stream());
        Set<String> named = new HashSet<>(after.filesNeededSince(Instant.ofEpochMilli(Long.MAX_VALUE)));
        state.kept().forEach(name -> named.add(DeltaFolder.OURS + "/" + name));
        named.addAll(commit.landed().deletes());
        named.addAll(commit.landed().upserts());
        named.addAll(List.of(stateFile, draft));
        outcomeUnknown = true;
        Set<String> kept = uploads.keep(named);
        boolean won = folder.log().commit(version, folder.path(draft), content);
        outcomeUnknown = false;
        if (!won) {
            uploads.release(kept);
            return false;
        }
        TableAccess previous = table;
        table = new TableAccess(after, state, false, List.of());
        Cleanup.quietly(() -> removeLeftovers(previous));
        checkpointIfDue();
        return true;
    }

    private void removeLeftovers(TableAccess previous) {
        Set<String> obsolete = new LinkedHashSet<>(previous.state().kept());
        DeltaFolder.ownerOf(previous.snapshot()).map(DeltaFolder::stateFile).ifPresent(obsolete::add);
        obsolete.addAll(foundAtStart);
        obsolete.removeAll(table.state().kept());
        List<String> crashed = foundAtStart.stream()
                .flatMap(name -> Uploads.dataPrefixOf(name).stream())
                .toList();
        foundAtStart = List.of();
        if (!crashed.isEmpty()) {
            Set<String> needed = table.snapshot().filesNeededSince(Instant.EPOCH);
            folder.storage().list(folder.log().table()).orElse(List.of()).stream()
                    .map(Storage.Item::name)
                    .filter(name -> crashed.stream().anyMatch(name::startsWith) && !needed.contains(name))
                    .forEach(name -> folder.storage().delete(folder.path(name)));
        }
        obsolete.forEach(name -> folder.storage().delete(folder.ownPath(name)));
    }

    /** The commit stands whatever becomes of this, and the next one tries again. */
    private void checkpointIfDue() {
        try {
            if (DeltaLog.isCheckpointDue(table.snapshot())) {
                Snapshot snapshot = folder.log()
                        .checkpoint(table.snapshot(), lakehouse.now(), file -> folder.path(uploads.own(file)));
                table = new TableAccess(snapshot, table.state(), false, List.of());
                folder.log().cleanUp(snapshot, lakehouse.now());
            }
        } catch (Failure e) {
            notes.add("The rows have landed, but the log's checkpoint is left for a later run. "
                    + Secret.redact(e.getMessage()));
        }
    }

    @Override
    public void close() {
        uploads.close(() -> outcomeUnknown);
    }
}
