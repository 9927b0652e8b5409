package dev.landfall.target.delta;

import dev.landfall.data.Schema;
import dev.landfall.data.TableName;
import dev.landfall.fabric.Fabric;
import dev.landfall.fabric.FabricSettings;
import dev.landfall.parquet.FileLimits;
import dev.landfall.storage.LocalStorage;
import dev.landfall.storage.Storage;
import dev.landfall.target.ClaimHolder;
import dev.landfall.target.Target;
import dev.landfall.target.TargetSettings;
import dev.landfall.target.WriteOptions;
import dev.landfall.target.delta.log.TableSchema;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Exactly one of {@code folder} and {@code fabric} is present.
 *
 * @param retention how long old versions stay readable
 */
record DeltaSettings(
        Optional<Path> folder,
        Optional<FabricSettings> fabric,
        FileLimits limits,
        int maxValueBytes,
        @Nullable String defaultSchema,
        Duration retention)
        implements TargetSettings {

    @Override
    public Target open(String pipeline) {
        Fabric item = fabric.map(Fabric::new).orElse(null);
        Storage storage = item == null ? new LocalStorage(folder.orElseThrow()) : item.storage();
        return new DeltaTarget(
                new Lakehouse(storage, this, pipeline, ClaimHolder.thisProcess(), Clock.systemUTC()), item);
    }

    @Override
    public TableName qualified(TableName table) {
        return table.schema() == null ? new TableName(defaultSchema, table.table()) : table;
    }

    @Override
    public boolean hasDeletionVectors() {
        return true;
    }

    @Override
    public boolean mixesTablesAndSchemas() {
        return defaultSchema == null;
    }

    @Override
    public boolean keepsHistory() {
        return true;
    }

    @Override
    public Schema tableSchema(Schema landed, WriteOptions options) {
        return TableSchema.renamed(options.keepsHistory() ? HistoryColumns.addedTo(landed) : landed);
    }
}
