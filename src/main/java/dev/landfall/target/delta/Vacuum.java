package dev.landfall.target.delta;

import dev.landfall.storage.Storage;
import dev.landfall.target.delta.log.DeltaLog;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Removes the files that no version within the retention needs. */
record Vacuum(TableSession session) {
    record Removed(int files, long bytes) {}

    Removed run() {
        Instant cutoff = session.lakehouse()
                .now()
                .minus(session.table()
                        .snapshot()
                        .metadata()
                        .fileRetentionOrElse(session.lakehouse().settings().retention()));
        Map<String, Storage.Item> old = new TreeMap<>();
        findOld("", cutoff, old);
        findOld(Uploads.DELETES, cutoff, old);
        old.keySet().removeAll(session.table().snapshot().filesNeededSince(cutoff));
        if (!old.isEmpty()) {
            // A stalled writer may yet want to commit one of them. This shuts it out.
            session.commit(table -> Commit.rearranging(table, FileChanges.NONE));
            old.keySet().removeAll(session.table().snapshot().filesNeededSince(cutoff));
        }
        for (String path : old.keySet()) {
            session.keepAlive();
            session.folder().storage().delete(session.folder().path(path));
        }
        return new Removed(
                old.size(), old.values().stream().mapToLong(Storage.Item::bytes).sum());
    }

    /** Subfolders hold other engines' deletion vectors, and the partitions of a table that was taken over. */
    private void findOld(String parent, Instant cutoff, Map<String, Storage.Item> old) {
        Storage storage = session.folder().storage();
        List<Storage.Item> items = storage.list(
                        parent.isEmpty()
                                ? session.folder().log().table()
                                : session.folder().path(parent))
                .orElse(List.of());
        if (!parent.isEmpty() && items.stream().anyMatch(item -> item.name().equals(DeltaLog.FOLDER))) {
            return;
        }
        for (Storage.Item item : items) {
            String path = Storage.join(parent, item.name());
            if (item.folder() && !item.name().matches("(?s)[_.][^=]*")) {
                findOld(path, cutoff, old);
            } else if (!item.folder()
                    && item.name().matches("[^_.].*\\.(parquet|bin)")
                    && !item.modified().isAfter(cutoff)) {
                old.put(path, item);
            }
        }
    }
}
