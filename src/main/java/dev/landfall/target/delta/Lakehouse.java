package dev.landfall.target.delta;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.data.TableName;
import dev.landfall.storage.Storage;
import dev.landfall.target.ClaimHolder;
import dev.landfall.target.delta.log.DeltaLog;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** A folder of Delta tables as one pipeline, in one process, sees it. */
record Lakehouse(Storage storage, DeltaSettings settings, String pipeline, ClaimHolder holder, Clock clock) {
    DeltaFolder folder(TableName name) {
        TableName qualified = settings.qualified(name);
        return new DeltaFolder(
                new DeltaLog(storage, Storage.join(requireNonNullElse(qualified.schema(), ""), qualified.table())));
    }

    Instant now() {
        return clock.instant();
    }

    /** The folder of every table, ours or not, as {@code table} or {@code schema/table}. */
    static List<String> tablesIn(Storage storage) {
        return subfolders(storage, "")
                .flatMap(top -> isTable(storage, top) ? Stream.of(top) : tablesBelow(storage, top))
                .toList();
    }

    static Stream<String> tablesBelow(Storage storage, String folder) {
        return subfolders(storage, folder).filter(below -> isTable(storage, below));
    }

    static boolean isTable(Storage storage, String folder) {
        return storage.folderTag(Storage.join(folder, DeltaLog.FOLDER)).isPresent();
    }

    private static Stream<String> subfolders(Storage storage, String parent) {
        return storage.list(parent).orElse(List.of()).stream()
                .filter(item -> item.folder() && !item.name().matches("(?s)[_.].*"))
                .map(item -> Storage.join(parent, item.name()))
                .sorted();
    }
}
