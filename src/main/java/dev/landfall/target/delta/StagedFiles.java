package dev.landfall.target.delta;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.ledger.RowChecksums;
import dev.landfall.target.delta.log.AddFile;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The files of changes that one writer has encoded, until they are committed. Thread-safe. */
final class StagedFiles implements DeltaChanges.Stage {
    private final TableSession session;
    private final boolean uploadsAtCommit;
    private final Map<String, NewFile> local = new ConcurrentHashMap<>();
    private final Map<String, AddFile> uploaded = new ConcurrentHashMap<>();
    private final Map<String, RowChecksums.Total> totals = new ConcurrentHashMap<>();

    /** An overwrite learns only at its end whether anything has changed, and an idle run must write nothing. */
    StagedFiles(TableSession session, boolean uploadsAtCommit) {
        this.session = session;
        this.uploadsAtCommit = uploadsAtCommit;
    }

    @Override
    public String add(NewFile file, boolean ofDeletes) {
        String name = UUID.randomUUID().toString();
        if (uploadsAtCommit) {
            local.put(name, file);
        } else {
            uploaded.put(
                    name,
                    file.store(
                            ofDeletes ? session.uploads()::deletedKeys : session.uploads()::data,
                            session.lakehouse().now()));
        }
        return name;
    }

    @Override
    public void summed(String first, RowChecksums.Total rows) {
        totals.put(first, rows);
    }

    /** The files, in the table's folder, as an addition to the table. Each can be taken once. */
    FileChanges take(List<String> names) {
        List<AddFile> files = new ArrayList<>();
        RowChecksums.Total rows = RowChecksums.Total.NONE;
        for (String name : names) {
            session.keepAlive();
            NewFile waiting = local.remove(name);
            files.add(
                    waiting == null
                            ? requireNonNull(uploaded.remove(name))
                            : waiting.store(
                                    session.uploads()::data, session.lakehouse().now()));
            rows = rows.plus(requireNonNullElse(totals.remove(name), RowChecksums.Total.NONE));
        }
        return new FileChanges(List.of(), files, rows, true);
    }
}
