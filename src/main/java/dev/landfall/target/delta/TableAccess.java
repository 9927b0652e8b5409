package dev.landfall.target.delta;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.landfall.data.Schema;
import dev.landfall.data.WriteMode;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.target.ForeignEdit;
import dev.landfall.target.TableHeldException;
import dev.landfall.target.WriteRequest;
import dev.landfall.target.delta.log.Features;
import dev.landfall.target.delta.log.Metadata;
import dev.landfall.target.delta.log.Snapshot;
import dev.landfall.target.delta.log.TableSchema;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Failure;
import dev.landfall.util.Formats;
import dev.landfall.util.Names;
import dev.landfall.util.RestartException;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A table as one writer has found it, and the checks that say whether it may write. It writes nothing itself.
 *
 * @param state what the next commit builds on
 * @param adopts whether others have changed the table's files, which the next commit accepts
 */
record TableAccess(
        Snapshot snapshot,
        DeltaState state,
        boolean adopts,
        List<String> notes,
        @Nullable ForeignEdit edit) {
    TableAccess(Snapshot snapshot, DeltaState state, boolean adopts, List<String> notes) {
        this(snapshot, state, adopts, notes, null);
    }

    static TableAccess open(Lakehouse lakehouse, DeltaFolder folder, WriteRequest request) {
        if (request.intent() == WriteRequest.Intent.REBUILD) {
            return rebuilding(folder.latest(lakehouse.pipeline()), folder, request);
        }
        DeltaFolder.Head head = folder.head(lakehouse.pipeline());
        if (!head.snapshot().exists()) {
            return rebuilding(head.snapshot(), folder, request);
        }
        DeltaState state = head.state().orElseThrow(folder::notOurs);
        requireSameRoute(state, request);
        return continuing(
                head.snapshot(), state, folder, request.intent() == WriteRequest.Intent.REPAIR, request.cancellation());
    }

    private static TableAccess rebuilding(Snapshot snapshot, DeltaFolder folder, WriteRequest request) {
        if (snapshot.exists()) {
            requireWritable(snapshot, snapshot.metadata().emptied(), false, folder);
        } else {
            folder.requireFree();
        }
        return new TableAccess(snapshot, DeltaState.starting(request), false, List.of());
    }

    /** With {@code repairs}, rows that others have changed are taken as they are. */
    static TableAccess continuing(
            Snapshot snapshot, DeltaState state, DeltaFolder folder, boolean repairs, Cancellation cancellation) {
        requireWritable(snapshot, snapshot.metadata(), state.writeMode() == WriteMode.APPEND, folder);
        ForeignChange change = ForeignChange.since(state, snapshot, folder, cancellation::throwIfCancelled);
        String files = DeltaState.Contents.digestOf(snapshot);
        if (change instanceof ForeignChange.Changed changed) {
            if (!repairs) {
                throw ForeignChange.refusal(changed, state, folder);
            }
            RowChecksums.Total now = new DataFiles(folder).total(snapshot, cancellation::throwIfCancelled);
            String note = "Another engine has changed the table (%s). Landfall left %s in version %d."
                    .formatted(
                            changed.evidence(), Formats.count(state.contents().rows(), "row"), state.version());
            return new TableAccess(
                    snapshot,
                    state.with(new DeltaState.Contents(files, now.rows(), now.sum())),
                    true,
                    List.of(note),
                    new ForeignEdit(
                            changed.evidence(),
                            state.version(),
                            state.keepsHistory()
                                    && !ClosedVersions.areAsIn(state.version(), snapshot, folder, cancellation)));
        }
        boolean unproven = change instanceof ForeignChange.Rearranged rearranged && !rearranged.proven();
        String note =
                "Another engine has rewritten the table and cleaned up its log. The row count is the same. Prove the rest with: landfall compare ID";
        return new TableAccess(
                snapshot, state, !(change instanceof ForeignChange.None), unproven ? List.of(note) : List.of());
    }

    /** The same access after others have committed {@code later}. Throws if that has changed rows, or was one of ours. */
    TableAccess after(Snapshot later, DeltaFolder folder, Cancellation cancellation) {
        if (!DeltaFolder.ownerOf(later).equals(DeltaFolder.ownerOf(snapshot))) {
            throw later.exists()
                    ? new TableHeldException("Another run took over " + folder.place() + ", so this one stopped.")
                    : new RestartException(folder.place() + " was dropped while this run wrote to it.", false);
        }
        if (!snapshot.exists()) {
            throw folder.notOurs();
        }
        if (!state.isCommitted()) {
            requireWritable(later, later.metadata().emptied(), false, folder);
            return new TableAccess(later, state, false, notes);
        }
        TableAccess next = continuing(later, state.committedAs(snapshot), folder, false, cancellation);
        return new TableAccess(later, state, adopts || next.adopts, notes);
    }

    private static void requireWritable(Snapshot snapshot, Metadata metadata, boolean onlyAdds, DeltaFolder folder) {
        Features.unwritable(snapshot.protocol(), metadata, onlyAdds).ifPresent(reason -> {
            boolean reseedMends = Features.unwritable(snapshot.protocol(), metadata.emptied(), false)
                    .isEmpty();
            throw new Failure("%s %s, which Landfall cannot honour, so it was left untouched. Undo that, or %s"
                    .formatted(
                            folder.place(),
                            reason,
                            reseedMends
                                    ? "rebuild the table with: landfall reseed ID --yes"
                                    : "delete the table and land it again, starting with: landfall drop ID --yes"));
        });
    }

    private static void requireSameRoute(DeltaState state, WriteRequest request) {
        Function<List<String>, Set<String>> folded =
                keys -> keys.stream().map(Names::fold).collect(toSet());
        if (state.writeMode() != request.options().mode()) {
            throw new Failure(
                    "The table landed with writeMode: %s, and would now have %s. Set writeMode back, or rebuild the table%s with: landfall reseed ID --yes"
                            .formatted(
                                    state.writeMode(),
                                    request.options().mode(),
                                    state.keepsHistory() ? " without its history" : ""));
        }
        if (!folded.apply(state.keys()).equals(folded.apply(request.keys()))) {
            throw new Failure(
                    "The key was (%s) and is now (%s). Set keys back, or rebuild the table with: landfall reseed ID --yes"
                            .formatted(String.join(", ", state.keys()), String.join(", ", request.keys())));
        }
    }

    /** What the next commit's columns and properties start from. */
    Metadata metadata(Instant now) {
        if (state.isCommitted()) {
            return snapshot.metadata();
        }
        return snapshot.exists() ? snapshot.metadata().emptied() : Metadata.newTable(now);
    }

    /** The columns by the names that they have in a Delta table. Refuses two that would share one. */
    static Schema renamed(Schema landed) {
        Map<String, String> seen = new HashMap<>();
        for (String name : landed.names()) {
            String earlier = seen.put(Names.fold(TableSchema.nameOf(name)), name);
            if (earlier != null) {
                throw new Failure(
                        "Columns '%s' and '%s' would both be '%s' in a Delta table. Rename or drop one of them."
                                .formatted(earlier, name, TableSchema.nameOf(name)));
            }
        }
        return TableSchema.renamed(landed);
    }

    /** Refuses columns that the table cannot take, and notes the new ones that get another name. Returns them renamed. */
    Schema accept(Schema landed, DeltaFolder folder, List<String> newNotes) {
        Metadata metadata = metadata(Instant.EPOCH);
        Schema schema = metadata.schema().spelling(renamed(landed));
        including(schema, metadata, folder);
        List<String> known = metadata.schema().columns(List.of()).names();
        String changed = landed.names().stream()
                .filter(name -> !name.equals(TableSchema.nameOf(name)) && !known.contains(TableSchema.nameOf(name)))
                .map(name -> "'%s' as %s".formatted(name, TableSchema.nameOf(name)))
                .collect(joining(", "));
        if (!changed.isEmpty()) {
            newNotes.add("A Delta column's name cannot hold a space or any of ,;{}()=, so these land renamed: "
                    + changed + ".");
        }
        return schema;
    }

    /** The table's fields, and any of these columns that it lacks. */
    TableSchema including(Schema schema, Metadata metadata, DeltaFolder folder) {
        metadata.schema().conflictWith(schema).ifPresent(conflict -> {
            throw new Failure(
                    "%s cannot be written: %s. Undo that change, or rebuild the table with: landfall reseed ID --yes"
                            .formatted(folder.place(), conflict));
        });
        return metadata.schema().including(schema);
    }

    /** All that a rewrite must carry, columns of other engines too. */
    Schema columns(Metadata metadata, DeltaFolder folder) {
        Schema schema = metadata.schema().columns(state.keyColumns());
        including(schema, metadata, folder);
        return schema;
    }
}
