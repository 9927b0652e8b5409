package dev.landfall.target.mirroring;

import dev.landfall.data.TableName;
import dev.landfall.storage.Storage;
import dev.landfall.target.ArchiveFolder;
import dev.landfall.target.StateFormat;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Failure;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Copies of one table's published files, in a folder for each day. It catches up from the landing zone, so a crash or
 * an outage only delays a copy.
 */
public final class Archive {

    /**
     * What has been copied.
     *
     * @param generation tells the table from the one before a reseed, whose files had the same names
     * @param names those that the landing zone still has
     */
    record Index(int format, String generation, long files, Set<String> names) {}

    private final LandingZone zone;
    private final TableName table;
    private final ArchiveFolder copies;

    Archive(LandingZone zone, TableName table, ArchiveFolder copies) {
        this.zone = zone;
        this.table = table;
        this.copies = copies;
    }

    void update(Cancellation cancellation) {
        zone.state(table).ifPresent(state -> catchUp(state, cancellation));
        copies.removeOldDays();
    }

    private void catchUp(FolderState state, Cancellation cancellation) {
        JournalRecord record = state.record();
        String generation = ArchiveFolder.prefixOf(state.generation());
        Optional<Index> before = copies.index(Index.class).filter(index -> index.generation.equals(generation));
        long done = before.map(Index::files).orElse(0L);
        long published = record.nextFile() - 1;
        if (done >= published) {
            return;
        }
        LandedTable landed = new LandedTable(zone.storage(), table.schema(), table.table());
        Set<String> names = new TreeSet<>();
        for (LandedTable.DataFile file : landed.files(FileDetection.SEQUENTIAL)) {
            cancellation.throwIfCancelled();

            names.add(file.item().name());
            boolean isNew = before.filter(
                            index -> index.names.contains(file.item().name()))
                    .isEmpty();
            if (isNew
                    && copies.copy(
                            file.item().modified(),
                            generation + "_" + file.item().name(),
                            to -> landed.download(file, to))) {
                done++;
            }
        }
        // While another run is committing, a file can be counted and not yet shown.
        long lost = record.claim() == null ? Math.max(0, published - done) : 0;
        zone.storage()
                .read(Storage.join(table.folder(), TableMetadata.FILE))
                .ifPresent(metadata -> copies.put(TableMetadata.FILE, metadata));
        copies.putIndex(new Index(StateFormat.VERSION, generation, done + lost, names));
        if (lost > 0) {
            throw new Failure(
                    "Fabric purged %d of its files before they were copied. For a whole archive, use: landfall reseed ID --yes"
                            .formatted(lost));
        }
    }
}
