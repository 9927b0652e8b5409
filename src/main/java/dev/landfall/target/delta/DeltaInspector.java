package dev.landfall.target.delta;

import dev.landfall.data.Schema;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.parquet.UnreadableFileException;
import dev.landfall.storage.Storage;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.target.DamagedStateException;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.target.delta.log.DeltaLog;
import dev.landfall.target.delta.log.Features;
import dev.landfall.target.delta.log.Snapshot;
import dev.landfall.target.inspect.Finding.Rule;
import dev.landfall.target.inspect.Findings;
import dev.landfall.target.inspect.Inspection;
import dev.landfall.util.Failure;
import dev.landfall.util.Formats;
import java.util.List;
import java.util.Optional;

/** Checks that each Delta table can be read whole and, if it is Landfall's, holds what was committed. It never writes. */
final class DeltaInspector {
    /** Of files, and of row groups, on capacities up to F32. */
    private static final int DIRECT_LAKE_LIMIT = 1000;

    private final Findings findings = new Findings();
    private long files;

    private DeltaInspector() {}

    /** The storage is a folder of tables, or one table. Empty if there is no Delta table. */
    static Optional<Inspection> inspect(Storage storage) {
        List<String> tables = Lakehouse.isTable(storage, "") ? List.of("") : Lakehouse.tablesIn(storage);
        if (tables.isEmpty()
                && storage.folderTag(DeltaFolder.OURS).isEmpty()
                && !OneLakeUrl.endsInTables(storage.location())) {
            return Optional.empty();
        }
        DeltaInspector inspector = new DeltaInspector();
        for (String table : tables) {
            String place = table.isEmpty() ? "." : table;
            inspector.check(new DeltaFolder(new DeltaLog(storage, table)), place);
            inspector.findings.endOf(place);
        }
        return Optional.of(inspector.findings.inspection(tables.size(), inspector.files));
    }

    private void check(DeltaFolder folder, String place) {
        DeltaFolder.Head head;
        try {
            head = folder.head(folder.log()::latest);
        } catch (DeltaLog.UnsupportedFeatureException e) {
            findings.add(Rule.UNCHECKED, place, "It " + e.reason() + ", so Landfall cannot read it.");
            return;
        } catch (DeltaLog.UnreadableLogException | DamagedStateException e) {
            findings.add(Rule.LOG, place, e.getMessage());
            return;
        }
        Snapshot snapshot = head.snapshot();
        files += snapshot.live().size();
        if (snapshot.files().stream().anyMatch(file -> file.deletedRows() > 0)) {
            findings.add(
                    Rule.FEATURE,
                    place,
                    "It has deletion vectors, which Fabric's pipelines and Python notebooks cannot read.");
        }
        Optional<String> unreadable = Features.unreadableRows(snapshot.metadata());
        if (unreadable.isPresent()) {
            findings.add(Rule.UNCHECKED, place, "It " + unreadable.get() + ", so its files are not checked.");
            return;
        }
        Optional<RowChecksums.Total> rows = readFiles(new DataFiles(folder), snapshot, place);
        if (rows.isPresent() && head.state().isPresent()) {
            DeltaState.Contents left = head.state().get().contents();
            if (rows.get().rows() != left.rows()
                    || (left.checksum() != null && rows.get().sum() != left.checksum())) {
                findings.add(
                        Rule.CHANGED,
                        place,
                        "Its %s are not the %s that Landfall committed in version %d. Mend them with: landfall compare --repair"
                                .formatted(
                                        Formats.count(rows.get().rows(), "row"),
                                        Formats.number(left.rows()),
                                        head.state().get().version()));
            } else if (left.checksum() == null) {
                findings.add(
                        Rule.UNCHECKED,
                        place,
                        "With deletion vectors only the number of its rows is recorded. Prove the rest with: landfall compare");
            }
        }
    }

    /** Empty if a file is at fault. */
    private Optional<RowChecksums.Total> readFiles(DataFiles data, Snapshot snapshot, String place) {
        Schema schema = snapshot.metadata().schema().columns(List.of());
        RowChecksums checksums = new RowChecksums(schema);

        boolean sound = true;
        long groups = 0;
        for (AddFile file : snapshot.files()) {
            String path = place + "/" + file.location();
            try {
                long before = checksums.total().rows();
                groups += data.open(file).rowGroups();
                data.readLive(file, schema, checksums::add);
                if (checksums.total().rows() - before != data.liveRows(file)) {
                    sound = false;
                    findings.add(
                            Rule.LOG,
                            path,
                            "The log counts %d rows in it, and it has %d."
                                    .formatted(
                                            data.liveRows(file),
                                            checksums.total().rows() - before));
                }
            } catch (Failure e) {
                if (e.isTransient()) {
                    throw e;
                }
                sound = false;
                String cause = Failure.find(e, UnreadableFileException.class)
                        .map(bad -> "The file cannot be read: " + bad.getMessage() + ".")
                        .orElse(e.getMessage().replaceFirst(" See landfall.*", ""));
                findings.add(Rule.UNREADABLE, path, cause + " Restore it, or rebuild the table.");
            }
        }
        if (groups > DIRECT_LAKE_LIMIT) {
            findings.add(
                    Rule.TINY_FILES,
                    place,
                    "It has %d row groups in %d files, and Direct Lake reads %d up to F32. Compact it."
                            .formatted(groups, snapshot.live().size(), DIRECT_LAKE_LIMIT));
        }
        return sound ? Optional.of(checksums.total()) : Optional.empty();
    }
}
