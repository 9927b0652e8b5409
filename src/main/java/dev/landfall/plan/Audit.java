package dev.landfall.plan;

import dev.landfall.table.Column;
import dev.landfall.table.ColumnType;
import java.time.Instant;
import java.util.List;

/** The columns that {@code auditColumns} adds, and their values in one run. */
public record Audit(Instant ingestedAt, String sourceSystem, String sourceTable, String runId) {
    public static final List<Column> COLUMNS = List.of(
            new Column("_ingested_at_utc", ColumnType.TIMESTAMP),
            new Column("_source_system", ColumnType.STRING),
            new Column("_source_table", ColumnType.STRING),
            new Column("_pipeline_run_id", ColumnType.STRING));

    /** In the order of {@link #COLUMNS}. */
    public List<String> values() {
        return List.of(ingestedAt.toString(), sourceSystem, sourceTable, runId);
    }
}
