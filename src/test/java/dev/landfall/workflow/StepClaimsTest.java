package dev.landfall.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.storage.LocalStorage;
import dev.landfall.support.Unchecked;
import dev.landfall.target.ClaimHolder;
import dev.landfall.target.PipelineFiles;
import dev.landfall.target.StoredFiles;
import dev.landfall.target.TableHeldException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StepClaimsTest {
    private static final Instant NOW = Instant.parse("2026-01-01T00:00:00Z");

    @TempDir
    private Path folder;

    private PipelineFiles files() {
        return new StoredFiles(new LocalStorage(folder), "");
    }

    private StepClaims on(String host, Instant now) {
        return new StepClaims(files(), "p", new ClaimHolder(host, 1, 1), () -> now);
    }

    @Test
    void keepsOthersOffOneStepUntilItIsReleased() {
        try (StepClaims one = on("one", NOW);
                StepClaims other = on("other", NOW)) {
            one.take("a");
            other.take("b");

            assertThatThrownBy(() -> other.take("a"))
                    .isInstanceOf(TableHeldException.class)
                    .hasMessageContaining("a is held by process 1 on one");
            one.release("a");
            other.take("a");
        }
        assertThat(files().list()).isEmpty();
    }

    @Test
    void runsOutUnlessItIsRenewed() {
        AtomicReference<Instant> clock = new AtomicReference<>(NOW);
        try (StepClaims one = new StepClaims(files(), "p", new ClaimHolder("one", 1, 1), clock::get);
                StepClaims soon = on("soon", NOW.plus(Duration.ofMinutes(11)));
                StepClaims late = on("late", NOW.plus(Duration.ofMinutes(20)))) {
            one.take("a");
            clock.set(NOW.plus(Duration.ofMinutes(9)));
            one.renew();

            assertThatThrownBy(() -> soon.take("a")).hasMessageContaining("held by process 1 on one");
            late.take("a");
            assertThat(files().list()).hasSize(1);
        }
    }

    @Test
    void atMostOneOfManyGetsIt() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(4);
        for (int round = 0; round < 10; round++) {
            List<StepClaims> takers =
                    IntStream.range(0, 4).mapToObj(n -> on("host" + n, NOW)).toList();
            List<Future<Boolean>> taken = threads.invokeAll(takers.stream()
                    .<Callable<Boolean>>map(taker -> () -> takes(taker))
                    .toList());

            assertThat(taken).filteredOn(result -> Unchecked.get(result::get)).hasSizeLessThan(2);
            takers.forEach(StepClaims::close);
        }
        threads.shutdown();
    }

    private static boolean takes(StepClaims taker) {
        try {
            taker.take("a");
            return true;
        } catch (TableHeldException e) {
            return false;
        }
    }
}
