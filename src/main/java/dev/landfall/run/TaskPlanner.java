package dev.landfall.run;

import dev.landfall.config.BadRow;
import dev.landfall.config.ControlSpec;
import dev.landfall.config.Spec;
import dev.landfall.config.TableSpec;
import dev.landfall.config.TaskSpec;
import dev.landfall.landing.LandingZone;
import dev.landfall.landing.StateFormat;
import dev.landfall.plan.Checkpoint;
import dev.landfall.sql.Script;
import dev.landfall.table.Failure;
import dev.landfall.table.Origin;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Decides whether a step waits, is skipped or runs. */
record TaskPlanner(LandingZone zone, TaskLog log, Logbook logbook) {
    /** Before any row, and within the range of every database's times. */
    private static final Instant NEVER = Instant.parse("1900-01-01T00:00:00Z");

    /** An input as it is now. Rows that it gains later were all ingested after {@code wholeUntil}. */
    private record Sight(TaskLog.Mark mark, Instant wholeUntil) {}

    /** Waits for the inputs that are in the same run. For the others, their latest run counts. */
    void requireInputs(TaskRun task) {
        for (Spec input : task.run.dependencies.inputsOf(task.spec())) {
            Optional<Outcome.Status> status =
                    task.run.find(input).map(errand -> errand.awaitOutcome().status());
            if (status.isEmpty() && task.run.mode == Mode.LAND && input.enabled() && !(input instanceof ControlSpec)) {
                status = logbook.of(input.id()).runs().stream().findFirst().map(StatusFile.Entry::status);
            }
            if (input instanceof BadRow
                    || (input instanceof ControlSpec && input.enabled() && !task.run.listed.contains(input.id()))) {
                status = Optional.of(Outcome.Status.FAILED);
            }
            if (status.filter(known -> known != Outcome.Status.OK).isPresent() && task.run.mode.readsRows()) {
                throw new TaskRun.Waiting(input, status.get().isBad() ? "has failed" : "is " + status.get());
            }
        }
        task.run.dependencies.missingRow(task.spec()).ifPresent(problem -> {
            throw new Failure(task.spec().place() + ": " + problem);
        });
    }

    /** Empty if neither an input nor the step itself has changed. */
    Optional<TaskRun.Due> plan(TaskRun task, String warehouse) {
        List<Spec> inputs = task.run.dependencies.inputsOf(task.spec());
        // Before the inputs are looked at: a landing that begins in between is then covered twice, and not missed.
        Instant asOf = Instant.now().truncatedTo(ChronoUnit.MICROS).minus(1, ChronoUnit.MICROS);
        Map<String, TaskLog.Mark> marks = new TreeMap<>();
        for (Spec input : inputs) {
            Optional<Sight> sight = input instanceof TableSpec table
                    ? look(table)
                    : input instanceof TaskSpec step ? look(step) : Optional.empty();
            if (sight.isPresent()) {
                marks.put(input.id(), sight.get().mark);
                asOf = Collections.min(List.of(asOf, sight.get().wholeUntil));
            } else if (input.enabled() && !(input instanceof ControlSpec)) {
                throw new TaskRun.Waiting(
                        input, input instanceof TaskSpec ? "has never run" : "has not landed in full");
            }
        }
        Script script = task.spec().work() instanceof TaskSpec.SqlFile file ? Script.read(file.path()) : null;
        String work = Origin.digest(List.of(
                script != null
                        ? script.text()
                        : "" + ((TaskSpec.Job) task.spec().work()).job().parameters()));
        Optional<TaskLog.Success> last = task.run.request.reseed()
                ? Optional.empty()
                : log.of(task.spec()).filter(success -> stillHolds(success, warehouse, marks));
        Map<String, TaskLog.Mark> seen = last.map(TaskLog.Success::inputs).orElse(Map.of());
        if (last.filter(success -> success.work().equals(work) && seen.equals(marks))
                .isPresent()) {
            log.confirm(task.spec(), asOf);
            return Optional.empty();
        }
        Instant lastSuccess = last.map(TaskLog.Success::asOf).orElse(NEVER);
        TaskLog.Mark own = new TaskLog.Mark(
                last.map(success -> success.mark().generation()).orElse(task.run.id()), task.run.id());
        return Optional.of(new TaskRun.Due(
                lastSuccess,
                inputs.stream()
                        .filter(input -> !Objects.equals(marks.get(input.id()), seen.get(input.id())))
                        .toList(),
                new TaskLog.Success(
                        StateFormat.VERSION, own, Collections.max(List.of(asOf, lastSuccess)), work, warehouse, marks),
                script));
    }

    /** An input that is new to the step, or was rebuilt, has old rows that it has not seen; another warehouse has seen none. */
    private static boolean stillHolds(TaskLog.Success success, String warehouse, Map<String, TaskLog.Mark> marks) {
        return success.warehouse().equals(warehouse)
                && marks.entrySet().stream()
                        .allMatch(input -> Optional.ofNullable(success.inputs().get(input.getKey()))
                                .filter(before -> before.generation()
                                        .equals(input.getValue().generation()))
                                .isPresent());
    }

    /** Empty while a load is half done, or has files that a crash has left unshown. Under a claim, rows of any time may come. */
    private Optional<Sight> look(TableSpec table) {
        return zone.state(table.target())
                .filter(state -> Checkpoint.from(state.record().checkpoint())
                        .filter(known -> known.pending() == null)
                        .isPresent())
                .filter(LandingZone.TableState::isAllShown)
                .map(state -> new Sight(
                        new TaskLog.Mark(
                                state.generation(), Long.toString(state.record().nextFile())),
                        state.record().claim() == null ? Instant.MAX : NEVER));
    }

    private Optional<Sight> look(TaskSpec step) {
        return log.of(step).map(success -> new Sight(success.mark(), log.currentAsOf(step, success)));
    }
}
