package dev.landfall.load;

import dev.landfall.data.InferredColumns;
import dev.landfall.data.RouteCaller;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.load.plan.Plan;
import dev.landfall.source.FoundColumn;
import dev.landfall.source.SourceContext;
import dev.landfall.target.TableWriter;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Failure;
import dev.landfall.util.RestartException;
import dev.landfall.util.TempFolder;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** One pass of one table, from opening its source to its result. It owns what the pass must close. */
public final class PassContext implements SourceContext, AutoCloseable {
    /** {@code leavesWork} after a pass that finished an interrupted one, or that could not take everything. */
    record Result(Receipt receipt, boolean leavesWork) {}

    private final TableLoad load;
    private final Sources sources;
    private @Nullable ParentRows parentRows;
    private final TempFolder temp = new TempFolder();
    private volatile @Nullable TableWriter writer;
    private final BadRows badRows;
    private final LongAdder addedKeys = new LongAdder();
    private final List<String> notes = new ArrayList<>();
    private @Nullable CommitQueue commits;
    private @Nullable Long rows;
    private @Nullable Plan plan;
    private @Nullable Result result;
    private boolean stateWasRead;
    private @Nullable String stateFile;

    PassContext(TableLoad load, Sources sources) {
        this.sources = sources;
        this.load = load;
        this.badRows = new BadRows(
                load.safeguards(),
                () -> RejectsTable.of(load.destination(), load.spec()),
                load.run(),
                load.facts().newRejects());
    }

    TableLoad load() {
        return load;
    }

    @Override
    public Mode mode() {
        Purpose purpose = load.run().purpose();
        if (load.overwrites()) {
            return Mode.WHOLE;
        }
        if (purpose.compares()) {
            return Mode.COMPARE;
        }
        // Before a table is dropped, all of its source is tested.
        return purpose.readsRows() && (!purpose.writes() || load.startsEmpty()) ? Mode.TRY : Mode.LAND;
    }

    @Override
    public boolean isRestart() {
        return load.hasRestarted();
    }

    @Override
    public TempFolder temp() {
        return temp;
    }

    @Override
    public Optional<byte[]> sourceState() {
        stateWasRead = true;
        stateFile = load.startsEmpty()
                ? null
                : stateFileOf(Checkpoint.of(load.target().state()));
        return Optional.ofNullable(stateFile).map(load.target()::readStateFile);
    }

    boolean hasReadSourceState() {
        return stateWasRead;
    }

    private static @Nullable String stateFileOf(Optional<Checkpoint> checkpoint) {
        return checkpoint
                .map(Checkpoint::memo)
                .map(Checkpoint.SourceState::file)
                .orElse(null);
    }

    /** The source chose its files before the table was claimed, and another run may have landed them since. */
    void requireCurrent(Optional<Checkpoint> checkpoint) {
        if (stateWasRead && !Objects.equals(stateFile, stateFileOf(checkpoint))) {
            throw new RestartException("Another run landed files meanwhile.", false);
        }
    }

    @Override
    public List<SkippedFile> skippedFiles() {
        return load.skippedFiles().files();
    }

    @Override
    public Cancellation cancellation() {
        return load.run().cancellation();
    }

    @Override
    public Optional<InferredColumns> inferredColumns() {
        return load.startsEmpty()
                ? Optional.empty()
                : Checkpoint.of(load.target().state())
                        .map(checkpoint -> checkpoint.shape().inferred());
    }

    @Override
    public Map<String, FoundColumn> foundColumns() {
        return load.foundColumns();
    }

    @Override
    public int rowsToSample() {
        boolean readsFromStart =
                load.options().startAt() == null && load.options().maxAge() == null;
        return load.run().purpose().readsRows() && readsFromStart
                ? load.traits().maxRowsPerFile()
                : 1;
    }

    @Override
    public RouteCaller routes() {
        return sources.routes();
    }

    @Override
    public synchronized Iterator<List<String>> parentRows(List<String> columns) {
        if (parentRows == null) {
            parentRows = new ParentReader(load.ancestors(), sources, load.run(), temp).read(columns);
        }
        return parentRows.iterator();
    }

    synchronized TableWriter openTarget(List<String> keys) {
        if (writer != null) {
            throw new Failure("The route reaches direct:land twice. Use one route for each target table.");
        }
        TableWriter opened = load.run().purpose().writes()
                ? load.target().open(load.writeRequest(keys))
                : load.target().openDryRun(load.writeRequest(keys));
        writer = opened;
        return opened;
    }

    BadRows badRows() {
        return badRows;
    }

    /** Keys that the ledger did not have, less those that were deleted. */
    LongAdder addedKeys() {
        return addedKeys;
    }

    /** For the receipt, from a step before the plan. */
    void note(String text) {
        notes.add(text);
    }

    List<String> notes() {
        return notes;
    }

    void planned(Plan decided, CommitQueue queue) {
        plan = decided;
        commits = queue;
    }

    /** How many rows the table has after the pass. */
    void counted(long tableRows) {
        rows = tableRows;
    }

    RunFacts facts() {
        List<String> changes = plan != null && commits != null && commits.hasCommitted()
                ? plan.mapping().changes()
                : List.of();
        return new RunFacts(rows, badRows.stored(), badRows.total(), changes, List.of(), null);
    }

    Optional<Plan> plan() {
        return Optional.ofNullable(plan);
    }

    void finished(Receipt receipt, boolean leavesWork) {
        if (load.rebuildsNow()) {
            load.setReseed(TableLoad.Reseed.DROPPED, load.epochs());
        }
        result = new Result(receipt, leavesWork && load.run().purpose().writes());
    }

    Optional<Result> result() {
        return Optional.ofNullable(result);
    }

    /** The exchange is no proof, since a step of the user's could have caught a failure or replaced the body. */
    Result requireResult() {
        return result().orElseThrow(() -> new Failure(
                writer == null
                        ? "The route ended without reaching direct:land, so nothing landed. Check its steps."
                        : "The landing failed, and a step of the route hid the cause. Remove that step."));
    }

    void releaseTarget() {
        Optional.ofNullable(writer).ifPresent(TableWriter::close);
    }

    @Override
    public void close() {
        try (temp) {
            releaseTarget();
        }
    }
}
