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
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides whether a step waits, is skipped or runs. */
record TaskPlanner(LandingZone zone, TaskLog log, Logbook logbook, Supplier<Stream<Errand>> underWay) {
    /** Before any row, and within the range of every database's times. */
    private static final Instant NEVER = Instant.parse("1900-01-01T00:00:00Z");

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
    Optional<TaskRun.Due> plan(TaskRun task) {
        List<Spec> inputs = task.run.dependencies.inputsOf(task.spec());
        // Before the inputs are looked at: a landing that ends in between is then covered twice, and not missed.
        Instant asOf = underWay.get()
                .filter(other -> other instanceof TableRun && !other.run.equals(task.run))
                .filter(other -> inputs.stream()
                        .anyMatch(input -> input.id().equals(other.spec().id())))
                .map(other -> other.run.began().minus(1, ChronoUnit.MICROS))
                .reduce(task.run.began(), BinaryOperator.minBy(Comparator.naturalOrder()));
        Map<String, String> marks = new TreeMap<>();
        for (Spec input : inputs) {
            Optional<TaskLog.Success> step = input instanceof TaskSpec ? log.of(input) : Optional.empty();
            Optional<String> mark = input instanceof TableSpec table ? markOf(table) : step.map(TaskLog.Success::runId);
            if (mark.isEmpty() && input.enabled() && !(input instanceof ControlSpec)) {
                throw new TaskRun.Waiting(
                        input, input instanceof TaskSpec ? "has never run" : "has not landed in full");
            }
            mark.ifPresent(known -> marks.put(input.id(), known));
            if (step.isPresent() && input.enabled()) {
                asOf = Collections.min(List.of(asOf, log.currentAsOf(input, step.get())));
            }
        }
        Script script = task.spec().work() instanceof TaskSpec.SqlFile file ? Script.read(file.path()) : null;
        String work = digest(task.spec(), script);
        Optional<TaskLog.Success> last = task.run.request.reseed() ? Optional.empty() : log.of(task.spec());
        Map<String, String> seen = last.map(TaskLog.Success::inputs).orElse(Map.of());
        if (last.filter(success -> success.work().equals(work) && seen.equals(marks))
                .isPresent()) {
            log.confirm(task.spec(), asOf);
            return Optional.empty();
        }
        Instant lastSuccess = last.map(TaskLog.Success::asOf).orElse(NEVER);
        return Optional.of(new TaskRun.Due(
                lastSuccess,
                inputs.stream()
                        .filter(input -> !Objects.equals(marks.get(input.id()), seen.get(input.id())))
                        .toList(),
                new TaskLog.Success(
                        StateFormat.VERSION, task.run.id(), Collections.max(List.of(asOf, lastSuccess)), work, marks),
                script));
    }

    /** Empty while a load is half done, or has files that a crash has left unshown. */
    private Optional<String> markOf(TableSpec table) {
        return zone.state(table.target())
                .filter(state -> Checkpoint.from(state.record().checkpoint())
                        .filter(known -> known.pending() == null)
                        .isPresent())
                .filter(LandingZone.TableState::isAllShown)
                .map(state -> Origin.digest(List.of(zone.generation(table.target()))) + "/"
                        + state.record().nextFile());
    }

    private static String digest(TaskSpec task, @Nullable Script script) {
        return Origin.digest(List.of(
                task.connection(),
                script != null
                        ? script.text()
                        : task.destination()
                                + ((TaskSpec.Job) task.work()).job().parameters()));
    }
}
