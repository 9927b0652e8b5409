package dev.landfall.target.delta;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.target.delta.log.Action;
import dev.landfall.target.delta.log.Metadata;
import dev.landfall.target.delta.log.Protocol;
import dev.landfall.target.delta.log.Snapshot;
import dev.landfall.util.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/**
 * What one Delta version is to hold.
 *
 * @param operation as a table's history shows it
 * @param changesData false where rows only move between files
 * @param landed the files of changes, for the archive
 */
record Commit(
        String operation,
        Protocol protocol,
        Metadata metadata,
        FileChanges files,
        boolean changesData,
        DeltaState state,
        Landed landed) {
    /** The member of {@code commitInfo} that has {@link Landed}. */
    static final String INFO = "landfall";

    /** Paths in the table's folder. The names of these components are the state format. */
    record Landed(List<String> deletes, List<String> upserts) {
        static final Landed NONE = new Landed(List.of(), List.of());
    }

    /** One that moves rows between files, or only stores the state again. */
    static Commit rearranging(TableAccess table, FileChanges files) {
        String operation = files.removed().isEmpty() ? "LANDFALL STATE" : "OPTIMIZE";
        return new Commit(
                operation,
                table.snapshot().protocol(),
                table.snapshot().metadata(),
                files,
                false,
                table.state(),
                Landed.NONE);
    }

    List<Action> actions(Snapshot before, Action.Txn txn, Instant now) {
        ObjectNode info = Json.MAPPER
                .createObjectNode()
                .put("timestamp", now.toEpochMilli())
                .put("operation", operation)
                .put("engineInfo", "Landfall");
        info.putObject("operationParameters");
        if (changesData) {
            info.set(INFO, Json.MAPPER.valueToTree(landed));
        }
        List<Action> actions = new ArrayList<>(List.of(Action.ofInfo(info)));
        if (!before.exists() || !protocol.equals(before.protocol())) {
            actions.add(Action.of(protocol));
        }
        if (!metadata.equals(before.metadata())) {
            actions.add(Action.of(metadata));
        }
        actions.add(Action.of(txn));
        files.removed().forEach(file -> actions.add(Action.of(file.removed(now, changesData))));
        files.added().forEach(file -> actions.add(Action.of(file.withDataChange(changesData))));
        return actions;
    }
}
