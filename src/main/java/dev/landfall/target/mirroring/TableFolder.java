package dev.landfall.target.mirroring;

import static java.util.stream.Collectors.toSet;

import dev.landfall.data.Origin;
import dev.landfall.data.TableName;
import dev.landfall.storage.Storage;
import dev.landfall.target.DamagedStateException;
import dev.landfall.target.StateFormat;
import dev.landfall.target.TableHeldException;
import dev.landfall.util.Cleanup;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** One table's folder: who owns it, how it comes to be, and the steps of the protocol that touch storage. */
public final class TableFolder {
    public static final String OURS = Storage.OWN_PREFIX;
    static final String OWNER_FILE = OURS + "owner.json";
    /** A listing is not atomic, so one taken during another writer's append can show no head, or two. */
    private static final int MOST_LISTINGS = 5;

    /** {@code epochs} are the values of {@code reseedEpoch} that the table has been built for. */
    record Owner(int format, String pipeline, List<String> epochs) {}

    /** A listing and the head that it showed. */
    record View(JournalHead head, List<Storage.Item> items) {
        boolean has(String name) {
            return items.stream().anyMatch(item -> item.name().equals(name));
        }
    }

    private final Storage storage;
    private final String pipeline;
    private final TableName table;

    TableFolder(Storage storage, String pipeline, TableName table) {
        this.storage = storage;
        this.pipeline = pipeline;
        this.table = table;
    }

    String path(String name) {
        return Storage.join(table.folder(), name);
    }

    String place() {
        return storage.location() + "/" + table.folder();
    }

    /** Empty if the folder does not exist. Writes nothing. */
    Optional<View> list() {
        Set<List<String>> headsSeen = new HashSet<>();
        for (int listing = 1; listing <= MOST_LISTINGS; listing++) {
            Optional<List<Storage.Item>> items = storage.list(table.folder());
            if (items.isEmpty()) {
                return Optional.empty();
            }
            List<String> names = items.get().stream().map(Storage.Item::name).toList();
            List<String> heads = names.stream()
                    .filter(name -> name.startsWith(JournalHead.PREFIX))
                    .toList();
            headsSeen.add(heads);
            if (isOwned(names) && heads.size() == 1) {
                String id = heads.get(0).substring(JournalHead.PREFIX.length());
                Optional<JournalRecord> record = read(JournalHead.recordFile(id), JournalRecord.class);
                if (record.isPresent()) {
                    return Optional.of(new View(new JournalHead(id, record.get()), items.get()));
                }
            }
        }
        if (headsSeen.size() > 1) {
            throw Failure.transientFailure("Another run kept changing " + place() + " while this one read it.", null);
        }
        throw new DamagedStateException(
                place() + " has lost its journal: there is no head that points to a record", null);
    }

    /** Refuses other people's folders. False for remains of our own, which a late upload can leave after a drop. */
    boolean isOwned(List<String> names) {
        if (!names.contains(OWNER_FILE)) {
            if (!names.isEmpty() && names.stream().allMatch(name -> name.startsWith(OURS))) {
                return false;
            }
            throw new Failure(place() + " exists, but Landfall did not create it. "
                    + "Choose another targetTable, or delete the folder if nothing else writes to it.");
        }
        Optional<Owner> owner = read(OWNER_FILE, Owner.class);
        if (owner.isPresent() && !pipeline.equals(owner.get().pipeline())) {
            throw new Failure(
                    "%s belongs to pipeline '%s', not '%s'. Choose another targetTable, or set landfall.pipeline back."
                            .formatted(place(), owner.get().pipeline(), pipeline));
        }
        return owner.isPresent();
    }

    private <T> Optional<T> read(String name, Class<T> type) {
        return storage.read(path(name)).map(content -> StateFormat.read(content, type, place() + "/" + name));
    }

    Optional<List<String>> epochs() {
        return read(OWNER_FILE, Owner.class).map(Owner::epochs);
    }

    TableMetadata metadata() {
        String file = place() + "/" + TableMetadata.FILE;
        try {
            return TableMetadata.parse(storage.read(path(TableMetadata.FILE))
                    .orElseThrow(() -> new DamagedStateException(file + " is missing", null)));
        } catch (IllegalArgumentException e) {
            throw new DamagedStateException(file + " is damaged: " + e.getMessage(), e);
        }
    }

    /** Builds the folder under a hidden name and renames it into place, so it is never seen incomplete. */
    JournalHead create(TableMetadata metadata, List<String> epochs, JournalRecord first) {
        String prefix = OURS + "new_" + Origin.digest(List.of(table.folder())) + "_";
        String draft = prefix + UUID.randomUUID();
        JournalHead head = JournalHead.of(first);
        try {
            storage.createFolder(draft);
            storage.write(Storage.join(draft, TableMetadata.FILE), metadata.toJson());
            storage.write(
                    Storage.join(draft, OWNER_FILE), Json.bytes(new Owner(StateFormat.VERSION, pipeline, epochs)));
            storage.write(Storage.join(draft, head.recordFile()), Json.bytes(first));
            storage.write(Storage.join(draft, head.file()), new byte[0]);
            if (table.schema() != null) {
                storage.createFolder(table.parentFolder());
            }
        } catch (Failure e) {
            Cleanup.quietly(() -> deleteFolder(draft));
            throw e;
        }
        boolean won = renamed(draft, table.folder(), head);
        // The table exists now, so no other draft of it can ever be used.
        Cleanup.quietly(() -> storage.list("").orElse(List.of()).stream()
                .map(Storage.Item::name)
                .filter(name -> won ? name.startsWith(prefix) : name.equals(draft))
                .forEach(this::deleteFolder));
        if (!won) {
            throw TableHeldException.overtaken(table);
        }
        return head;
    }

    private void deleteFolder(String folder) {
        storage.folderTag(folder).ifPresent(tag -> storage.deleteFolder(folder, tag));
    }

    /** The first half of an append. Until {@link #advance}, the record means nothing. */
    JournalHead prepare(JournalRecord record) {
        JournalHead head = JournalHead.of(record);
        try {
            storage.write(path(head.recordFile()), Json.bytes(record));
        } catch (Failure e) {
            Cleanup.quietly(() -> storage.delete(path(head.recordFile())));
            throw e;
        }
        return head;
    }

    /** Moves the head, if it is still where this writer last saw it. */
    void advance(JournalHead from, JournalHead to) {
        if (!renamed(path(from.file()), path(to.file()), to)) {
            throw TableHeldException.overtaken(table);
        }
    }

    /** After any answer but a clear yes, the rename counts only if the new head is there. */
    private boolean renamed(String from, String to, JournalHead head) {
        try {
            if (storage.rename(from, to) == Storage.Renamed.DONE) {
                return true;
            }
        } catch (Failure unclear) {
            if (storage.read(path(head.file())).isEmpty()) {
                throw unclear;
            }
            return true;
        }
        return storage.read(path(head.file())).isPresent();
    }

    /** A staged file that is gone has been published, wherever Fabric has moved it since. */
    void publish(JournalRecord.PendingRename file) {
        if (storage.rename(path(file.staged()), path(file.name())) == Storage.Renamed.TARGET_EXISTS
                && names().contains(file.staged())) {
            throw new DamagedStateException("Something else has written " + place() + "/" + file.name(), null);
        }
    }

    Set<String> names() {
        return storage.list(table.folder()).orElse(List.of()).stream()
                .map(Storage.Item::name)
                .collect(toSet());
    }
}
