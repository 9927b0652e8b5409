package dev.landfall.target.delta;

import dev.landfall.target.delta.log.Action;
import dev.landfall.target.delta.log.Snapshot;
import dev.landfall.util.Failure;
import dev.landfall.util.Formats;
import java.util.List;
import java.util.stream.Stream;

/** What other engines have done to a table's rows since our last commit. */
sealed interface ForeignChange {
    /** The table has the very files that we left. */
    record None() implements ForeignChange {}

    /** It has the same rows in other files. Unless {@code proven}, only their number is known to be the same. */
    record Rearranged(boolean proven) implements ForeignChange {}

    /** {@code evidence} is a clause. */
    record Changed(String evidence) implements ForeignChange {}

    /** The log tells, unless it has been cleaned up. Only then is the table read. */
    static ForeignChange since(DeltaState state, Snapshot snapshot, DeltaFolder folder, Runnable eachBatch) {
        DeltaState.Contents left = state.contents();
        boolean sameFiles = left.liveFiles().equals(DeltaState.Contents.digestOf(snapshot));
        boolean logTells = state.version() < snapshot.version();
        for (long version = state.version() + 1; version <= snapshot.version(); version++) {
            List<Action> actions = folder.log().actions(version).orElse(List.of());
            logTells &= !actions.isEmpty();
            String operation = actions.stream()
                    .flatMap(action -> Stream.ofNullable(action.commitInfo()))
                    .map(info -> info.path("operation").asText())
                    .findFirst()
                    .orElse("a write");
            if (operation.equals("RESTORE") || actions.stream().anyMatch(Action::changesData)) {
                // A change that has been undone must be accepted too, or it would be blamed after the next compaction.
                return sameFiles ? new Rearranged(true) : new Changed("%s in version %d".formatted(operation, version));
            }
        }
        if (sameFiles) {
            return new None();
        }
        DataFiles files = new DataFiles(folder);
        long rows = snapshot.files().stream().mapToLong(files::liveRows).sum();
        if (rows != left.rows()) {
            return new Changed(
                    "it has %s, and had %s".formatted(Formats.count(rows, "row"), Formats.number(left.rows())));
        }
        if (logTells || left.checksum() == null) {
            return new Rearranged(logTells);
        }
        return files.total(snapshot, eachBatch).sum() == left.checksum()
                ? new Rearranged(true)
                : new Changed("its rows have another checksum");
    }

    static Failure refusal(Changed change, DeltaState state, DeltaFolder folder) {
        return new Failure(
                ("Another engine has changed the rows of %s (%s), so nothing was written. Mend them with: landfall compare ID --repair, "
                                + "or restore version %d, or rebuild the table with: landfall reseed ID --yes")
                        .formatted(folder.place(), change.evidence, state.version()));
    }
}
