package dev.landfall.target.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.data.Batch;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.LongVector;
import dev.landfall.data.Schema;
import dev.landfall.data.TableName;
import dev.landfall.data.WriteMode;
import dev.landfall.parquet.FileLimits;
import dev.landfall.storage.LocalStorage;
import dev.landfall.support.DeltaReader;
import dev.landfall.support.Landed;
import dev.landfall.target.ChangeWriter;
import dev.landfall.target.ClaimHolder;
import dev.landfall.target.RowChanges;
import dev.landfall.target.TableWriter;
import dev.landfall.target.TargetContract;
import dev.landfall.target.TargetTable;
import dev.landfall.target.WriteOptions;
import dev.landfall.target.WriteRequest;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Json;
import dev.landfall.util.TempFolder;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Through the target alone, since whole runs would take minutes. */
class ManyRunsTest {
    private static final Schema SCHEMA =
            new Schema(List.of(new Column("id", ColumnType.LONG), new Column("run", ColumnType.LONG)), List.of("id"));
    private static final int RUNS = Integer.getInteger("runs", 250);

    @TempDir
    Path folder;

    @AutoClose
    private final TempFolder temp = new TempFolder();

    private final AtomicInteger calls = new AtomicInteger();

    private TargetTable table(Duration later) {
        TargetContract.Calls counted = (name, call, halfDone) -> {
            calls.incrementAndGet();
            return call.get();
        };
        DeltaSettings settings = new DeltaSettings(
                Optional.of(folder),
                Optional.empty(),
                new FileLimits(1_000_000, 1 << 27),
                100,
                null,
                Duration.ofDays(7));
        Lakehouse lakehouse = new Lakehouse(
                counted.around(new LocalStorage(folder)),
                settings,
                "p",
                ClaimHolder.thisProcess(),
                Clock.offset(Clock.systemUTC(), later));
        return new DeltaTarget(lakehouse, null).table(new TableName(null, "t"));
    }

    private void upsert(TargetTable table, long run, long... ids) {
        Batch batch = new Batch(SCHEMA.newVectors());
        for (long id : ids) {
            ((LongVector) batch.columns()[0]).add(id);
            ((LongVector) batch.columns()[1]).add(run);
            batch.endRow(Batch.UNDATED, false);
        }
        RowChanges changes = new RowChanges();
        changes.reset(ids.length);
        try (TableWriter writer = table.open(new WriteRequest(
                SCHEMA.keys(),
                new WriteOptions(WriteMode.MERGE, false),
                List.of(),
                WriteRequest.Intent.CONTINUE,
                new Cancellation()))) {
            writer.declare(SCHEMA, false, null);
            try (ChangeWriter slice = writer.newChanges(SCHEMA, temp)) {
                slice.write(batch, changes);
                writer.commit(slice.finish(), Json.MAPPER.createObjectNode().put("run", run), List.of(), true);
            }
            assertThat(writer.notes()).isEmpty();
        }
    }

    @Test
    void smallRunsLeaveFewFilesAndCostNoMoreStorageCalls() {
        TargetTable table = table(Duration.ZERO);
        Random random = new Random(1);
        Map<Long, Long> expected = new HashMap<>();
        List<Integer> callsSoFar = new ArrayList<>();
        for (long run = 1; run <= RUNS; run++) {
            long old = random.nextLong(run);
            upsert(table, run, old, run);
            expected.putAll(Map.of(old, run, run, run));
            callsSoFar.add(calls.get());
        }

        DeltaReader reader = new DeltaReader(folder.resolve("t"));
        assertThat(reader.rows())
                .containsExactlyInAnyOrderElementsOf(expected.entrySet().stream()
                        .map(row -> row.getKey() + "|" + row.getValue())
                        .toList());
        assertThat(reader.files()).hasSizeLessThan(30);
        assertThat(callsSoFar.get(RUNS - 1) - callsSoFar.get(RUNS - 61))
                .isLessThan((callsSoFar.get(79) - callsSoFar.get(19)) * 5 / 4);
        assertThat(DeltaInspector.inspect(new LocalStorage(folder))
                        .orElseThrow()
                        .findings())
                .isEmpty();
    }

    @Test
    void theLogIsCleanedUpBehindAnOldCheckpoint() {
        LongStream.range(0, 12).forEach(run -> upsert(table(Duration.ZERO), run, 0));
        assertThat(folder.resolve("t/_delta_log/" + "0".repeat(20) + ".json")).exists();

        LongStream.range(12, 22).forEach(run -> upsert(table(Duration.ofDays(31)), run, 0));

        assertThat(new Landed(folder.resolve("t/_delta_log")).names())
                .map(name -> name.replaceFirst("^0+", ""))
                .containsExactly("20.checkpoint.parquet", "20.json", "21.json", "_last_checkpoint");
        assertThat(new DeltaReader(folder.resolve("t")).rows()).containsExactly("0|21");
    }
}
