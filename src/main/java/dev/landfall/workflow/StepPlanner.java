package dev.landfall.workflow;

import dev.landfall.data.Origin;
import dev.landfall.load.Purpose;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.pipeline.ControlSpec;
import dev.landfall.pipeline.InvalidControlRow;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.StepSpec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.sql.Script;
import dev.landfall.status.Outcome;
import dev.landfall.status.RunHistory;
import dev.landfall.status.StatusFile;
import dev.landfall.target.StateFormat;
import dev.landfall.target.Targets;
import dev.landfall.util.Failure;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Decides whether a step waits, is skipped or runs. */
public record StepPlanner(Targets targets, StepRunner runner, StepLog log, RunHistory runHistory) {
    /** Before any row, and within the range of every database's times. */
    private static final Instant NEVER = Instant.parse("1900-01-01T00:00:00Z");

    /** An input as it is now. Rows that it gains later were all ingested after {@code wholeUntil}. */
    private record InputState(StepLog.Mark mark, Instant wholeUntil) {}

    public StepPlan plan(StepWork work) {
        requireInputs(work);
        boolean writes = work.run.purpose().writes();
        Optional<DueStep> due = writes ? dueStep(work, runner.warehouseIdentity(work.spec())) : Optional.empty();
        if (due.isPresent()) {
            return due.get();
        }
        work.done(writes ? "skipped, since no input has changed" : runner.describe(work.spec()));
        return new StepPlan.NotDue();
    }

    public boolean isDue(StepPlan plan) {
        return plan instanceof DueStep;
    }

    /** For inputs that are not in the same run, their latest run counts. */
    private void requireInputs(StepWork work) {
        Purpose purpose = work.run.purpose();
        Pipeline pipeline = work.run.pipeline();
        for (Spec input : work.inputs()) {
            Optional<Outcome.Status> status =
                    work.run.find(input).map(item -> item.outcome().join().status());
            if (status.isEmpty() && purpose.writes() && input.enabled() && !(input instanceof ControlSpec)) {
                status = runHistory.of(input.id()).runs().stream().findFirst().map(StatusFile.Entry::status);
            }
            boolean unread = input instanceof ControlSpec
                    && input.enabled()
                    && !pipeline.listed().contains(input.id());
            if (unread || input instanceof InvalidControlRow) {
                status = Optional.of(Outcome.Status.FAILED);
            }
            if (status.filter(known -> known != Outcome.Status.OK).isPresent() && purpose.readsRows()) {
                throw new StepWork.InputNotReadyException(
                        input, status.get().isBad() ? "has failed" : "is " + status.get());
            }
        }
        pipeline.dependencies().missingRow(work.spec()).ifPresent(problem -> {
            throw new Failure(work.spec().place() + ": " + problem);
        });
    }

    /** Empty if neither an input nor the step itself has changed. */
    private Optional<DueStep> dueStep(StepWork work, String warehouse) {
        List<Spec> inputs = work.inputs();
        // Before the inputs are looked at: a landing that begins in between is then covered twice, and not missed.
        Instant asOf = Instant.now().truncatedTo(ChronoUnit.MICROS).minus(1, ChronoUnit.MICROS);
        Map<String, StepLog.Mark> marks = new TreeMap<>();
        for (Spec input : inputs) {
            Optional<InputState> state = input instanceof TableSpec table
                    ? stateOf(table)
                    : input instanceof StepSpec step ? stateOf(step) : Optional.empty();
            if (state.isPresent()) {
                marks.put(input.id(), state.get().mark);
                asOf = Collections.min(List.of(asOf, state.get().wholeUntil));
            } else if (input.enabled() && !(input instanceof ControlSpec)) {
                throw new StepWork.InputNotReadyException(
                        input, input instanceof StepSpec ? "has never run" : "has not landed in full");
            }
        }
        Script script =
                work.spec().work() instanceof StepSpec.SqlFile sql ? sql.file().read() : null;
        String digest = Origin.digest(List.of(
                script != null
                        ? script.text()
                        : "" + ((StepSpec.Job) work.spec().work()).job().parameters()));
        Optional<StepLog.Success> last = work.run.purpose() instanceof Purpose.Reseed
                ? Optional.empty()
                : log.of(work.spec()).filter(success -> stillHolds(success, warehouse, marks));
        Map<String, StepLog.Mark> seen = last.map(StepLog.Success::inputs).orElse(Map.of());
        if (last.filter(success -> success.work().equals(digest) && seen.equals(marks))
                .isPresent()) {
            log.confirm(work.spec(), asOf);
            return Optional.empty();
        }
        Instant lastSuccess = last.map(StepLog.Success::asOf).orElse(NEVER);
        StepLog.Mark own = new StepLog.Mark(
                last.map(success -> success.mark().generation()).orElse(work.run.id()), work.run.id());
        Instant seenUntil = Collections.max(List.of(asOf, lastSuccess));
        StepLog.Success next = new StepLog.Success(StateFormat.VERSION, own, seenUntil, digest, warehouse, marks);
        List<TableSpec> changed = Pipeline.tablesAmong(inputs).stream()
                .filter(input -> !Objects.equals(marks.get(input.id()), seen.get(input.id())))
                .toList();
        return Optional.of(new DueStep(work, lastSuccess, changed, next, script));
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

    /** Empty while a load is half done, or a crash has left part of it invisible. Under a claim, rows of any time may come. */
    private Optional<InputState> stateOf(TableSpec table) {
        return targets.named(table.targetName())
                .table(table.target())
                .state()
                .filter(state -> Checkpoint.from(state.checkpoint())
                        .filter(known -> known.pending() == null)
                        .isPresent())
                .filter(state -> state.isVisible() && !state.isDropping())
                // Stored marks hold the number of the table's next file.
                .map(state -> new InputState(
                        new StepLog.Mark(state.generation(), Long.toString(state.files() + 1)),
                        state.isClaimed() ? NEVER : Instant.MAX));
    }

    private Optional<InputState> stateOf(StepSpec step) {
        return log.of(step).map(success -> new InputState(success.mark(), log.currentAsOf(step, success)));
    }
}
