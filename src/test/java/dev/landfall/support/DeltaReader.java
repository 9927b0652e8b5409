package dev.landfall.support;

import static java.util.stream.Collectors.joining;

import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.Table;
import io.delta.kernel.data.ColumnarBatch;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.expressions.Predicate;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.utils.CloseableIterator;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;

/** A Delta table as Delta Kernel reads it, which shares no code with the product. */
public record DeltaReader(Path folder) {
    private static final Engine KERNEL = DefaultEngine.create(new Configuration());

    private Table table() {
        return Table.forPath(KERNEL, folder.toString());
    }

    private Snapshot latest() {
        return table().getLatestSnapshot(KERNEL);
    }

    public long version() {
        return latest().getVersion();
    }

    /** Each as its name and its type. */
    public List<String> columns() {
        return latest().getSchema().fields().stream()
                .map(field -> field.getName() + " " + typeOf(field))
                .toList();
    }

    private static String typeOf(StructField field) {
        return field.getDataType() instanceof DecimalType decimal
                ? "decimal(%d,%d)".formatted(decimal.getPrecision(), decimal.getScale())
                : field.getDataType().toString();
    }

    /** The names of the live data files. */
    public List<String> files() {
        return scanFiles(latest().getScanBuilder().build()).stream()
                .map(file ->
                        InternalScanFileUtils.getAddFileStatus(file).getPath().replaceFirst(".*/", ""))
                .toList();
    }

    /** Each as its values with bars between them. */
    public List<String> rows() {
        return rows(latest().getScanBuilder().build());
    }

    public List<String> rowsAt(long version) {
        return rows(
                table().getSnapshotAsOfVersion(KERNEL, version).getScanBuilder().build());
    }

    /** All rows of the files that their statistics do not rule out. */
    public List<String> rowsOfFilesAdmitting(Predicate filter) {
        return rows(latest().getScanBuilder().withFilter(filter).build());
    }

    private static List<Row> scanFiles(Scan scan) {
        return scan.getScanFiles(KERNEL).toInMemoryList().stream()
                .flatMap(batch -> batch.getRows().toInMemoryList().stream())
                .toList();
    }

    private static List<String> rows(Scan scan) {
        Row state = scan.getScanState(KERNEL);
        List<String> rows = new ArrayList<>();
        for (Row file : scanFiles(scan)) {
            List<FilteredColumnarBatch> batches = Unchecked.get(() -> {
                CloseableIterator<ColumnarBatch> stored = KERNEL.getParquetHandler()
                        .readParquetFiles(
                                Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                                ScanStateRow.getPhysicalDataReadSchema(state),
                                Optional.empty())
                        .map(FileReadResult::getData);
                return Scan.transformPhysicalData(KERNEL, state, file, stored).toInMemoryList();
            });
            batches.forEach(batch -> batch.getRows()
                    .toInMemoryList()
                    .forEach(row -> rows.add(IntStream.range(0, row.getSchema().length())
                            .mapToObj(column -> text(row, column))
                            .collect(joining("|")))));
        }
        return rows;
    }

    private static String text(Row row, int column) {
        if (row.isNullAt(column)) {
            return "NULL";
        }
        return switch (typeOf(row.getSchema().at(column))) {
            case "boolean" -> "" + row.getBoolean(column);
            case "integer" -> "" + row.getInt(column);
            case "long" -> "" + row.getLong(column);
            case "float" -> "" + row.getFloat(column);
            case "double" -> "" + row.getDouble(column);
            case "string" -> row.getString(column);
            case "binary" -> HexFormat.of().formatHex(row.getBinary(column));
            case "date" -> LocalDate.ofEpochDay(row.getInt(column)).toString();
            case "timestamp" ->
                Instant.EPOCH.plus(row.getLong(column), ChronoUnit.MICROS).toString();
            default -> row.getDecimal(column).toPlainString();
        };
    }
}
