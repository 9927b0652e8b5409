package dev.landfall.target.delta;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.Batch;
import dev.landfall.data.Schema;
import dev.landfall.data.TableName;
import dev.landfall.fabric.Fabric;
import dev.landfall.storage.Storage;
import dev.landfall.target.ArchiveFolder;
import dev.landfall.target.TableState;
import dev.landfall.target.TableWriter;
import dev.landfall.target.TargetTable;
import dev.landfall.target.WriteOptions;
import dev.landfall.target.WriteRequest;
import dev.landfall.target.delta.log.TableSchema;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Failure;
import dev.landfall.util.Formats;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** One table of a Lakehouse. {@code fabric} is present if that is in Fabric. */
record DeltaTable(TableName name, Lakehouse lakehouse, Optional<Fabric> fabric) implements TargetTable {
    private record State(
            DeltaState stored, long latest, @Override boolean isClaimed) implements TableState {
        @Override
        public JsonNode checkpoint() {
            return stored.checkpoint();
        }

        @Override
        public String generation() {
            return stored.generation();
        }

        @Override
        public long files() {
            return stored.files();
        }

        @Override
        public boolean isDropping() {
            return false;
        }

        @Override
        public boolean isVisible() {
            return true;
        }

        @Override
        public Optional<Long> version() {
            return Optional.of(latest);
        }

        @Override
        public boolean keepsHistory() {
            return stored.keepsHistory();
        }
    }

    private DeltaFolder folder() {
        return lakehouse.folder(name);
    }

    private DeltaFolder.Head ours() {
        DeltaFolder.Head head = folder().head(lakehouse.pipeline());
        if (head.snapshot().exists() && head.state().isEmpty()) {
            throw folder().notOurs();
        }
        return head;
    }

    /** Claims first: where none is seen, the log that is read next has every commit of the writers that have gone. */
    @Override
    public Optional<TableState> state() {
        boolean claimed = folder().ownFiles().stream().anyMatch(file -> file.startsWith(DeltaFolder.CLAIM_PREFIX));
        DeltaFolder.Head head = ours();
        return head.state().map(stored -> new State(stored, head.snapshot().version(), claimed));
    }

    @Override
    public byte[] readStateFile(String file) {
        return folder().storage()
                .read(folder().ownPath(file))
                .orElseThrow(() -> folder().missing(file, lakehouse.pipeline()));
    }

    @Override
    public Optional<List<String>> epochs() {
        return folder().head(lakehouse.pipeline()).state().map(DeltaState::epochs);
    }

    @Override
    public TableWriter open(WriteRequest request) {
        TableSession session = new TableSession(
                lakehouse,
                folder(),
                () -> TableAccess.open(lakehouse, folder(), request),
                false,
                request.cancellation());
        try {
            if (request.intent() == WriteRequest.Intent.CONTINUE) {
                session.settle();
            }
        } catch (Failure e) {
            session.close();
            throw e;
        }
        return new DeltaWriter(session, request.options());
    }

    @Override
    public TableWriter openDryRun(WriteRequest request) {
        boolean asNew = request.intent() == WriteRequest.Intent.REBUILD;
        return new DryRunWriter(lakehouse, folder(), asNew ? null : TableAccess.open(lakehouse, folder(), request));
    }

    @Override
    public boolean remove() {
        Storage storage = lakehouse.storage();
        String path = folder().log().table();
        Optional<String> tag = storage.folderTag(path);
        if (tag.isEmpty() || ours().state().isEmpty()) {
            return false;
        }
        Lakehouse.tablesBelow(storage, path).findFirst().ifPresent(inner -> {
            throw new Failure(
                    "The table %s lies inside the folder of %s, so nothing was dropped. Drop or move that one first."
                            .formatted(inner, name));
        });
        new Uploads(lakehouse, folder(), false).requireUnclaimed(folder().ownFiles());
        return storage.deleteFolder(path, tag.get());
    }

    @Override
    public void read(Schema schema, Consumer<Batch> consumer) {
        DeltaFolder.Head head = folder().head(lakehouse.pipeline());
        BiConsumer<Schema, Consumer<Batch>> all =
                (columns, rows) -> new DataFiles(folder()).read(head.snapshot(), columns, rows);
        if (head.state().filter(DeltaState::keepsHistory).isPresent()) {
            HistoryColumns.readCurrent(TableSchema.renamed(schema), all, consumer);
        } else {
            all.accept(TableSchema.renamed(schema), consumer);
        }
    }

    @Override
    public void archive(Storage copies, Instant keepFrom, Cancellation cancellation) {
        ArchiveFolder archive = new ArchiveFolder(copies, lakehouse.pipeline(), name, keepFrom);
        ours().state().ifPresent(state -> new ChangeArchive(folder(), archive).catchUp(state, cancellation));
        archive.removeOldDays();
    }

    @Override
    public String maintain(WriteOptions options, boolean vOrder, Cancellation cancellation) {
        if (ours().state().isEmpty()) {
            return "nothing to do, since the table has not landed";
        }
        Supplier<TableAccess> opener = () -> {
            DeltaFolder.Head head = ours();
            return TableAccess.continuing(
                    head.snapshot(), head.state().orElseThrow(folder()::notOurs), folder(), false, cancellation);
        };
        String done;
        try (TableSession session = new TableSession(lakehouse, folder(), opener, true, cancellation)) {
            session.settle();
            FileChanges joined = new Compaction(session).joinAll(options.deletionVectors());
            Vacuum.Removed removed = new Vacuum(session).run();
            done = "compacted %s into %s, vacuumed %s (%s KiB); %s left"
                    .formatted(
                            Formats.count(joined.removed().size(), "file"),
                            Formats.number(joined.added().size()),
                            Formats.count(removed.files(), "file"),
                            Formats.number((removed.bytes() + 1023) / 1024),
                            Formats.count(session.table().snapshot().live().size(), "live file"));
            done = String.join(
                    ". ",
                    Stream.concat(Stream.of(done), session.notes().stream()).toList());
        }
        if (vOrder && fabric.isPresent()) {
            fabric.get().applyVOrder(lakehouse.settings().qualified(name), cancellation);
            return done + "; Fabric has applied V-Order";
        }
        return done;
    }
}
