package dev.landfall.target;

import static dev.landfall.target.WriteRequest.Intent.CONTINUE;
import static dev.landfall.target.WriteRequest.Intent.REBUILD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.Batch;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.LongVector;
import dev.landfall.data.Schema;
import dev.landfall.data.TableName;
import dev.landfall.data.WriteMode;
import dev.landfall.storage.Storage;
import dev.landfall.support.Unchecked;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Cleanup;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import dev.landfall.util.TempFolder;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What every target must do. Writers land the numbers 1 to 6; whatever happens to them, readers must get each once, in order. */
public abstract class TargetContract {
    protected static final TableName TABLE = new TableName("s", "t");
    private static final Schema SCHEMA = new Schema(List.of(new Column("id", ColumnType.LONG)), List.of("id"));
    private static final int LAST = 5;

    /** Each single fault is tried at every call. Their combinations are sampled, and {@code -Dseeds} samples more. */
    private static final int SEEDS = Integer.getInteger("seeds", 40);

    /** A target passes each call to its storage through this. {@code halfDone} leaves what an interrupted call would. */
    public interface Calls {
        Calls SOUND = (name, call, halfDone) -> call.get();

        Object make(String name, Supplier<Object> call, Runnable halfDone);

        /** A storage whose every call comes through here. */
        default Storage around(Storage real) {
            return (Storage) Proxy.newProxyInstance(
                    Storage.class.getClassLoader(), new Class<?>[] {Storage.class}, (proxy, method, args) -> {
                        Supplier<Object> call = () -> Unchecked.get(() -> {
                            try {
                                return method.invoke(real, args);
                            } catch (InvocationTargetException e) {
                                throw (RuntimeException) e.getCause();
                            }
                        });
                        if (method.getName().equals("publish")) {
                            return InvocationHandler.invokeDefault(proxy, method, args);
                        }
                        return method.getName().matches("location|uploadRetry|localPath")
                                ? call.get()
                                : make(method.getName() + Arrays.toString(args), call, () -> {
                                    if (method.getName().matches("write|upload")) {
                                        real.write((String) args[0], new byte[] {'9'});
                                    }
                                });
                    });
        }
    }

    /** One empty place for tables. */
    public interface Store {
        /** Each writer is another process, which takes the claims of those with lower numbers to have expired. */
        Target open(int writer, Calls calls);

        /** Every id that was upserted, in order, as a reader finds them that shares no code with the target. */
        List<Long> upserted();

        /** Lets a reader that works in the background take a step. */
        default void poll() {}

        /** Nothing that a failed writer staged is left. */
        default void assertTidy() {}
    }

    enum Fault {
        NONE,
        /** The call fails, perhaps half done. */
        FAILS,
        /** The call works, and then reports a failure. */
        WORKS_BUT_FAILS,
        /** The call reports a failure, and takes effect after another writer has been. */
        WORKS_LATE,
        /** The process dies at the call. */
        CRASH,
        /** The process freezes at the call, past its lease, while another writer works. */
        STALL
    }

    @TempDir
    Path root;

    @AutoClose
    private final TempFolder temp = new TempFolder();

    private int stores;

    protected abstract Store newStore(Path folder);

    private Store newStore() {
        return newStore(root.resolve("store" + stores++));
    }

    @Test
    void deletesApplyBeforeTheUpsertsOfTheirCommit() {
        TargetTable table = newStore().open(1, Calls.SOUND).table(TABLE);
        try (TableWriter writer = declared(table.open(request(CONTINUE)))) {
            writer.commit(stage(writer, 1, 2, 3), checkpoint(3, ""), List.of(), false);
            writer.commit(stage(writer, 2).plus(stage(writer, -2, -3)), checkpoint(6, ""), List.of(), true);
        }
        assertThat(read(table)).containsExactlyInAnyOrder(1L, 2L);
        assertThat(table.state().orElseThrow())
                .matches(state -> state.isVisible()
                        && !state.isClaimed()
                        && state.checkpoint().equals(checkpoint(6, "")));
    }

