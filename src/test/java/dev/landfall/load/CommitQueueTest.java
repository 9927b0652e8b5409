package dev.landfall.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.Schema;
import dev.landfall.ledger.Ledger;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.load.plan.OnPlanner;
import dev.landfall.load.plan.Plan;
import dev.landfall.pipeline.Safeguards;
import dev.landfall.target.ChangeWriter;
import dev.landfall.target.StagedChanges;
import dev.landfall.target.TableWriter;
import dev.landfall.util.Failure;
import dev.landfall.util.TempFolder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CommitQueueTest extends OnPlanner {
    @AutoClose
    private final TempFolder temp = new TempFolder();

    private final RecordingWriter writer = new RecordingWriter();

    private CommitQueue queue(int slices, boolean mayShareKeys) {
        Plan plan = plan(Purpose.Load.PLAIN);
        SliceQueue all = new SliceQueue(IntStream.range(0, slices)
                .<Extract.Slice>mapToObj(EmptySlice::new)
                .toList());
        return new CommitQueue(
                plan,
                checkpoint,
                writer,
                new Ledger(plan.base().ledger(), plan.ledgerOptions(), writer, temp),
                all,
                mayShareKeys,
                new BadRows(Safeguards.USUAL, null, null, 0),
                temp);
    }

    /** A file holds one row, which is a delete if the file's name starts with a minus. */
    private static void stage(CommitQueue queue, int index, String... files) {
        List<String> deletes =
                Stream.of(files).filter(name -> name.startsWith("-")).toList();
        List<String> upserts =
                Stream.of(files).filter(name -> !deletes.contains(name)).toList();
        Counts counts = new Counts(files.length, 0, upserts.size(), deletes.size(), files.length, 0, 0);
        queue.add(new StagedSlice(
                null, index, new StagedChanges(deletes, upserts, files.length, 0), Optional.empty(), counts));
        queue.commitReady();
    }

    @Test
    void slicesCommitInTheirOrderWhicheverIsStagedFirst() {
        CommitQueue queue = queue(4, false);

        stage(queue, 3, "d");
        stage(queue, 1, "b");
        assertThat(writer.commits).isEmpty();
        stage(queue, 0, "a");
        stage(queue, 2, "c");
        queue.commitLast(Optional.empty(), Duration.ZERO);

        assertThat(writer.commits)
                .containsExactly("[a, b] 2 sent, then [slice 2]", "[c] 3 sent, then [slice 3]", "[d] 4 sent, last");
        assertThat(queue.counts().sent()).isEqualTo(4);
    }

    @Test
    void onlyTheLastCommitMovesThePosition() {
        CommitQueue queue = queue(2, false);

        stage(queue, 0, "a");
        stage(queue, 1, "b");
        assertThat(writer.stored.progress().position()).isNull();
        queue.commitLast(Optional.empty(), Duration.ZERO);

        assertThat(writer.stored.progress().position()).isNotNull();
        assertThat(writer.stored.progress().bookmark()).isEqualTo("after 1");
    }

    @Test
    void deletesAndAllThatFollowsThemWaitForTheLastCommit() {
        CommitQueue queue = queue(4, false);

        stage(queue, 0, "a");
        stage(queue, 1, "b", "-x");
        stage(queue, 2, "c");
        stage(queue, 3, "d");
        assertThat(queue.counts().deleted()).isEqualTo(1);
        queue.commitLast(Optional.empty(), Duration.ZERO);

        assertThat(writer.commits).containsExactly("[a] 1 sent, then [slice 1]", "[-x, b, c, d] 5 sent, last");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void passThatFindsDeletesOrMayMeetAKeyTwiceCommitsOnce(boolean findsDeletes) {
        if (findsDeletes) {
            snapshot();
            land();
        }
        CommitQueue queue = queue(2, !findsDeletes);

        stage(queue, 0, "a");
        stage(queue, 1, "b");
        queue.commitLast(Optional.empty(), Duration.ZERO);

        assertThat(writer.commits).containsExactly("[a, b] 2 sent, last");
    }

    @Test
    void nothingIsCommittedAfterACommitThatFailed() {
        CommitQueue queue = queue(3, false);
        writer.fails = true;
        assertThatThrownBy(() -> stage(queue, 0, "a")).hasMessage("No answer");
        writer.fails = false;

        stage(queue, 1, "b");
        stage(queue, 2, "c");

        assertThatThrownBy(() -> queue.commitLast(Optional.empty(), Duration.ZERO))
                .hasMessageContaining("the pass was not completed");
        assertThat(writer.commits).isEmpty();
    }

    @Test
    void passThatLacksASliceIsNotCompleted() {
        CommitQueue queue = queue(2, false);

        stage(queue, 1, "b");

        assertThatThrownBy(() -> queue.commitLast(Optional.empty(), Duration.ZERO))
                .hasMessageContaining("Part of the table was not read");
        assertThat(writer.commits).isEmpty();
    }

    @Test
    void emptyTableIsCreatedOnceAndAnIdleRunCommitsNothing() {
        for (int run = 0; run < 2; run++) {
            CommitQueue queue = queue(2, false);
            stage(queue, 0);
            stage(queue, 1);
            checkpoint = queue.commitLast(Optional.empty(), Duration.ZERO);
        }

        assertThat(writer.commits).containsExactly("[columns] 0 sent, last");
    }

    private record EmptySlice(int index) implements Extract.Slice {
        @Override
        public void read(Consumer<Batch> consumer) {}

        @Override
        public List<String> rest() {
            return List.of("slice " + (index + 1));
        }

        @Override
        public Optional<String> bookmark() {
            return Optional.of("after " + index);
        }
    }

    private static final class RecordingWriter implements TableWriter {
        final List<String> commits = new ArrayList<>();
        Checkpoint stored;
        boolean fails;

        @Override
        public void commit(StagedChanges changes, JsonNode checkpoint, List<String> stateFiles, boolean last) {
            if (fails) {
                throw new Failure("No answer");
            }
            stored = Checkpoint.from(checkpoint).orElseThrow();
            List<String> files = Stream.concat(changes.deletes().stream(), changes.upserts().stream())
                    .toList();
            commits.add("%s %d sent, %s"
                    .formatted(
                            files,
                            stored.rowsSent(),
                            last ? "last" : "then " + stored.pending().rest()));
        }

        @Override
        public StagedChanges stageColumns(Schema schema, TempFolder temp) {
            return new StagedChanges(List.of(), List.of("columns"), 0, 0);
        }

        @Override
        public JsonNode checkpoint() {
            throw new UnsupportedOperationException();
        }

        @Override
        public ChangeWriter newChanges(Schema schema, TempFolder temp) {
            throw new UnsupportedOperationException();
        }

        @Override
        public String stage(Path file) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void fetch(String name, Path to) {
            throw new UnsupportedOperationException();
        }

        @Override
        public void claim() {}

        @Override
        public void keepAlive() {}

        @Override
        public void close() {}
    }
}
