package dev.landfall.load;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.BadRow;
import dev.landfall.data.Batch;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Schema;
import dev.landfall.data.TableName;
import dev.landfall.data.ValueWriter;
import dev.landfall.data.Vector;
import dev.landfall.data.WriteMode;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.target.ChangeWriter;
import dev.landfall.target.RowChanges;
import dev.landfall.target.StagedChanges;
import dev.landfall.target.TableState;
import dev.landfall.target.TableWriter;
import dev.landfall.target.Target;
import dev.landfall.target.TargetTable;
import dev.landfall.target.WriteOptions;
import dev.landfall.target.WriteRequest;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import dev.landfall.util.TempFolder;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.time.Instant;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The table {@code NAME_rejects}. Each commit also stores an id for every row that it has, so that none comes twice. */
public record RejectsTable(Target target, TableName name) {

    private static final Schema SCHEMA = new Schema(
            List.of(
                    new Column("_run_id", ColumnType.STRING),
                    new Column("_rejected_at_utc", ColumnType.TIMESTAMP),
                    new Column("_location", ColumnType.STRING),
                    new Column("_column", ColumnType.STRING),
                    new Column("_reason", ColumnType.STRING),
                    new Column("_record", ColumnType.STRING)),
            List.of());

    /** Its checkpoint. The file {@code rejectIds} has eight bytes for each row. The names of these components are the state format. */
    public record Stored(long rowsSent, String rejectIds) {}

    public static RejectsTable of(Target target, TableSpec table) {
        return new RejectsTable(target, table.target().rejects());
    }

    public long rows() {
        return stored().map(Stored::rowsSent).orElse(0L);
    }

    /** Sorted. */
    long[] ids() {
        return idsOf(stored());
    }

    private Optional<Stored> stored() {
        return target.table(name).state().map(TableState::checkpoint).flatMap(this::parse);
    }

    private Optional<Stored> parse(JsonNode checkpoint) {
        if (!checkpoint.isNull() && !checkpoint.has("rejectIds")) {
            throw new Failure(
                    "The bad rows would go to %s, which another route has landed. Give one of the two another targetTable."
                            .formatted(name));
        }
        return Optional.ofNullable(Json.MAPPER.convertValue(checkpoint, Stored.class));
    }

    private long[] idsOf(Optional<Stored> stored) {
        LongBuffer bytes = ByteBuffer.wrap(stored.map(Stored::rejectIds)
                        .map(target.table(name)::readStateFile)
                        .orElse(new byte[0]))
                .asLongBuffer();
        long[] ids = new long[bytes.remaining()];
        bytes.get(ids);
        return ids;
    }

    /** Commits those of the rows, by their ids, that it does not have. Returns how many rows it has then. */
    long append(Map<Long, BadRow> rows, RunContext run) {
        WriteRequest request = new WriteRequest(
                List.of(),
                new WriteOptions(WriteMode.APPEND, false),
                List.of(),
                WriteRequest.Intent.CONTINUE,
                run.cancellation());
        try (TempFolder temp = new TempFolder();
                TableWriter writer = target.table(name).open(request)) {
            long[] known = idsOf(parse(writer.checkpoint()));
            List<Long> fresh = rows.keySet().stream()
                    .filter(id -> Arrays.binarySearch(known, id) < 0)
                    .toList();
            if (fresh.isEmpty()) {
                return known.length;
            }
            writer.declare(SCHEMA, false, null);
            StagedChanges staged =
                    stage(fresh.stream().map(rows::get).toList(), writer.newChanges(SCHEMA, temp), run.id());
            ByteBuffer all = ByteBuffer.allocate((known.length + fresh.size()) * Long.BYTES);
            LongStream.concat(LongStream.of(known), fresh.stream().mapToLong(Long::longValue))
                    .sorted()
                    .forEach(all::putLong);
            Stored after = new Stored(
                    (long) known.length + fresh.size(), writer.stage(Files.write(temp.newFile(), all.array())));
            writer.commit(staged, Json.MAPPER.valueToTree(after), List.of(after.rejectIds), true);
            return after.rowsSent;
        } catch (IOException e) {
            throw TempFolder.failure(e);
        }
    }

    private static StagedChanges stage(List<BadRow> rows, ChangeWriter out, String runId) {
        ValueWriter[] writers = SCHEMA.columns().stream()
                .map(column -> new ValueWriter(column.type()))
                .toArray(ValueWriter[]::new);
        Batch batch = new Batch(Stream.of(writers).map(ValueWriter::vector).toArray(Vector[]::new));
        RowChanges changes = new RowChanges();
        String now = Instant.now().toString();
        try (out) {
            for (Iterator<BadRow> rest = rows.iterator(); rest.hasNext(); batch.clear()) {
                while (rest.hasNext() && !batch.isFull()) {
                    BadRow row = rest.next();
                    String location = (row.file().isEmpty() ? "" : row.file() + ", ")
                            + row.location().full();
                    List<@Nullable String> values =
                            Arrays.asList(runId, now, location, row.column(), row.reason(), row.record());
                    IntStream.range(0, writers.length).forEach(column -> put(values.get(column), writers[column]));
                    batch.endRow(Batch.UNDATED, false);
                }
                changes.reset(batch.rows());
                out.write(batch, changes);
            }
            return out.finish();
        }
    }

    /** Through bytes, since a key that was cut short may end in half a character. */
    private static void put(@Nullable String text, ValueWriter to) {
        if (text == null) {
            to.putNull();
        } else {
            byte[] utf8 = text.getBytes(UTF_8);
            to.putUtf8(utf8, 0, utf8.length);
        }
    }

    /** Returns whether it was there. A table of that name which is not one of rejects stays. */
    public boolean remove() {
        TargetTable table = target.table(name);
        boolean isOurs = table.state()
                .filter(state -> state.checkpoint().has("rejectIds"))
                .isPresent();
        if (isOurs) {
            table.remove();
        }
        return isOurs;
    }
}