    @Test
    void neitherADryRunNorAnUncommittedWriterChangesTheTable() {
        TargetTable table = newStore().open(1, Calls.SOUND).table(TABLE);
        write(table, 1);
        try (TableWriter dry = declared(table.openDryRun(request(CONTINUE)));
                TableWriter asNew = table.openDryRun(request(REBUILD));
                TableWriter abandoned = declared(table.open(request(CONTINUE)))) {
            assertThat(dry.checkpoint().path("rowsSent").asInt()).isEqualTo(1);
            assertThat(asNew.checkpoint().isNull()).isTrue();
            dry.commit(stage(dry, 7), checkpoint(2, ""), List.of(), true);
            assertThat(stage(abandoned, 8).rows()).isEqualTo(1);
        }
        assertThat(read(table)).containsExactly(1L);
    }

    @Test
    void aRebuildStartsFromNothing() {
        Target target = newStore().open(1, Calls.SOUND);
        TargetTable table = target.table(TABLE);
        write(table, 1);
        assertThat(table.epochs()).hasValue(List.of("first"));

        table.drop("first");
        assertThat(table.state())
                .as("a table that was rebuilt for the epoch is left")
                .isPresent();
        table.drop("second");
        assertThat(table.state().isPresent()).isEqualTo(target.traits().replacesAtomically());
        try (TableWriter writer = declared(table.open(request(REBUILD, "first", "second")))) {
            assertThat(writer.checkpoint().isNull()).isTrue();
            writer.commit(stage(writer, 9), checkpoint(1, ""), List.of(), true);
        }

        assertThat(read(table)).containsExactly(9L);
        assertThat(table.epochs()).hasValue(List.of("first", "second"));
    }

    private static WriteRequest request(WriteRequest.Intent intent, String... epochs) {
        return new WriteRequest(
                SCHEMA.keys(), new WriteOptions(WriteMode.MERGE, false), List.of(epochs), intent, new Cancellation());
    }

    private static TableWriter declared(TableWriter writer) {
        writer.declare(SCHEMA, false, null);
        return writer;
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "NONE")
    void survivesAtEveryStorageCall(Fault fault) {
        Scenario calm = new Scenario(call -> Fault.NONE);
        calm.play();
        assertThat(calm.callsWithFaults).isGreaterThan(10);
        for (int at = 0; at < calm.callsWithFaults; at++) {
            int faulty = at;
            new Scenario(call -> call == faulty ? fault : Fault.NONE).play();
        }
    }

