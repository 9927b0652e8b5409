package dev.landfall.target.mirroring;

import static java.util.stream.Collectors.toSet;

import dev.landfall.data.TableName;
import dev.landfall.storage.Storage;
import dev.landfall.target.Claim;
import dev.landfall.target.ClaimHolder;
import dev.landfall.target.DamagedStateException;
import dev.landfall.target.PipelineFiles;
import dev.landfall.target.StoredFiles;
import dev.landfall.target.TableHeldException;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import dev.landfall.util.Names;
import dev.landfall.util.RestartException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A landing zone as one pipeline, in one process, sees it. */
public final class LandingZone {

    private static final String PARTNER_EVENTS = "_partnerEvents.json";

    /**
     * How this process writes.
     *
     * @param tick a little more than the resolution of the storage's modification times
     */
    public record Writer(String pipeline, ClaimHolder holder, Clock clock, FileDetection detection, Duration tick) {
        public Writer(String pipeline, FileDetection detection) {
            this(pipeline, ClaimHolder.thisProcess(), Clock.systemUTC(), detection, Duration.ofMillis(1100));
        }
    }

    private record PartnerEvents(String partnerName, SourceInfo sourceInfo) {}

    private record SourceInfo(String sourceType, String sourceVersion, Map<String, String> additionalInformation) {}

    private final Storage storage;
    private final Writer writer;
    private boolean hasPartnerEvents;

    public LandingZone(Storage storage, Writer writer) {
        this.storage = storage;
        this.writer = writer;
    }

    public Storage storage() {
        return storage;
    }

    /** Empty if the table has no folder. Refuses a folder that is not ours. Writes nothing. */
    Optional<FolderState> state(TableName table) {
        return folder(table).list().map(view -> new FolderState(view.head().record(), view.items()));
    }

    /** The content of a small file that the table's checkpoint keeps. */
    public byte[] readStateFile(TableName table, String name) {
        return storage.read(folder(table).path(name))
                .orElseThrow(() -> state(table)
                                .filter(now -> now.record().kept().contains(name))
                                .isPresent()
                        ? new DamagedStateException(folder(table).place() + "/" + name + " is missing", null)
                        : new RestartException("Another run changed " + table + " while this one read it.", false));
    }

    /** False if the table has no folder. Refuses a folder that is not ours. */
    public boolean isOurs(TableName table) {
        Optional<List<Storage.Item>> items = storage.list(table.folder());
        items.ifPresent(found ->
                folder(table).isOwned(found.stream().map(Storage.Item::name).toList()));
        return items.isPresent();
    }

    /** The reseed epochs that the table has been built for. Empty if it has no folder. */
    public Optional<List<String>> epochs(TableName table) {
        return folder(table).epochs();
    }

    /** Recovers the table and returns its journal, or throws {@link TableHeldException}. A new folder records {@code epochs}. */
    public Journal open(TableName table, List<String> keys, List<String> epochs) {
        Journal journal = journal(table, keys, epochs, true);
        try {
            journal.recover();
        } catch (Failure e) {
            journal.close();
            throw e;
        }
        return journal;
    }

    /** Makes the same checks as {@link #open}, but writes nothing. With {@code asNew}, the folder is not looked at. */
    Journal openForReading(TableName table, List<String> keys, boolean asNew) {
        return asNew
                ? new Journal(this, folder(table), new TableMetadata(keys, writer.detection(), false), List.of(), null)
                : journal(table, keys, List.of(), false);
    }

    private Journal journal(TableName table, List<String> keys, List<String> epochs, boolean exclusive) {
        TableFolder folder = folder(table);
        TableMetadata wanted = new TableMetadata(keys, writer.detection(), false);
        TableFolder.View view = folder.list().orElse(null);
        if (view != null) {
            if (exclusive) {
                checkFree(table, view.head().record());
            }
            if (view.head().record().dropping()) {
                throw new DamagedStateException("A reseed of " + table + " was interrupted", null);
            }
            checkUnchanged(folder.metadata(), wanted);
        }
        return new Journal(this, folder, wanted, epochs, view);
    }

    private void checkFree(TableName table, JournalRecord record) {
        if (record.claim() != null) {
            record.claim().requireOver(table, writer.holder(), now());
        }
    }

    private static void checkUnchanged(TableMetadata landed, TableMetadata wanted) {
        if (!folded(landed.keyColumns()).equals(folded(wanted.keyColumns()))) {
            throw new Failure(("The key was %s and is now %s, but Fabric cannot change a key. "
                            + "Set keys or writeMode back, or rebuild the table with: landfall reseed ID --yes")
                    .formatted(describe(landed.keyColumns()), describe(wanted.keyColumns())));
        }
        if (landed.detection() != wanted.detection()) {
            throw new Failure(("The table was created with file-detection %s, which cannot be changed to %s. "
                            + "Set it back, or rebuild the table with: landfall reseed ID --yes")
                    .formatted(landed.detection(), wanted.detection()));
        }
    }

    private static Set<String> folded(List<String> names) {
        return names.stream().map(Names::fold).collect(toSet());
    }

    private static String describe(List<String> keys) {
        return keys.isEmpty() ? "none (append-only)" : "(" + String.join(", ", keys) + ")";
    }

    /**
     * Deletes a table's folder, which makes Fabric drop the table. Safe to repeat after a crash.
     *
     * @param forEpoch if another run has meanwhile rebuilt the table for this epoch, it is left alone
     */
    public void drop(TableName table, @Nullable String forEpoch) {
        // Noted first, so that a stalled drop can never delete the folder that replaced this one.
        Optional<String> tag = storage.folderTag(table.folder());
        if (tag.isEmpty()
                || (forEpoch != null && epochs(table).orElse(List.of()).contains(forEpoch))) {
            return;
        }
        TableFolder folder = folder(table);
        try {
            folder.list().ifPresent(view -> {
                checkFree(table, view.head().record());
                JournalRecord dropping =
                        view.head().record().next(now(), newClaim()).asDropping();
                folder.advance(view.head(), folder.prepare(dropping));
            });
        } catch (DamagedStateException e) {
            // No writer can commit to a folder without a readable journal, so there is nobody to shut out.
        }
        if (!storage.deleteFolder(table.folder(), tag.get())
                && storage.folderTag(table.folder()).isPresent()) {
            throw TableHeldException.overtaken(table);
        }
    }

    /** Tells Fabric who feeds this database, unless some producer already has. */
    public synchronized void writePartnerEvents(String sourceType) {
        if (!hasPartnerEvents && storage.read(PARTNER_EVENTS).isEmpty()) {
            SourceInfo source = new SourceInfo(sourceType, "", Map.of("pipeline", writer.pipeline()));
            files().write(PARTNER_EVENTS, Json.bytes(new PartnerEvents("Landfall", source)));
        }
        hasPartnerEvents = true;
    }

    PipelineFiles files() {
        return new StoredFiles(storage, "");
    }

    String pipeline() {
        return writer.pipeline();
    }

    private TableFolder folder(TableName table) {
        return new TableFolder(storage, writer.pipeline(), table);
    }

    Instant now() {
        return writer.clock().instant();
    }

    Claim newClaim() {
        return Claim.startingAt(now(), writer.holder());
    }

    /** Inserts into an append-only table can be applied in any order. */
    Duration tickFor(TableMetadata metadata) {
        return metadata.detection() == FileDetection.LAST_UPDATE_TIME
                        && !metadata.keyColumns().isEmpty()
                ? writer.tick()
                : Duration.ZERO;
    }
}
