package dev.landfall.load;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.Schema;
import dev.landfall.data.WriteMode;
import dev.landfall.pipeline.LoadOptions;
import dev.landfall.pipeline.Safeguards;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.source.FoundColumn;
import dev.landfall.target.IngestionProgress;
import dev.landfall.target.Target;
import dev.landfall.target.TargetTable;
import dev.landfall.target.WriteRequest;
import dev.landfall.util.Failure;
import dev.landfall.util.RestartException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One table in one run: what lasts from one pass, or one try, to the next. One thread uses it at a time. */
public final class TableLoad {
    /** For a new model and a lost history, or for a type and the files that do not fit it. */
    private static final int MOST_RESTARTS = 3;

    /** How far the rebuilding of the table has come. */
    enum Reseed {
        NOT_DUE,
        DUE,
        DROPPED
    }

    private final TableSpec spec;
    private final List<TableSpec> ancestors;
    private final RunContext run;
    private final Target destination;
    private final TargetTable target;
    private final IngestionProgress progress;
    private final SkippedFiles skippedFiles = new SkippedFiles();
    private final Map<String, FoundColumn> foundColumns = new LinkedHashMap<>();
    private Map<String, FoundColumn> foundAtLastRestart = Map.of();
    private Reseed reseed = Reseed.NOT_DUE;
    private List<String> epochs = List.of();
    private volatile @Nullable PassContext pass;
    private @Nullable Receipt receipt;
    private String window = "not yet known";
    private boolean complete;
    private RunFacts facts = RunFacts.NONE;
    private @Nullable Schema plannedColumns;
    private int restarts;
    private boolean needsFullPass;

    /** {@code ancestors} are its parent, that one's and so on. */
    public TableLoad(TableSpec spec, List<TableSpec> ancestors, RunContext run) {
        this.ancestors = ancestors;
        this.spec = spec;
        this.run = run;
        this.destination = run.targets().named(spec.targetName());
        this.target = destination.table(spec.target());
        Purpose purpose = run.purpose();
        this.progress = purpose.writes() || purpose.compares()
                ? target.follow(purpose.waits(), run.cancellation())
                : IngestionProgress.IMMEDIATE;
    }

    public TableSpec spec() {
        return spec;
    }

    public RunContext run() {
        return run;
    }

    public Safeguards safeguards() {
        return spec.options().safeguards();
    }

    public RunFacts facts() {
        return facts;
    }

    public void checked(List<RunFacts.CheckResult> results, @Nullable String version) {
        facts = facts.withChecks(results, version);
    }

    /** The same table in the same run, to be compared once it has landed. */
    public TableLoad forComparison() {
        return new TableLoad(
                spec,
                ancestors,
                new RunContext(
                        run.id(),
                        run.began(),
                        new Purpose.Compare(),
                        run.targets(),
                        run.cancellation(),
                        run.listener()));
    }

    public void counted(long rows) {
        facts = facts.withRows(rows);
    }

    /** The target that has the table. */
    public Target destination() {
        return destination;
    }

    Target.Traits traits() {
        return destination.traits();
    }

    boolean overwrites() {
        return spec.write().mode() == WriteMode.OVERWRITE;
    }

    /** Whether this pass's commit is the reseed. */
    boolean rebuildsNow() {
        return reseed == Reseed.DUE && run.purpose().writes();
    }

    /** For a pass whose rows take the place of the table's. After a reseed, a busy file can still land; after an overwrite it cannot. */
    void requireWholeSource() {
        skippedFiles.requireNoneBad();
        if (overwrites() && !skipReasons().isEmpty()) {
            throw new Failure("A file is still being written. Run again once it is complete.");
        }
    }

    WriteRequest writeRequest(List<String> keys) {
        WriteRequest.Intent usual =
                run.purpose().compares() ? WriteRequest.Intent.REPAIR : WriteRequest.Intent.CONTINUE;
        return new WriteRequest(
                keys, spec.write(), epochs, startsEmpty() ? WriteRequest.Intent.REBUILD : usual, run.cancellation());
    }

    public TargetTable target() {
        return target;
    }

    IngestionProgress progress() {
        return progress;
    }

    SkippedFiles skippedFiles() {
        return skippedFiles;
    }

    Reseed reseed() {
        return reseed;
    }

    /** The values of {@code reseedEpoch} that a new table records. */
    List<String> epochs() {
        return epochs;
    }

    void setReseed(Reseed stage, List<String> newEpochs) {
        reseed = stage;
        epochs = newEpochs;
    }

    /** Whether what has landed is to be disregarded. */
    boolean startsEmpty() {
        return !run.purpose().reachesTarget() || reseed == Reseed.DUE;
    }

    /** The route's, with a full pass if the run or the source has asked for one. */
    LoadOptions options() {
        return needsFullPass || run.purpose().reconciles() ? spec.options().reconcilingNow() : spec.options();
    }

    List<TableSpec> ancestors() {
        return ancestors;
    }

    Map<String, FoundColumn> foundColumns() {
        return foundColumns;
    }

    public PassContext beginPass(Sources sources) {
        PassContext begun = new PassContext(this, sources);
        pass = begun;
        return begun;
    }

    public PassContext pass() {
        return requireNonNull(pass);
    }

    /** After a pass whose whole route has succeeded. Each such pass earns the next its own restarts. */
    void passSucceeded(boolean leavesWork) {
        endPass();
        complete = !leavesWork;
        restarts = 0;
    }

    /** Also after a failure, which takes back no row that the pass has committed. */
    public void endPass() {
        try (PassContext ended = pass) {
            pass = null;
            if (ended != null) {
                facts = facts.followedBy(ended.facts());
                ended.plan().ifPresent(plan -> {
                    window = plan.pass().window();
                    plannedColumns = plan.mapping().landed();
                });
                ended.result()
                        .ifPresent(result ->
                                receipt = receipt == null ? result.receipt() : receipt.followedBy(result.receipt()));
            }
        }
    }

    /** From another thread: gives up the claim while slices may still be read. They can commit nothing after that. */
    public void abandon() {
        Optional.ofNullable(pass).ifPresent(PassContext::releaseTarget);
    }

    /** Whether the source may have another try, whatever the connection's retries allow. */
    public boolean restart(RestartException request) {
        needsFullPass |= request.needsFullPass();
        // A try that has found more columns is progress, which the limit on their number ends.
        boolean foundMore = !foundColumns.equals(foundAtLastRestart);
        foundAtLastRestart = Map.copyOf(foundColumns);
        return foundMore || restarts++ < MOST_RESTARTS;
    }

    boolean hasRestarted() {
        return restarts > 0;
    }

    /** For work that makes no pass. */
    public void completeWith(Receipt done) {
        receipt = done;
        complete = true;
    }

    void applied(Duration lag) {
        receipt = requireNonNull(receipt).takenAfter(lag);
    }

    public boolean isComplete() {
        return complete;
    }

    /** Of every pass that was committed. */
    public Optional<Receipt> receipt() {
        return Optional.ofNullable(receipt);
    }

    /** Why each file that was skipped did not land. */
    public List<String> skipReasons() {
        return skippedFiles.reasons();
    }

    /** The watermark bounds of the latest pass, for people. */
    public String window() {
        return window;
    }

    /** As they land after the latest pass, even one that wrote nothing. */
    public Optional<Schema> plannedColumns() {
        return Optional.ofNullable(plannedColumns);
    }
}
