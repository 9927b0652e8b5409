package dev.landfall.target;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.Batch;
import dev.landfall.data.ColumnType;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.data.TableName;
import dev.landfall.data.ValueWriter;
import dev.landfall.data.Values;
import dev.landfall.data.Vector;
import dev.landfall.storage.Storage;
import dev.landfall.support.Unchecked;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import dev.landfall.util.TempFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A keyed table as a series of immutable versions. A commit replaces the version that its writer last saw, or fails. */
record MemoryTable(TableName name, MemoryTarget.Contents contents, TargetContract.Calls calls) implements TargetTable {
    /** {@code log} has every row that was ever upserted. Values are text. */
    record Version(
            JsonNode checkpoint,
            String generation,
            long files,
            List<String> epochs,
            List<Map<String, String>> rows,
            List<Map<String, String>> log)
            implements TableState {
        @Override
        public boolean isClaimed() {
            return false;
        }

        @Override
        public boolean isDropping() {
            return false;
        }

        @Override
        public boolean isVisible() {
            return true;
        }
    }

    private Optional<Version> current() {
        return Optional.ofNullable((Version) calls.make("read", () -> contents.tables.get(name), () -> {}));
    }

    @Override
    public Optional<TableState> state() {
        return current().map(TableState.class::cast);
    }

    @Override
    public byte[] readStateFile(String file) {
        return contents.files.get(file);
    }

    @Override
    public Optional<List<String>> epochs() {
        return current().map(Version::epochs);
    }

    @Override
    public TableWriter open(WriteRequest request) {
        return new Writer(request.keys(), current().orElseGet(() -> empty(request.epochs())), false);
    }

    @Override
    public TableWriter openDryRun(WriteRequest request) {
        boolean asNew = request.intent() == WriteRequest.Intent.REBUILD;
        return new Writer(request.keys(), current().filter(any -> !asNew).orElseGet(() -> empty(List.of())), true);
    }

    private static Version empty(List<String> epochs) {
        return new Version(Json.MAPPER.nullNode(), UUID.randomUUID().toString(), 0, epochs, List.of(), List.of());
    }

    @Override
    public void drop(String forEpoch) {
        contents.tables.computeIfPresent(
                name, (same, version) -> forEpoch != null && version.epochs.contains(forEpoch) ? version : null);
    }

    @Override
    public void read(Schema schema, Consumer<Batch> consumer) {
        for (Map<String, String> row : current().orElseThrow().rows) {
            Batch batch = new Batch(schema.columns().stream()
                    .map(column -> {
                        ValueWriter value = new ValueWriter(column.type());
                        Optional.ofNullable(row.get(column.name())).ifPresentOrElse(value::putString, value::putNull);
                        return value.vector();
                    })
                    .toArray(Vector[]::new));
            batch.endRow(Batch.UNDATED, false);
            consumer.accept(batch);
        }
    }

    @Override
    public void archive(Storage copies, Instant keepFrom, Cancellation cancellation) {
        throw new Failure("Tables in memory have no files to archive.");
    }

    private <T> String put(Map<String, T> place, T content) {
        String file = UUID.randomUUID().toString();
        calls.make("stage", () -> place.put(file, content), () -> {});
        return file;
    }

    private final class Writer implements TableWriter {
        private final List<String> keys;
        private final boolean dryRun;
        private Version seen;

        Writer(List<String> keys, Version seen, boolean dryRun) {
            this.keys = keys;
            this.seen = seen;
            this.dryRun = dryRun;
        }

        @Override
        public JsonNode checkpoint() {
            return seen.checkpoint;
        }

        @Override
        public String stage(Path file) {
            return put(contents.files, Unchecked.get(() -> Files.readAllBytes(file)));
        }

        @Override
        public void fetch(String file, Path to) {
            Unchecked.get(() -> Files.write(to, readStateFile(file)));
        }

        @Override
        public ChangeWriter newChanges(Schema schema, TempFolder temp) {
            return new Changes(schema);
        }

        @Override
        public StagedChanges stageColumns(Schema schema, TempFolder temp) {
            return StagedChanges.NONE;
        }

        @Override
        public void commit(StagedChanges changes, JsonNode checkpoint, List<String> stateFiles, boolean last) {
            List<Map<String, String>> upserts = rowsOf(changes.upserts()).toList();
            Map<List<String>, Map<String, String>> rows = new LinkedHashMap<>();
            seen.rows.forEach(row -> rows.put(keyOf(row), row));
            rowsOf(changes.deletes()).forEach(row -> rows.remove(keyOf(row)));
            upserts.forEach(row -> rows.put(keyOf(row), row));
            Version before = seen;
            Version after = new Version(
                    checkpoint,
                    before.generation,
                    before.files + changes.files(),
                    before.epochs,
                    List.copyOf(rows.values()),
                    Stream.concat(before.log.stream(), upserts.stream()).toList());
            Supplier<Object> swap = () -> before.checkpoint.isNull()
                    ? contents.tables.putIfAbsent(name, after) == null
                    : contents.tables.replace(name, before, after);
            if (!dryRun && !(boolean) calls.make("commit", swap, () -> {})) {
                throw TableHeldException.overtaken(name);
            }
            seen = after;
        }

        private Stream<Map<String, String>> rowsOf(List<String> files) {
            return files.stream().flatMap(file -> contents.staged.get(file).stream());
        }

        private List<String> keyOf(Map<String, String> row) {
            return keys.stream().map(row::get).toList();
        }

        @Override
        public void claim() {}

        @Override
        public void keepAlive() {}

        @Override
        public void close() {}
    }

    private final class Changes implements ChangeWriter {
        private final Schema schema;
        private final List<Map<String, String>> upserts = new ArrayList<>();
        private final List<Map<String, String>> deletes = new ArrayList<>();

        Changes(Schema schema) {
            this.schema = schema;
        }

        @Override
        public void write(Batch batch, RowChanges changes) {
            copy(batch, changes.upserts(), upserts);
            copy(batch, changes.deletes(), deletes);
        }

        private void copy(Batch batch, RowSelection chosen, List<Map<String, String>> to) {
            for (int row : Arrays.copyOf(chosen.rows(), chosen.size())) {
                Map<String, String> values = new LinkedHashMap<>();
                for (int column = 0; column < schema.columns().size(); column++) {
                    ValueWriter text = new ValueWriter(ColumnType.STRING);
                    Values.copy(schema.type(column), batch.columns()[column], row, text);
                    values.put(schema.names().get(column), Values.string(text.vector(), 0));
                }
                to.add(values);
            }
        }

        @Override
        public StagedChanges finish() {
            return new StagedChanges(stage(deletes), stage(upserts), deletes.size() + upserts.size(), 0);
        }

        private List<String> stage(List<Map<String, String>> rows) {
            return rows.isEmpty() ? List.of() : List.of(put(contents.staged, rows));
        }

        @Override
        public void close() {}
    }
}
