package dev.landfall.workflow;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.Origin;
import dev.landfall.load.Purpose;
import dev.landfall.load.Receipt;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.pipeline.InvalidEntry;
import dev.landfall.pipeline.Listing;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.StepSpec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.sql.Script;
import dev.landfall.sql.ScriptFile;
import dev.landfall.status.Outcome;
import dev.landfall.status.RunEntry;
import dev.landfall.status.RunHistory;
import dev.landfall.target.StateFormat;
import dev.landfall.target.TableState;
import dev.landfall.target.Targets;
import dev.landfall.transform.HashColumns;
import dev.landfall.util.Failure;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a step or a curated table waits, is skipped or runs. */
public record StepPlanner(Targets targets, StepRunner runner, StepLog log, StepClaims claims, RunHistory runHistory) {
    /** Before any row, and within the range of every database's times. */
    private static final Instant NEVER = Instant.parse("1900-01-01T00:00:00Z");

    /** An input as it is now. Rows that it gains later were all ingested after {@code wholeUntil}. */
    private record InputState(StepLog.Mark mark, Instant wholeUntil) {}

    public WorkItem requireInputs(WorkItem item) {
        Purpose purpose = item.run.purpose();
        Pipeline pipeline = item.run.pipeline();
        for (Spec input : item.inputs()) {
            Optional<Outcome.Status> status =
                    item.run.find(input).map(other -> other.outcome().join().status());
            // For an input that is not in the same run, its latest run counts.
            if (status.isEmpty() && purpose.writes() && input.enabled() && !(input instanceof Listing)) {
                status = runHistory.of(input.id()).wholeRuns().findFirst().map(RunEntry::status);
            }
            if (pipeline.isUnread(input) && purpose.readsRows()) {
                throw new InputNotReadyException(input, "has not been read");
            } else if (input instanceof InvalidEntry) {
                status = Optional.of(Outcome.Status.FAILED);
            }
            if (status.filter(known -> known != Outcome.Status.OK).isPresent()
                    && purpose.readsRows()
                    && !(purpose instanceof Purpose.Compare)) {
                throw new InputNotReadyException(input, status.get().isBad() ? "has failed" : "is " + status.get());
            }
        }
        if (item.inputs().stream().noneMatch(pipeline::isUnread)) {
            pipeline.dependencies().missingEntry(item.step()).ifPresent(problem -> {
                throw new Failure(item.step().place() + ": " + problem);
            });
        }
        return item;
    }

    public boolean onlyChecks(WorkItem item) {
        return !item.run.purpose().writes();
    }

    public boolean isPending(WorkItem item) {
        return !item.isComplete();
    }

    public WorkItem claim(DueStep due) {
        claims.take(due.spec().id());
        return due.item();
    }

    public void release(WorkItem item) {
        claims.release(item.spec().id());
    }

    public StepPlan plan(WorkItem item) {
        // Before the inputs are looked at: a landing that begins in between is then covered twice, and not missed.
        Instant asOf = Instant.now().truncatedTo(ChronoUnit.MICROS).minus(1, ChronoUnit.MICROS);
        Map<String, StepLog.Mark> marks = new TreeMap<>();
        for (Spec input : item.inputs()) {
            Optional<InputState> state = requireState(input);
            if (state.isPresent()) {
                marks.put(input.id(), state.get().mark);
                asOf = Collections.min(List.of(asOf, state.get().wholeUntil));
            }
        }
        Script script =
                item.step().work() instanceof StepSpec.Sql sql ? sql.text().read() : null;
        String digest = digestOf(item, script);
        String warehouse = runner.warehouseIdentity(item.step());
        Optional<StepLog.Success> last = startsAfresh(item)
                ? Optional.empty()
                : log.of(item.spec()).filter(success -> stillHolds(success, warehouse, marks));
        Map<String, StepLog.Mark> seen = last.map(StepLog.Success::inputs).orElse(Map.of());
        // Nothing tells when a step without inputs is out of date.
        if (!item.inputs().isEmpty()
                && seen.equals(marks)
                && last.filter(success -> success.work().equals(digest) && isIntact(item, success))
                        .isPresent()) {
            log.confirm(item.spec(), asOf);
            item.done("skipped, since no input has changed");
            return new StepPlan.NotDue();
        }

        Instant lastSuccess = last.map(StepLog.Success::asOf).orElse(NEVER);
        StepLog.Mark own = new StepLog.Mark(
                last.map(success -> success.mark().generation()).orElse(item.run.id()), item.run.id());
        Instant seenUntil = Collections.max(List.of(asOf, lastSuccess));
        StepLog.Success next = new StepLog.Success(StateFormat.VERSION, own, seenUntil, digest, warehouse, marks);
        List<TableSpec> changed = Pipeline.tablesAmong(item.inputs()).stream()
                .filter(input -> !Objects.equals(marks.get(input.id()), seen.get(input.id())))
                .toList();
        return new DueStep(item, lastSuccess, changed, next, script);
    }

    public boolean isDue(StepPlan plan) {
        return plan instanceof DueStep;
    }