    @Test
    void survivesManyFaultsAtOnce() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            new Scenario(call -> random.nextInt(14) == 0
                            ? Fault.values()[random.nextInt(Fault.values().length)]
                            : Fault.NONE)
                    .play();
        }
    }

    @Test
    void survivesWritersInterleavedAnywhere() {
        for (int seed = 0; seed < SEEDS; seed++) {
            Scenario scenario = new Scenario(call -> Fault.NONE);
            Interleaver threads = new Interleaver(new Random(seed));
            scenario.beforeCall = threads::pass;
            threads.run(() -> scenario.attempt(3, 1), () -> scenario.attempt(LAST, 1), () -> scenario.attempt(LAST, 1));
            scenario.beforeCall = () -> {};
            scenario.finish();
        }
    }

    /** Commits two slices at a time, with a state file that must always agree with the checkpoint. */
    private void write(TargetTable table, int upTo) {
        try (TableWriter writer = declared(table.open(request(CONTINUE, "first")))) {
            int done = writer.checkpoint().path("rowsSent").asInt();
            if (done > 0) {
                Path copy = temp.newFile();
                writer.fetch(writer.checkpoint().path("file").asText(), copy);
                assertThat(copy).hasContent("up to " + done);
            }
            while (done < upTo) {
                int next = Math.min(done + 2, upTo);
                StagedChanges changes = IntStream.rangeClosed(done + 1, next)
                        .mapToObj(id -> stage(writer, id))
                        .reduce(StagedChanges.NONE, StagedChanges::plus);
                String file = writer.stage(Unchecked.get(() -> Files.writeString(temp.newFile(), "up to " + next)));
                writer.commit(changes, checkpoint(next, file), List.of(file), next == upTo);
                done = next;
            }
        }
    }

    private static JsonNode checkpoint(int rowsSent, String file) {
        return Json.MAPPER.createObjectNode().put("rowsSent", rowsSent).put("file", file);
    }

    /** A negative id stands for a delete. */
    private StagedChanges stage(TableWriter writer, int... ids) {
        Batch batch = new Batch(SCHEMA.newVectors());
        RowChanges changes = new RowChanges();
        for (int id : ids) {
            if (id < 0) {
                changes.delete(batch.rows());
            } else {
                changes.upsert(batch.rows(), false);
            }
            ((LongVector) batch.columns()[0]).add(Math.abs(id));
            batch.endRow(Batch.UNDATED, false);
        }
        try (ChangeWriter slice = writer.newChanges(SCHEMA, temp)) {
            slice.write(batch, changes);
            return slice.finish();
        }
    }

    private static List<Long> read(TargetTable table) {
        List<Long> ids = new ArrayList<>();
        table.read(
                SCHEMA,
                batch -> IntStream.range(0, batch.rows())
                        .forEach(row -> ids.add(((LongVector) batch.columns()[0]).get(row))));
        return ids;
    }

    private final class Scenario {
        final Store store = newStore();
        final List<Runnable> late = new ArrayList<>();
        final List<String> events = new ArrayList<>();
        IntFunction<Fault> faults;
        Runnable beforeCall = () -> {};
        int calls;
        int callsWithFaults;
        int writers;

        Scenario(IntFunction<Fault> faults) {
            this.faults = faults;
        }

        void play() {
            attempt(3, 0);
            attempt(LAST, 0);
            callsWithFaults = calls;
            finish();
        }

        void finish() {
            faults = call -> Fault.NONE;
            write(newProcess(0), LAST);
            late.forEach(Runnable::run);
            write(newProcess(0), LAST + 1);
            assertThat(store.upserted()).as("%s", events).containsExactly(1L, 2L, 3L, 4L, 5L, 6L);
            assertThatCode(store::assertTidy).as("%s", events).doesNotThrowAnyException();
        }

        void attempt(int upTo, int depth) {
            try {
                write(newProcess(depth), upTo);
            } catch (Failure e) {
                events.add(e.getMessage());
                assertThat(e).as("%s", events).isNotInstanceOf(DamagedStateException.class);
            }
        }

        TargetTable newProcess(int depth) {
            AtomicBoolean dead = new AtomicBoolean();
            return store.open(++writers, (name, call, halfDone) -> {
                        beforeCall.run();
                        store.poll();
                        Fault fault = dead.get() ? Fault.CRASH : faults.apply(calls++);
                        if (fault != Fault.NONE && !dead.get()) {
                            events.add(fault + " at " + name);
                        }
                        switch (fault) {
                            case NONE, STALL -> {
                                if (fault == Fault.STALL && depth < 2) {
                                    attempt(LAST, depth + 1);
                                }
                                return call.get();
                            }
                            case WORKS_BUT_FAILS -> call.get();
                            case WORKS_LATE -> late.add(() -> Cleanup.quietly(call::get));
                            case FAILS, CRASH -> {
                                if (!dead.getAndSet(fault == Fault.CRASH || dead.get())) {
                                    halfDone.run();
                                }
                            }
                        }
                        throw Failure.transientFailure("injected", null);
                    })
                    .table(TABLE);
        }
    }
}
