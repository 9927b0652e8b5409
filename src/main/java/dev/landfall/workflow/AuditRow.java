package dev.landfall.workflow;

import dev.landfall.load.Counts;
import dev.landfall.load.Receipt;
import dev.landfall.sql.SqlCall;
import dev.landfall.status.Outcome;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One row of the audit table. The names of these components are the state format. */
public record AuditRow(
        String runId,
        String pipeline,
        String kind,
        String table,
        String target,
        Instant began,
        Instant ended,
        @Nullable String pass,
        @Nullable String from,
        @Nullable String watermark,
        Counts counts,
        String outcome,
        @Nullable String error) {

    /** Only what Fabric Warehouse has: no key, default or NVARCHAR. */
    static final String COLUMNS = """
            run_id VARCHAR(64), pipeline_name VARCHAR(128), run_kind VARCHAR(16), table_id VARCHAR(1200), target_table VARCHAR(1200), \
            started_at %1$s, ended_at %1$s, pass_kind VARCHAR(1200), watermark_from VARCHAR(128), watermark_to VARCHAR(128), \
            rows_read %2$s, rows_sent %2$s, rows_deleted %2$s, outcome VARCHAR(16), error_text VARCHAR(4000)""";

    private static final String NAMES = COLUMNS.replaceAll(" (VARCHAR\\(\\d+\\)|%\\d\\$s)", "");
    private static final int LONGEST_TEXT = 1000;
    private static final int LONGEST_NAME = 300;

    /** The rows that a process could not append before it ended. */
    public record Waiting(int format, List<AuditRow> rows) {}

    static AuditRow of(Run run, String pipeline, Outcome outcome) {
        Receipt receipt = outcome.receipt();
        return new AuditRow(
                run.id(),
                pipeline,
                outcome.kind().toString(),
                cut(outcome.table(), LONGEST_NAME),
                cut(outcome.target(), LONGEST_NAME),
                run.began(),
                Instant.now(),
                receipt == null ? null : cut(receipt.pass(), LONGEST_NAME),
                receipt == null ? null : receipt.from(),
                receipt == null ? null : receipt.watermark(),
                receipt == null ? Counts.NONE : receipt.counts(),
                outcome.status().toString(),
                outcome.message() == null ? null : cut(outcome.message(), LONGEST_TEXT));
    }

    /** PostgreSQL takes no NUL, and a row that it refuses would hold up all after it. */
    private static String cut(String text, int length) {
        return text.substring(0, Math.min(text.length(), length)).replaceAll("[\\p{Cc}\\p{Cs}]", " ");
    }

    SqlCall insertInto(String auditTable) {
        return SqlCall.of(
                "Writing the audit trail",
                "INSERT INTO %s (%s) VALUES (%s)".formatted(auditTable, NAMES, NAMES.replaceAll("\\w+", "?")),
                runId,
                pipeline,
                kind,
                table,
                target,
                utc(began),
                utc(ended),
                pass,
                from,
                watermark,
                counts.read(),
                counts.sent(),
                counts.deleted(),
                outcome,
                error);
    }

    private static LocalDateTime utc(Instant time) {
        return LocalDateTime.ofInstant(time.truncatedTo(ChronoUnit.MICROS), ZoneOffset.UTC);
    }
}
