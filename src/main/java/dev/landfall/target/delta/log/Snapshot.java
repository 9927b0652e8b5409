package dev.landfall.target.delta.log;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table as of one version. It is never changed.
 *
 * @param lastCheckpoint the version of the newest checkpoint that is known, or zero
 */
public record Snapshot(
        long version,
        long lastCheckpoint,
        Protocol protocol,
        Metadata metadata,
        Map<String, Action.Txn> txns,
        Map<String, AddFile> live,
        Map<String, RemoveFile> tombstones) {

    /** A table that does not exist. */
    public static final Snapshot NONE =
            new Snapshot(-1, 0, Protocol.PLAIN, Metadata.newTable(Instant.EPOCH), Map.of(), Map.of(), Map.of());

    public boolean exists() {
        return version >= 0;
    }

    public List<AddFile> files() {
        return List.copyOf(live.values());
    }

    /** {@code actions} are those of the versions up to {@code newVersion}, in order. */
    public Snapshot after(long newVersion, Stream<Action> actions) {
        Protocol newProtocol = protocol;
        Metadata newMetadata = metadata;
        Map<String, Action.Txn> newTxns = new TreeMap<>(txns);
        Map<String, AddFile> newLive = new LinkedHashMap<>(live);
        Map<String, RemoveFile> newTombstones = new LinkedHashMap<>(tombstones);
        for (Action action : (Iterable<Action>) actions::iterator) {
            newProtocol = requireNonNullElse(action.protocol(), newProtocol);
            newMetadata = requireNonNullElse(action.metaData(), newMetadata);
            if (action.txn() != null) {
                newTxns.put(action.txn().appId(), action.txn());
            } else if (action.add() != null) {
                newLive.put(action.add().key(), action.add());
                newTombstones.remove(action.add().key());
            } else if (action.remove() != null) {
                newLive.remove(action.remove().key());
                newTombstones.put(action.remove().key(), action.remove());
            }
        }
        return new Snapshot(newVersion, lastCheckpoint, newProtocol, newMetadata, newTxns, newLive, newTombstones);
    }

    Snapshot checkpointed() {
        return new Snapshot(version, version, protocol, metadata, txns, live, tombstones);
    }

    /** Where the files are that this version needs, or an earlier one that was still current after {@code time}. */
    public Set<String> filesNeededSince(Instant time) {
        Set<String> needed = new HashSet<>();
        BiConsumer<String, @Nullable DeletionVector> keep = (path, vector) -> {
            needed.add(AddFile.locationOf(path));
            Optional.ofNullable(vector).flatMap(DeletionVector::location).ifPresent(needed::add);
        };
        live.values().forEach(file -> keep.accept(file.path(), file.deletionVector()));
        tombstones.values().stream()
                .filter(file -> file.wasRemovedAfter(time))
                .forEach(file -> keep.accept(file.path(), file.deletionVector()));
        return needed;
    }
}
