package dev.landfall.landing;

import dev.landfall.table.Failure;
import dev.landfall.table.Json;
import dev.landfall.table.Origin;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** One table's folder: who owns it, how it comes to be, and the steps of the protocol that touch storage. */
final class TableFolder {
    static final String OURS = "_landfall_";
    static final String OWNER_FILE = OURS + "owner.json";
    /** A listing is not atomic, so one taken during another writer's append can show no head, or two. */
    private static final int LOOKS = 5;

    /** {@code epochs} are the values of {@code reseedEpoch} that the table has been built for. */
    record Owner(int format, String pipeline, List<String> epochs) {}

    /** A listing and the head that it showed. */
    record View(Head head, List<Storage.Item> items) {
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
    Optional<View> look() {
        Set<List<String>> headsSeen = new HashSet<>();
        for (int look = 1; look <= LOOKS; look++) {
            Optional<List<Storage.Item>> items = storage.list(table.folder());
            if (items.isEmpty()) {
                return Optional.empty();
            }
            List<String> names = items.get().stream().map(Storage.Item::name).toList();
            List<String> heads =
                    names.stream().filter(name -> name.startsWith(Head.PREFIX)).toList();
            headsSeen.add(heads);
            if (isOwned(names) && heads.size() == 1) {
                String id = heads.get(0).substring(Head.PREFIX.length());
                Optional<JournalRecord> record = read(Head.recordFile(id), JournalRecord.class);
                if (record.isPresent()) {
                    return Optional.of(new View(new Head(id, record.get()), items.get()));
                }
            }
        }
        if (headsSeen.size() > 1) {
            throw Failure.passing("Another run kept changing " + place() + " while this one read it.", null);
        }
        throw new Damaged(place() + " has lost its journal: there is no head that points to a record", null);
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
            return TableMetadata.parse(
                    storage.read(path(TableMetadata.FILE)).orElseThrow(() -> new Damaged(file + " is missing", null)));
        } catch (IllegalArgumentException e) {
            throw new Damaged(file + " is damaged: " + e.getMessage(), e);
        }
    }

    /** Builds the folder under a hidden name and renames it into place, so it is never seen incomplete. */
    Head create(TableMetadata metadata, List<String> epochs, JournalRecord first) {
        String prefix = OURS + "new_" + Origin.digest(List.of(table.folder())) + "_";
        String draft = prefix + UUID.randomUUID();
        Head head = Head.of(first);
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
            Tidy.quietly(() -> deleteFolder(draft));
            throw e;
        }
        boolean won = renamed(draft, table.folder(), head);
        // The table exists now, so no other draft of it can ever be used.
        Tidy.quietly(() -> storage.list("").orElse(List.of()).stream()
                .map(Storage.Item::name)
                .filter(name -> won ? name.startsWith(prefix) : name.equals(draft))
                .forEach(this::deleteFolder));
        if (!won) {
            throw HeldByAnother.overtaken(table);
        }
        return head;
    }

    private void deleteFolder(String folder) {
        storage.folderTag(folder).ifPresent(tag -> storage.deleteFolder(folder, tag));
    }

    /** The first half of an append. Until {@link #advance}, the record means nothing. */
    Head prepare(JournalRecord record) {
        Head head = Head.of(record);
        try {
            storage.write(path(head.recordFile()), Json.bytes(record));
        } catch (Failure e) {
            Tidy.quietly(() -> storage.delete(path(head.recordFile())));
            throw e;
        }
        return head;
    }

    /** Moves the head, if it is still where this writer last saw it. */
    void advance(Head from, Head to) {
        if (!renamed(path(from.file()), path(to.file()), to)) {
            throw HeldByAnother.overtaken(table);
        }
    }

    /** After any answer but a clear yes, the rename counts only if the new head is there. */
    private boolean renamed(String from, String to, Head head) {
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

    /** A staged file that is gone has been revealed, wherever Fabric has moved it since. */
    void reveal(JournalRecord.Reveal file) {
        if (storage.rename(path(file.staged()), path(file.name())) == Storage.Renamed.TARGET_EXISTS
                && storage.list(table.folder()).orElse(List.of()).stream()
                        .anyMatch(item -> item.name().equals(file.staged()))) {
            throw new Damaged("Something else has written " + place() + "/" + file.name(), null);
        }
    }
}
