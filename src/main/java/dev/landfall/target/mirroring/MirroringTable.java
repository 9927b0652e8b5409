package dev.landfall.target.mirroring;

import dev.landfall.data.Batch;
import dev.landfall.data.Schema;
import dev.landfall.data.TableName;
import dev.landfall.data.TableReader;
import dev.landfall.storage.Storage;
import dev.landfall.target.ArchiveFolder;
import dev.landfall.target.IngestionProgress;
import dev.landfall.target.TableState;
import dev.landfall.target.TableWriter;
import dev.landfall.target.TargetTable;
import dev.landfall.target.WriteRequest;
import dev.landfall.util.Cancellation;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One table's folder in a landing zone. */
record MirroringTable(
        TableName name,
        MirroringSettings settings,
        LandingZone zone,
        Optional<MirroringMonitor> monitor,
        Supplier<TableReader> reader)
        implements TargetTable {
    @Override
    public Optional<TableState> state() {
        return zone.state(name).map(TableState.class::cast);
    }

    @Override
    public byte[] readStateFile(String file) {
        return zone.readStateFile(name, file);
    }

    @Override
    public Optional<List<String>> epochs() {
        return zone.epochs(name);
    }

    @Override
    public TableWriter open(WriteRequest request) {
        return new MirroringWriter(zone.open(name, request.keys(), request.epochs()), settings, false);
    }

    @Override
    public TableWriter openDryRun(WriteRequest request) {
        boolean asNew = request.intent() == WriteRequest.Intent.REBUILD;
        return new MirroringWriter(zone.openForReading(name, request.keys(), asNew), settings, true);
    }

    @Override
    public void drop(@Nullable String forEpoch) {
        zone.drop(name, forEpoch);
    }

    @Override
    public void read(Schema schema, Consumer<Batch> consumer) {
        reader.get().read(name, schema, consumer);
    }

    @Override
    public boolean readsMayLag() {
        return monitor.isPresent();
    }

    @Override
    public IngestionProgress follow(boolean awaited, Cancellation cancellation) {
        return monitor.map(known -> known.follow(name, awaited, cancellation)).orElse(IngestionProgress.IMMEDIATE);
    }

    @Override
    public void archive(Storage copies, Instant keepFrom, Cancellation cancellation) {
        new Archive(zone, name, new ArchiveFolder(copies, zone.pipeline(), name, keepFrom)).update(cancellation);
    }
}
