package dev.landfall.target.delta;

import dev.landfall.data.Batch;
import dev.landfall.data.Schema;
import dev.landfall.ledger.KeySet;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.util.TempFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The keys of some staged files, and those of a table's files whose bounds admit one of them. */
record ChangedKeys(KeySet keys, List<AddFile> candidates) {
    /** Adds the keys of a batch of one staged file. */
    interface Indexer {
        void add(KeySet.Builder keys, AddFile file, Batch batch);
    }

    /** Empty if no live file can hold one of the keys. {@code read} is what the indexer needs, and begins with the keys. */
    static Optional<ChangedKeys> of(
            TableSession session,
            Schema read,
            List<AddFile> changes,
            List<AddFile> live,
            TempFolder temp,
            Indexer indexer) {
        DataFiles files = new DataFiles(session.folder());
        Schema keyColumns = read.onlyKeys();
        List<KeyRange> changed =
                changes.stream().map(file -> KeyRange.of(file, keyColumns)).toList();
        Map<AddFile, KeyRange> unmatched = new LinkedHashMap<>();
        for (AddFile file : changes.isEmpty() ? List.<AddFile>of() : live) {
            KeyRange range = KeyRange.of(file, keyColumns);
            if (changed.stream().anyMatch(range::overlaps)) {
                unmatched.put(file, range);
            }
        }
        if (unmatched.isEmpty()) {
            return Optional.empty();
        }
        List<AddFile> candidates = new ArrayList<>(unmatched.keySet());
        KeySet.Builder keys = new KeySet.Builder(
                read, changes.stream().mapToLong(files::liveRows).sum(), temp);
        for (AddFile file : changes) {
            files.open(file).readAll(read, (batch, first) -> {
                session.keepAlive();
                unmatched.values().removeIf(range -> range.admitsAny(batch));
                indexer.add(keys, file, batch);
            });
        }
        candidates.removeIf(unmatched::containsKey);
        return Optional.of(new ChangedKeys(keys.build(), candidates));
    }
}
