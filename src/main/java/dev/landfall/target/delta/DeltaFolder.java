package dev.landfall.target.delta;

import dev.landfall.storage.Storage;
import dev.landfall.target.DamagedStateException;
import dev.landfall.target.StateFormat;
import dev.landfall.target.delta.log.Action;
import dev.landfall.target.delta.log.DeltaLog;
import dev.landfall.target.delta.log.Snapshot;
import dev.landfall.util.Failure;
import dev.landfall.util.RestartException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** One table's folder: its log, who owns it, and Landfall's state in it. It writes nothing. */
record DeltaFolder(DeltaLog log) {
    /** Other engines' VACUUM passes over a name that starts with an underscore. */
    static final String OURS = "_landfall";

    static final String CLAIM_PREFIX = "claim_";
    private static final String APP_PREFIX = "landfall:";

    /** A state file is deleted once a later commit has replaced it, so a reader can come too late for it. */
    private static final int MOST_READS = 5;

    /** A version of the table, and our state as of that version. There is none in a table that is not ours. */
    record Head(Snapshot snapshot, Optional<DeltaState> state) {}

    Storage storage() {
        return log.storage();
    }

    String place() {
        return log.place();
    }

    /** A path in the table's folder as a path in the storage. */
    String path(String name) {
        return Storage.join(log.table(), name);
    }

    String ownPath(String name) {
        return path(OURS + "/" + name);
    }

    List<String> ownFiles() {
        return storage().list(path(OURS)).orElse(List.of()).stream()
                .filter(item -> !item.folder())
                .map(Storage.Item::name)
                .toList();
    }

    static String appId(String pipeline) {
        return APP_PREFIX + pipeline;
    }

    /** The action by which a pipeline has made its latest commit. */
    static Optional<Action.Txn> ownerOf(Snapshot snapshot) {
        return snapshot.txns().values().stream()
                .filter(txn -> txn.appId().startsWith(APP_PREFIX))
                .findFirst();
    }

    static String stateFile(Action.Txn txn) {
        return txn.version() + ".json";
    }

    /** Refuses a table of another pipeline. */
    Snapshot latest(String pipeline) {
        Snapshot snapshot = log.latest();
        ownerOf(snapshot).filter(txn -> !txn.appId().equals(appId(pipeline))).ifPresent(txn -> {
            throw new Failure(
                    "%s belongs to pipeline '%s', not '%s'. Choose another targetTable, or set landfall.pipeline back."
                            .formatted(place(), txn.appId().substring(APP_PREFIX.length()), pipeline));
        });
        return snapshot;
    }

    /** Refuses likewise. */
    Head head(String pipeline) {
        return head(() -> latest(pipeline));
    }

    Head head(Supplier<Snapshot> latest) {
        Optional<Action.Txn> missing = Optional.empty();
        for (int read = 0; read < MOST_READS; read++) {
            Snapshot snapshot = latest.get();
            Optional<Action.Txn> txn = ownerOf(snapshot);
            if (txn.isEmpty()) {
                return new Head(snapshot, Optional.empty());
            }
            String name = stateFile(txn.get());
            String file = place() + "/" + OURS + "/" + name;
            Optional<byte[]> content = storage().read(ownPath(name));
            if (content.isPresent()) {
                return new Head(snapshot, Optional.of(StateFormat.read(content.get(), DeltaState.class, file)));
            } else if (txn.equals(missing)) {
                throw new DamagedStateException(file + " is missing", null);
            }
            missing = txn;
        }
        throw Failure.transientFailure("Another run kept changing " + place() + " while this one read it.", null);
    }

    Failure notOurs() {
        return new Failure(place() + " is a Delta table that Landfall did not create, so it was left untouched. "
                + "Choose another targetTable, or take it over with: landfall reseed ID --yes");
    }

    /** For a table that has no version yet. VACUUM removes whatever else is in a table's folder, other tables too. */
    void requireFree() {
        int slash = log.table().indexOf('/');
        if (slash > 0 && Lakehouse.isTable(storage(), log.table().substring(0, slash))) {
            throw new Failure("%s would lie inside the table '%s'. Choose another targetTable."
                    .formatted(place(), log.table().substring(0, slash)));
        }
        List<String> names = storage().list(log.table()).orElse(List.of()).stream()
                .map(Storage.Item::name)
                .toList();
        if (!names.contains(OURS) && !Set.of(DeltaLog.FOLDER).containsAll(names)) {
            throw new Failure(
                    place()
                            + " exists, and is no Delta table. Choose another targetTable, or delete the folder if nothing else writes to it.");
        }
    }

    void fetch(String name, Path to, String pipeline) {
        if (!storage().download(ownPath(name), to)) {
            throw missing(name, pipeline);
        }
    }

    /** For a state file that a checkpoint names, and that is not there. */
    Failure missing(String name, String pipeline) {
        return head(pipeline).state.filter(now -> now.kept().contains(name)).isPresent()
                ? new DamagedStateException(place() + "/" + OURS + "/" + name + " is missing", null)
                : new RestartException("Another run changed " + place() + " while this one read it.", false);
    }
}