    private static boolean startsAfresh(WorkItem item) {
        Purpose purpose = item.run.purpose();
        return item instanceof TableWork
                ? !(purpose instanceof Purpose.Load || purpose instanceof Purpose.Scheduled)
                : purpose instanceof Purpose.Reseed;
    }

    /** A curated table is also made again when its route has changed. */
    private static String digestOf(WorkItem item, @Nullable Script script) {
        List<String> parts = new ArrayList<>();
        parts.add(
                script != null
                        ? script.text()
                        : "" + ((StepSpec.Job) item.step().work()).job().parameters());
        if (item.spec() instanceof TableSpec table) {
            Stream.of(
                            table.destination(),
                            table.write(),
                            table.read(),
                            table.options(),
                            table.reseedEpoch(),
                            table.archive(),
                            item.run.pipeline().stepsOf(table))
                    .map(String::valueOf)
                    .forEach(parts::add);
            item.run.pipeline().stepsOf(table).stream()
                    .filter(HashColumns.class::isInstance)
                    .map(step -> ((HashColumns) step).fingerprint())
                    .forEach(parts::add);
        }
        return Origin.digest(parts);
    }

    /** Whether a curated table is still as that success left it. */
    private boolean isIntact(WorkItem item, StepLog.Success success) {
        return !(item.spec() instanceof TableSpec table) || versionOf(table).equals(Optional.of(success.mark()));
    }

    /** It also moves with another engine's commit. */
    private Optional<StepLog.Mark> versionOf(TableSpec table) {
        return wholeState(table)
                .map(state -> new StepLog.Mark(
                        state.generation(), Long.toString(state.version().orElse(state.files()))));
    }

    public void record(DueStep due) {
        if (due.item() instanceof TableWork work) {
            TableSpec table = work.spec();
            StepLog.Success next = requireNonNull(work.due()).next();
            log.record(
                    table,
                    new StepLog.Success(
                            next.format(),
                            versionOf(table).orElse(next.mark()),
                            next.asOf(),
                            next.work(),
                            next.warehouse(),
                            next.inputs()));
        } else {
            log.record(due.spec(), due.next());
            due.item()
                    .done(Receipt.of("ran " + due.spec().destination())
                            .withNotes(warningsOf(due.item().step())));
        }
    }

    /** A route's own file was looked at when the routes loaded, but not one that a row names. */
    private static List<String> warningsOf(StepSpec step) {
        return step.provenance() != null
                        && step.work() instanceof StepSpec.Sql sql
                        && sql.text() instanceof ScriptFile file
                ? file.warnings()
                : List.of();
    }

    /** After the inputs were read: one that has been dropped meanwhile may have shown only some of its rows. */
    void requireSameInputs(DueStep due) {
        for (TableSpec input : Pipeline.tablesAmong(due.item().inputs())) {
            Optional<String> planned =
                    Optional.ofNullable(due.next().inputs().get(input.id())).map(StepLog.Mark::generation);
            if (!stateOf(input)
                    .filter(state -> !state.isDropping())
                    .map(TableState::generation)
                    .equals(planned)) {
                throw new InputNotReadyException(input, "is being rebuilt");
            }
        }
    }

    /** An input that is new to the step, or was rebuilt, has old rows that it has not seen; another warehouse has seen none. */
    private static boolean stillHolds(StepLog.Success success, String warehouse, Map<String, StepLog.Mark> marks) {
        for (Map.Entry<String, StepLog.Mark> input : marks.entrySet()) {
            StepLog.Mark before = success.inputs().get(input.getKey());
            if (before == null || !before.generation().equals(input.getValue().generation())) {
                return false;
            }
        }
        return success.warehouse().equals(warehouse);
    }

    /** Empty for a listing, and for what was switched off before it had a state. Under a claim, rows of any time may come. */
    private Optional<InputState> requireState(Spec input) {
        Optional<InputState> found = input instanceof TableSpec table
                ? wholeState(table)
                        // Stored marks hold the number of the table's next file.
                        .map(state -> new InputState(
                                new StepLog.Mark(state.generation(), Long.toString(state.files() + 1)),
                                state.isClaimed() ? NEVER : Instant.MAX))
                : input.asStep()
                        .flatMap(log::of)
                        .map(success -> new InputState(success.mark(), log.currentAsOf(input, success)));
        if (found.isEmpty() && input.enabled() && !(input instanceof Listing)) {
            throw new InputNotReadyException(
                    input, input instanceof StepSpec ? "has never run" : "has not landed in full");
        }
        return found;
    }

    /** Empty while a load is half done, or a crash has left part of it invisible. */
    private Optional<TableState> wholeState(TableSpec table) {
        return stateOf(table)
                .filter(state -> Checkpoint.from(state.checkpoint())
                        .filter(known -> known.pending() == null)
                        .isPresent())
                .filter(state -> state.isVisible() && !state.isDropping());
    }

    private Optional<TableState> stateOf(TableSpec table) {
        return targets.named(table.targetName()).table(table.target()).state();
    }
}
