package dev.landfall.target.delta;

import static dev.landfall.util.duckdb.DuckDb.identifier;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.Batch;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.DuckTypes;
import dev.landfall.data.LongVector;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.parquet.FileLimits;
import dev.landfall.parquet.RollingEncoder;
import dev.landfall.target.AsOf;
import dev.landfall.target.delta.log.AddFile;
import dev.landfall.target.delta.log.Features;
import dev.landfall.target.delta.log.LogListing;
import dev.landfall.target.delta.log.Snapshot;
import dev.landfall.target.delta.log.TableSchema;
import dev.landfall.target.query.SqlTable;
import dev.landfall.util.Failure;
import dev.landfall.util.duckdb.DuckDb;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import org.roaringbitmap.PeekableIntIterator;

/** The SQL by which DuckDB reads a Delta table as plain Parquet files, and so without an extension. */
record DeltaView(DeltaFolder folder, Optional<AsOf> asOf) implements SqlTable.Select {
    private static final Schema POSITIONS = new Schema(List.of(new Column("position", ColumnType.LONG)), List.of());

    @Override
    public Optional<String> in(DuckDb duck) {
        LogListing listing = folder.log().list();
        if (listing.latest() < 0) {
            return Optional.empty();
        }
        Snapshot snapshot = snapshot(listing);
        Features.unreadableRows(snapshot.metadata()).ifPresent(reason -> {
            throw new Failure(
                    "%s %s, which Landfall cannot read. Query it in Fabric.".formatted(folder.place(), reason));
        });
        List<JsonNode> fields = snapshot.metadata().schema().fields();
        List<String> parts = new ArrayList<>(List.of(fields.stream()
                .map(field -> "NULL"
                        + TableSchema.type(field)
                                .map(type ->
                                        "::" + (type.equals(ColumnType.TIMESTAMP) ? "TIMESTAMPTZ" : DuckTypes.of(type)))
                                .orElse("")
                        + " AS " + identifier(TableSchema.name(field)))
                .collect(joining(", ", "SELECT ", " WHERE false"))));
        List<Path> plain = new ArrayList<>();
        for (AddFile file : snapshot.files()) {
            Path local = onDisk(file, duck, snapshot);
            if (file.deletedRows() == 0) {
                plain.add(local);
            } else {
                parts.add(
                        "SELECT * EXCLUDE (file_row_number) FROM read_parquet(%s, file_row_number = true, hive_partitioning = false) WHERE file_row_number NOT IN (FROM %s)"
                                .formatted(DuckDb.path(local), DuckDb.readParquet(positions(file, duck))));
            }
        }
        if (!plain.isEmpty()) {
            parts.add("FROM " + DuckDb.readParquet(plain));
        }
        return Optional.of(fields.stream()
                .map(DeltaView::asInFabric)
                .collect(joining(", ", "SELECT ", " FROM (" + String.join(" UNION ALL BY NAME ", parts) + ")")));
    }

    private Snapshot snapshot(LogListing listing) {
        if (asOf.isEmpty()) {
            return folder.log().at(listing.latest(), listing);
        }
        NavigableMap<Long, Instant> commits = listing.commits();
        commits.headMap(listing.firstReadable()).clear();
        OptionalLong version = commits.entrySet().stream()
                .filter(commit -> asOf.get() instanceof AsOf.Time time
                        ? !commit.getValue().isAfter(time.instant())
                        : asOf.get().equals(new AsOf.Version(commit.getKey())))
                .mapToLong(Map.Entry::getKey)
                .max();
        if (version.isEmpty()) {
            throw new Failure(
                    commits.isEmpty()
                            ? folder.place() + " has no earlier versions. Leave out --as-of."
                            : "%s has only the versions from %d (%s) to %d. Give --as-of one of those."
                                    .formatted(
                                            folder.place(),
                                            commits.firstKey(),
                                            commits.firstEntry().getValue(),
                                            commits.lastKey()));
        }
        return folder.log().at(version.getAsLong(), listing);
    }

    private Path onDisk(AddFile file, DuckDb duck, Snapshot snapshot) {
        String path = new DataFiles(folder).path(file.location());
        Optional<Path> inPlace = folder.storage().localPath(path);
        Path local = inPlace.orElseGet(duck.temp()::newFile);
        if (inPlace.isPresent() ? !Files.exists(local) : !folder.storage().download(path, local)) {
            throw new Failure("Version %d of %s needs %s, which is gone. %s"
                    .formatted(
                            snapshot.version(),
                            folder.place(),
                            file.location(),
                            asOf.isPresent()
                                    ? "It has been vacuumed, so choose a later version."
                                    : "See: landfall inspect"));
        }
        return local;
    }

    /** The deletion vector, as files that DuckDB reads. */
    private List<Path> positions(AddFile file, DuckDb duck) {
        List<Path> files = new ArrayList<>();
        Batch batch = new Batch(POSITIONS.newVectors());
        RowSelection all = new RowSelection();
        try (RollingEncoder encoder = new RollingEncoder(
                POSITIONS,
                new FileLimits(Integer.MAX_VALUE, Long.MAX_VALUE),
                duck.temp(),
                done -> files.add(done.path()))) {
            for (PeekableIntIterator marked =
                            new DataFiles(folder).deleted(file).getIntIterator();
                    marked.hasNext();
                    batch.clear()) {
                LongVector column = (LongVector) batch.columns()[0];
                while (marked.hasNext() && column.size() < Batch.CAPACITY) {
                    column.add(marked.next());
                }
                all.setFirst(column.size());
                encoder.write(batch.columns(), all);
            }
            encoder.finish();
        }
        return files;
    }

    /** Fabric's SQL endpoint shows a timestamp as its reading in UTC. */
    private static String asInFabric(JsonNode field) {
        String name = identifier(TableSchema.name(field));
        return TableSchema.type(field).equals(Optional.of(ColumnType.TIMESTAMP))
                ? "make_timestamp(epoch_us(" + name + ")) AS " + name
                : name;
    }
}
