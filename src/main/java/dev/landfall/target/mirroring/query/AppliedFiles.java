package dev.landfall.target.mirroring.query;

import static dev.landfall.util.duckdb.DuckDb.identifier;
import static java.util.stream.Collectors.joining;

import dev.landfall.storage.LocalStorage;
import dev.landfall.target.mirroring.FileDetection;
import dev.landfall.target.mirroring.LandedTable;
import dev.landfall.target.mirroring.RowMarker;
import dev.landfall.target.mirroring.TableMetadata;
import dev.landfall.util.duckdb.DuckDb;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The SQL that applies a table's files as Fabric does: in order, each row by its marker. */
final class AppliedFiles {
    private static final String POSITION = "__landfall_position";
    private static final String MARKER = identifier(RowMarker.COLUMN);

    private AppliedFiles() {}

    /** Empty for a table that has no file yet. */
    static Optional<String> select(DuckDb duck, LocalStorage storage, LandedTable table) throws SQLException {
        TableMetadata metadata = metadataOf(table);
        List<Path> files = inOrder(storage, table, metadata);
        if (files.isEmpty()) {
            return Optional.empty();
        }
        String source = DuckDb.readParquet(files);
        Map<String, String> types = duck.describe("FROM " + source);
        String columns = types.entrySet().stream()
                .filter(column -> !column.getKey().equals(RowMarker.COLUMN))
                .map(column -> asInFabric(column.getKey(), column.getValue()))
                .collect(joining(", "));
        if (metadata.keyColumns().isEmpty()) {
            return Optional.of("SELECT " + columns + " FROM " + source + " r");
        }
        String byDefault = metadata.upsertByDefault() ? "4" : "0";
        String marker = types.containsKey(RowMarker.COLUMN) ? "coalesce(" + MARKER + ", " + byDefault + ")" : byDefault;
        List<String> keys =
                metadata.keyColumns().stream().map(DuckDb::identifier).toList();
        // Every marker but insert replaces all earlier rows of its key.
        return Optional.of("""
                WITH numbered AS NOT MATERIALIZED (SELECT *, row_number() OVER () AS %1$s FROM %2$s)
                SELECT %3$s FROM numbered r
                JOIN (SELECT %4$s, max(%1$s) FILTER (%5$s <> 0) AS %1$s FROM numbered GROUP BY ALL) replaced ON %6$s
                WHERE r.%1$s - coalesce(replaced.%1$s, 0) >= 0 AND %5$s <> 2""".formatted(
                        POSITION,
                        source,
                        columns,
                        String.join(", ", keys),
                        marker,
                        keys.stream()
                                .map(key -> "r." + key + " IS NOT DISTINCT FROM replaced." + key)
                                .collect(joining(" AND "))));
    }

    static TableMetadata metadataOf(LandedTable table) {
        return table.metadata().orElseThrow(() -> new IllegalArgumentException("it has no " + TableMetadata.FILE));
    }

    static List<Path> inOrder(LocalStorage storage, LandedTable table, TableMetadata metadata) {
        List<LandedTable.DataFile> files = table.files(metadata.detection());
        if (metadata.detection() == FileDetection.SEQUENTIAL) {
            refuseGaps(files);
        }
        return files.stream().map(file -> storage.resolve(file.path())).toList();
    }

    /** Fabric's SQL endpoint shows a timestamp as its reading in UTC. */
    private static String asInFabric(String name, String type) {
        String column = "r." + identifier(name);
        return type.equals("TIMESTAMP WITH TIME ZONE")
                ? "make_timestamp(epoch_us(" + column + ")) AS " + identifier(name)
                : column;
    }

    private static void refuseGaps(List<LandedTable.DataFile> files) {
        for (int index = 0; index < files.size(); index++) {
            if (files.get(index).number().orElse(-1) != index + 1) {
                throw new IllegalArgumentException("file %d is missing, and %s stands in its place"
                        .formatted(index + 1, files.get(index).item().name()));
            }
        }
    }
}
