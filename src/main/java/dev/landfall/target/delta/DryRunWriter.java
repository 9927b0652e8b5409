package dev.landfall.target.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.Schema;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.target.ChangeWriter;
import dev.landfall.target.ForeignEdit;
import dev.landfall.target.StagedChanges;
import dev.landfall.target.TableWriter;
import dev.landfall.target.Versioning;
import dev.landfall.target.delta.log.TableSchema;
import dev.landfall.util.Json;
import dev.landfall.util.TempFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes a writer's checks and encodes its files, and stores nothing. */
final class DryRunWriter implements TableWriter, DeltaChanges.Stage {
    private final Lakehouse lakehouse;
    private final DeltaFolder folder;
    private final @Nullable TableAccess table;
    private final List<String> notes = new ArrayList<>();
    private volatile @Nullable Versioning versioning;

    /** Without {@code table}, what has landed is disregarded. */
    DryRunWriter(Lakehouse lakehouse, DeltaFolder folder, @Nullable TableAccess table) {
        this.lakehouse = lakehouse;
        this.folder = folder;
        this.table = table;
        notes.addAll(table == null ? List.of() : table.notes());
    }

    @Override
    public JsonNode checkpoint() {
        return table == null ? Json.MAPPER.nullNode() : table.state().checkpoint();
    }

    @Override
    public void declare(Schema landed, boolean keysComeOnce, @Nullable Versioning newVersioning) {
        versioning = newVersioning;
        Schema schema = withHistory(landed);
        if (table == null) {
            TableAccess.renamed(schema);
        } else {
            table.accept(schema, folder, notes);
        }
    }

    private Schema withHistory(Schema landed) {
        return versioning == null ? landed : HistoryColumns.addedTo(landed);
    }

    @Override
    public Optional<ForeignEdit> foreignEdit() {
        return Optional.ofNullable(table).map(TableAccess::edit);
    }

    @Override
    public List<String> notes() {
        return notes;
    }

    @Override
    public ChangeWriter newChanges(Schema schema, TempFolder temp) {
        return DeltaChanges.of(
                TableSchema.renamed(withHistory(schema)),
                versioning,
                lakehouse.settings().limits(),
                temp,
                this);
    }

    @Override
    public String add(NewFile file, boolean ofDeletes) {
        TempFolder.discard(file.encoded().path());
        return UUID.randomUUID().toString();
    }

    @Override
    public void summed(String first, RowChecksums.Total rows) {}

    @Override
    public StagedChanges stageColumns(Schema schema, TempFolder temp) {
        return StagedChanges.NONE;
    }

    @Override
    public String stage(Path file) {
        return UUID.randomUUID().toString();
    }

    @Override
    public void fetch(String name, Path to) {
        folder.fetch(name, to, lakehouse.pipeline());
    }

    @Override
    public void commit(StagedChanges changes, JsonNode checkpoint, List<String> stateFiles, boolean last) {}

    @Override
    public void claim() {}

    @Override
    public void keepAlive() {}

    @Override
    public void close() {}
}
