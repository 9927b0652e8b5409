package dev.landfall.target.delta;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.Schema;
import dev.landfall.data.WriteMode;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.target.ChangeWriter;
import dev.landfall.target.ForeignEdit;
import dev.landfall.target.StagedChanges;
import dev.landfall.target.TableWriter;
import dev.landfall.target.Versioning;
import dev.landfall.target.WriteOptions;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.target.delta.log.Metadata;
import dev.landfall.target.delta.log.Protocol;
import dev.landfall.target.delta.log.Snapshot;
import dev.landfall.util.Failure;
import dev.landfall.util.Secret;
import dev.landfall.util.TempFolder;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns one pass's changes into versions of a Delta table. */
final class DeltaWriter implements TableWriter {
    private final TableSession session;
    private final WriteOptions options;
    private final StagedFiles staged;

    /** Files of this writer that no later commit of it need look into. */
    private final Set<String> disjoint = new HashSet<>();

    private volatile @Nullable Schema declared;
    private volatile @Nullable Versioning versioning;
    private boolean keysComeOnce;

    DeltaWriter(TableSession session, WriteOptions options) {
        this.session = session;
        this.options = options;
        this.staged = new StagedFiles(session, options.mode() == WriteMode.OVERWRITE);
    }

    @Override
    public JsonNode checkpoint() {
        return session.table().state().checkpoint();
    }

    @Override
    public void declare(Schema schema, boolean comeOnce, @Nullable Versioning newVersioning) {
        versioning = newVersioning;
        declared = session.table()
                .accept(
                        newVersioning == null ? schema : HistoryColumns.addedTo(schema),
                        session.folder(),
                        session.notes());
        keysComeOnce = comeOnce;
    }

    @Override
    public boolean needsCommit() {
        return session.table().adopts();
    }

    @Override
    public Optional<ForeignEdit> foreignEdit() {
        return Optional.ofNullable(session.table().edit());
    }

    @Override
    public List<String> notes() {
        return List.copyOf(session.notes());
    }

    @Override
    public Optional<Long> rows() {
        return Optional.of(session.table().state().contents().rows());
    }

    @Override
    public void claim() {
        session.uploads().claim();
    }

    @Override
    public String stage(Path file) {
        return session.uploads().own(file).substring(DeltaFolder.OURS.length() + 1);
    }

    @Override
    public void fetch(String name, Path to) {
        session.folder().fetch(name, to, session.lakehouse().pipeline());
    }

    @Override
    public ChangeWriter newChanges(Schema schema, TempFolder temp) {
        return DeltaChanges.of(
                requireNonNull(declared),
                versioning,
                session.lakehouse().settings().limits(),
                temp,
                staged);
    }

    /** The log has the columns, so no file is needed. */
    @Override
    public StagedChanges stageColumns(Schema schema, TempFolder temp) {
        return StagedChanges.NONE;
    }

    @Override
    public void commit(StagedChanges changes, JsonNode checkpoint, List<String> stateFiles, boolean last) {
        FileChanges upserts = staged.take(changes.upserts());
        List<AddFile> deletes = staged.take(changes.deletes()).added();
        Snapshot before = session.table().snapshot();
        boolean rebuilds = before.exists() && !session.table().state().isCommitted();
        Commit done;
        try (TempFolder temp = new TempFolder()) {
            done = session.commit(table -> {
                Metadata metadata = metadata(table);
                Protocol protocol = options.deletionVectors()
                        ? table.snapshot().protocol().withDeletionVectors()
                        : table.snapshot().protocol();
                boolean replaces =
                        options.mode() == WriteMode.OVERWRITE || !table.state().isCommitted();
                Merge.Result merged = replaces
                        ? new Merge.Result(
                                upserts,
                                new FileChanges(table.snapshot().files(), List.of(), RowChecksums.Total.NONE, true))
                        : merge(table, metadata, upserts, deletes, temp);
                FileChanges files = merged.upserts().plus(merged.earlier());
                Commit.Landed landed = new Commit.Landed(
                        deletes.stream().map(AddFile::path).toList(),
                        merged.upserts().added().stream().map(AddFile::path).toList());
                // Steps go by the count of files, so emptying a table counts as one, as do a repair and a new column.
                boolean differs = !files.removed().isEmpty()
                        || table.adopts()
                        || (table.snapshot().exists()
                                && !metadata.schema()
                                        .fields()
                                        .equals(table.snapshot()
                                                .metadata()
                                                .schema()
                                                .fields()));
                int counted = Math.max(changes.files(), differs ? 1 : 0);
                DeltaState state = table.state()
                        .with((replaces
                                        ? DeltaState.Contents.EMPTY
                                        : table.state().contents())
                                .after(files))
                        .withCheckpoint(checkpoint, stateFiles, counted);
                String operation = replaces || options.mode() == WriteMode.APPEND ? "WRITE" : "MERGE";
                return new Commit(operation, protocol, metadata, files, true, state, landed);
            });
        }
        if (keysComeOnce) {
            disjoint.addAll(done.landed().upserts());
        }
        if (rebuilds) {
            session.notes()
                    .add("Its earlier rows can be read with: landfall query --as-of %d (and --target, for a named one)"
                            .formatted(before.version()));
        }
        if (last) {
            compact();
            session.close();
        }
    }

    private Metadata metadata(TableAccess table) {
        Metadata metadata = table.metadata(session.lakehouse().now())
                .retainingAtLeast(session.lakehouse().settings().retention());
        metadata = metadata.with(table.including(requireNonNull(declared), metadata, session.folder()));
        return options.deletionVectors() ? metadata.with(Metadata.ENABLE_DELETION_VECTORS, "true") : metadata;
    }

    private Merge.Result merge(
            TableAccess table, Metadata metadata, FileChanges upserts, List<AddFile> deletes, TempFolder temp) {
        Schema schema = table.columns(metadata, session.folder());
        List<AddFile> live = table.snapshot().files().stream()
                .filter(file -> !disjoint.contains(file.path()))
                .toList();
        Merge merge = new Merge(session, schema, options.deletionVectors(), temp);
        if (versioning != null) {
            return new HistoryMerge(merge, versioning).apply(upserts, deletes, live);
        }
        List<AddFile> changes =
                Stream.concat(deletes.stream(), upserts.added().stream()).toList();
        return new Merge.Result(upserts, schema.keyed() ? merge.removeKeysOf(changes, live) : FileChanges.NONE);
    }

    /** The rows have landed whatever becomes of this, and the next run tries again. */
    private void compact() {
        try {
            new Compaction(session).joinAlike();
        } catch (Failure e) {
            session.notes()
                    .add("The rows have landed, but small files are left for a later run to compact. "
                            + Secret.redact(e.getMessage()));
        }
    }

    @Override
    public void keepAlive() {
        session.uploads().keepAlive();
    }

    @Override
    public void close() {
        session.close();
    }
}
