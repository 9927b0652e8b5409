package dev.landfall.target.delta;

import static java.util.stream.Collectors.groupingBy;

import dev.landfall.data.Schema;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.parquet.FileLimits;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.target.delta.log.Snapshot;
import dev.landfall.util.TempFolder;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Joins a table's small files, without changing a row. */
record Compaction(TableSession session) {
    /**
     * Files are joined once this many are of about one size. So a row is rewritten once for each eightfold growth of its
     * file, and at most seven files of each size wait.
     */
    private static final int FAN_IN = 8;

    /** {@code maintain} rewrites a file of which one row in this many is marked as deleted. */
    private static final int PURGE_RATIO = 10;

    private DataFiles files() {
        return new DataFiles(session.folder());
    }

    /** What a run does as it goes. */
    void joinAlike() {
        compact(snapshot -> snapshot.files().stream()
                .filter(this::isSmall)
                .collect(groupingBy(
                        file -> Long.toString(files().liveRows(file), FAN_IN).length()))
                .values()
                .stream()
                .filter(alike -> alike.size() >= FAN_IN)
                .toList());
    }

    /** Joins every small file. Unless the route {@code keepsVectors}, no deletion vector is left either. */
    FileChanges joinAll(boolean keepsVectors) {
        return compact(snapshot -> {
            Predicate<AddFile> purged = file -> file.deletedRows() > 0
                    && (!keepsVectors || file.deletedRows() * (PURGE_RATIO - 1) >= files().liveRows(file));
            List<AddFile> small =
                    snapshot.files().stream().filter(this::isSmall).toList();
            Stream<List<AddFile>> large = snapshot.files().stream()
                    .filter(file -> !isSmall(file) && purged.test(file))
                    .map(List::of);
            return Stream.concat(
                            Stream.of(small)
                                    .filter(all ->
                                            all.size() > 1 || all.stream().anyMatch(purged)),
                            large)
                    .toList();
        });
    }

    private boolean isSmall(AddFile file) {
        FileLimits limits = session.lakehouse().settings().limits();
        return file.size() * 2 < limits.maxBytes() && files().liveRows(file) * 2 < limits.maxRows();
    }

    /** Returns what was committed. {@code choose} gives groups of files that become one. */
    private FileChanges compact(Function<Snapshot, List<List<AddFile>>> choose) {
        if (choose.apply(session.table().snapshot()).isEmpty()) {
            return FileChanges.NONE;
        }
        try (TempFolder temp = new TempFolder()) {
            return session.commit(table -> {
                        Schema schema = table.columns(table.snapshot().metadata(), session.folder());
                        return Commit.rearranging(
                                table,
                                FileWorkers.each(choose.apply(table.snapshot()), group -> join(group, schema, temp)));
                    })
                    .files();
        }
    }

    private FileChanges join(List<AddFile> group, Schema schema, TempFolder temp) {
        try (Rewrite joined = new Rewrite(session, schema, temp)) {
            group.forEach(file -> files().readLive(file, schema, joined::write));
            return new FileChanges(
                    group,
                    joined.finish(group.stream().mapToLong(files()::liveRows).sum()),
                    RowChecksums.Total.NONE,
                    true);
        }
    }
}
