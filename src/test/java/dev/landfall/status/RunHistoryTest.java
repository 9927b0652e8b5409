package dev.landfall.status;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.load.Counts;
import dev.landfall.load.Purpose;
import dev.landfall.load.Receipt;
import dev.landfall.load.RunContext;
import dev.landfall.load.RunFacts;
import dev.landfall.pipeline.Shard;
import dev.landfall.pipeline.Spec;
import dev.landfall.target.PipelineFiles;
import dev.landfall.util.Failure;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class RunHistoryTest {

    /** In memory, and counting its writes. */
    private static final class Files implements PipelineFiles {
        final Map<String, byte[]> content = new ConcurrentSkipListMap<>();
        int writes;
        boolean isDown;

        @Override
        public List<String> list() {
            return List.copyOf(content.keySet());
        }

        @Override
        public Optional<byte[]> read(String name) {
            return Optional.ofNullable(content.get(name));
        }

        @Override
        public void write(String name, byte[] bytes) {
            writes++;
            if (isDown) {
                throw new Failure("Down.");
            }
            content.put(name, bytes);
        }

        @Override
        public void delete(String name) {
            content.remove(name);
        }
    }

    private final Files files = new Files();
    private final StoredRuns stored = new StoredRuns(files, "p");
    private final RunHistory history = newProcess();
    private Instant now = Instant.now().truncatedTo(ChronoUnit.DAYS).minusSeconds(3600);
    private int runs;

    private RunHistory newProcess() {
        return new RunHistory(files, "p", Shard.WHOLE);
    }

    /** Each letter is a run that is idle, sends a row or fails. */
    private void run(RunHistory process, String letters) {
        letters.chars().forEach(letter -> {
            now = now.plusSeconds(1);
            Counts counts = letter == 's' ? new Counts(1, 0, 1, 0, 1, 9, 0) : Counts.NONE;
            Receipt receipt = letter == 'f'
                    ? null
                    : new Receipt("increment", "all rows", null, null, counts, List.of(), null, null);
            process.add(
                    new RunContext("r" + ++runs, now, Purpose.Load.PLAIN, null, null, null),
                    new Outcome(
                            "t",
                            Spec.Kind.TABLE,
                            "t",
                            letter == 'f' ? Outcome.Status.FAILED : Outcome.Status.OK,
                            1,
                            receipt,
                            RunFacts.NONE,
                            null,
                            null));
        });
    }

    private static String letters(Stream<RunEntry> entries) {
        return entries.map(run -> run.idle() != null
                        ? "i" + run.idle().runs()
                        : run.status().isBad() ? "f" : "s")
                .collect(joining());
    }

    private String listed() {
        return letters(stored.since(Instant.EPOCH, table -> true).stream().map(StoredRuns.TableRun::run));
    }

    @Test
    void aKillTakesBackNothingButTheLatestIdleRuns() {
        run(history, "siiiifisii");

        assertThat(listed()).isEqualTo("si4fi1s");
        assertThat(letters(stored.latest().get("t").runs().stream())).isEqualTo("si1fi4s");
        assertThat(newProcess().of("t")).isEqualTo(stored.latest().get("t"));
        history.save();
        assertThat(listed()).isEqualTo("si4fi1si2");
    }

    @Test
    void idleRunsCostNoWriteAndOthersOneEach() {
        run(history, "s" + "i".repeat(1000));
        assertThat(files.writes).isOne();

        run(history, "sf");
        assertThat(files.writes).isEqualTo(3);
    }

    @Test
    void manyProcessesLeaveFewFilesAndLoseNoRun() {
        RunHistory service = newProcess();
        for (int round = 0; round < 100; round++) {
            RunHistory command = newProcess();
            run(service, "s");
            run(command, "f");
            command.save();
            service.refresh();
            service.save();
        }

        assertThat(listed()).isEqualTo("sf".repeat(100));
        assertThat(files.content).hasSizeLessThan(30);
        service.refresh();
        assertThat(service.days().get("t"))
                .singleElement()
                .satisfies(
                        day -> assertThat(List.of(day.rows(), day.failures())).containsExactly(100L, 100L));
    }

    @Test
    void aDayThatHasEndedIsOneFileUntilItIsTooOld() {
        run(history, "sfs");
        RunFiles runFiles = new RunFiles(files, "p", Shard.WHOLE);
        LocalDate today = LocalDate.now(ZoneOffset.UTC);

        assertThat(runFiles.tidy(runFiles.among(files.list()), today.plusDays(30)))
                .hasSize(1);
        assertThat(listed()).isEqualTo("sfs");

        runFiles.tidy(runFiles.among(files.list()), today.plusDays(31));
        assertThat(files.content).isEmpty();
    }

    @Test
    void runsWaitWhileTheTargetIsDown() {
        files.isDown = true;
        run(history, "fff");
        assertThat(files.writes).isOne();
        assertThat(history.save()).get().asString().contains("Down.");

        files.isDown = false;
        assertThat(history.save()).isEmpty();
        assertThat(listed()).isEqualTo("fff");
    }
}
