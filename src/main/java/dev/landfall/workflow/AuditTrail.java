package dev.landfall.workflow;

import dev.landfall.load.Counts;
import dev.landfall.pipeline.AuditSpec;
import dev.landfall.source.jdbc.Database;
import dev.landfall.source.jdbc.SourceName;
import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.sql.SqlBatch;
import dev.landfall.sql.SqlCall;
import dev.landfall.status.Outcome;
import dev.landfall.target.PipelineFiles;
import dev.landfall.target.StateFormat;
import dev.landfall.util.Cleanup;
import dev.landfall.util.Failure;
import dev.landfall.util.Formats;
import dev.landfall.util.Json;
import dev.landfall.util.Secret;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows that the audit table has yet to get, and the statements that append them. Thread-safe. */
public final class AuditTrail {
    /** While the database is down, a service keeps this many. */
    private static final int MOST_PENDING = 20_000;

    private final AuditSpec spec;
    private final Database database;
    private final String pipeline;
    private final PipelineFiles files;
    private final Deque<AuditRow> pending = new ArrayDeque<>();

    /** The files of earlier processes whose rows are pending. Null until they have been looked for. */
    private @Nullable List<String> takenOver;

    private int offered;
    private long dropped;
    private boolean exists;

    public AuditTrail(AuditSpec spec, Database database, PipelineFiles files, String pipeline) {
        this.files = files;
        this.spec = spec;
        this.database = database;
        this.pipeline = pipeline;
    }

    public synchronized void add(Run run, Outcome outcome) {
        if (pending.size() == MOST_PENDING) {
            dropped++;
            return;
        }
        pending.add(AuditRow.of(run, pipeline, outcome));
    }

    public synchronized boolean hasPending() {
        return !pending.isEmpty();
    }

    public SqlBatch append() {
        List<SqlCall> calls = new ArrayList<>(exists ? List.of() : creation(spec, database));
        // If this fails, the next try looks again.
        exists = false;
        synchronized (this) {
            takeOver();
            pending.forEach(row -> calls.add(row.insertInto(spec.table())));
            offered = pending.size();
        }
        return new SqlBatch(() -> database.begin(false), calls);
    }

    private String filePrefix() {
        return "_landfall_audit_" + pipeline + "@";
    }

    private void takeOver() {
        if (takenOver != null) {
            return;
        }
        try {
            List<String> names = files.list().stream()
                    .filter(name -> name.startsWith(filePrefix()))
                    .toList();
            List<AuditRow> rows = names.stream()
                    .flatMap(name -> files.read(name).stream()
                            .flatMap(
                                    content -> StateFormat.read(content, AuditRow.Waiting.class, name).rows().stream()))
                    .toList();
            pending.addAll(rows);
            takenOver = names;
        } catch (Failure e) {
            // They wait for a later try. That the target is down must reach the audit trail too.
        }
    }

    private void deleteTakenOver() {
        if (takenOver != null) {
            takenOver.forEach(name -> Cleanup.quietly(() -> files.delete(name)));
            takenOver = List.of();
        }
    }

    /** Stores the pending rows in the target. Says what went wrong, if anything did. */
    public synchronized Optional<String> keepPending() {
        try {
            if (!pending.isEmpty()) {
                files.write(
                        filePrefix() + UUID.randomUUID() + ".json",
                        Json.compact(new AuditRow.Waiting(StateFormat.VERSION, List.copyOf(pending))));
                pending.clear();
                offered = 0;
                deleteTakenOver();
            }
            return Optional.empty();
        } catch (Failure e) {
            return Optional.of("The audit trail will lack %s. %s"
                    .formatted(Formats.count(pending.size(), "run"), Secret.redact(e.getMessage())));
        }
    }

    /** All that a first run would do. */
    static List<SqlCall> trial(AuditSpec spec, Database database) {
        AuditRow row = new AuditRow(
                "check",
                "check",
                "check",
                "-",
                "-",
                Instant.now(),
                Instant.now(),
                null,
                null,
                null,
                Counts.NONE,
                "check",
                null);
        return Stream.concat(creation(spec, database).stream(), Stream.of(row.insertInto(spec.table())))
                .toList();
    }

    private static List<SqlCall> creation(AuditSpec spec, Database database) {
        List<SqlCall> calls = new ArrayList<>();
        Dialect dialect = database.dialect();
        if (!database.has(SourceName.parse(spec.table()))) {
            calls.add(SqlCall.of(
                    "Creating the audit table",
                    "CREATE TABLE %s (%s)"
                            .formatted(
                                    spec.table(),
                                    AuditRow.COLUMNS.formatted(dialect.timestampType(), dialect.longType()))));
        }
        if (!database.has(SourceName.parse(spec.view()))) {
            calls.add(SqlCall.of("Creating the audit view", """
                    CREATE VIEW %s AS
                    SELECT pipeline_name, table_id, target_table, watermark_to AS watermark, run_id, ended_at
                    FROM (SELECT r.*, ROW_NUMBER() OVER (PARTITION BY pipeline_name, table_id ORDER BY ended_at DESC) AS age
                          FROM %s r WHERE run_kind = 'table' AND pass_kind IS NOT NULL) latest
                    WHERE age = 1""".formatted(spec.view(), spec.table())));
        }
        return calls;
    }

    public synchronized void confirm(PlainWork work) {
        exists = true;
        IntStream.range(0, offered).forEach(each -> pending.remove());
        deleteTakenOver();
        long lost = dropped;
        dropped = 0;
        if (lost > 0) {
            throw new Failure(
                    "The audit trail lacks %d runs from while its database was down. No landed row is affected."
                            .formatted(lost));
        }
        work.done("appended " + offered + " rows");
    }
}
