package dev.landfall.workflow;

import dev.landfall.data.Origin;
import dev.landfall.pipeline.Spec;
import dev.landfall.target.PipelineFiles;
import dev.landfall.target.StateFormat;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BinaryOperator;

/** Each step's last success, in a file of its own. Thread-safe. */
public final class StepLog {
    /**
     * The names of these components are the state format.
     *
     * @param mark how far it has come, for the steps after it
     * @param asOf the step has seen every row that was ingested by then
     * @param work a digest of its SQL or its job
     * @param warehouse a digest of where it has put its results
     */
    public record Success(
            int format, Mark mark, Instant asOf, String work, String warehouse, Map<String, Mark> inputs) {}

    /** {@code version} changes whenever an input does, and {@code generation} when it starts again from nothing. */
    public record Mark(String generation, String version) {}

    private final PipelineFiles files;
    private final String pipeline;

    /** A skipped step is as current as one that has run, which need not be stored. */
    private final Map<String, Instant> confirmed = new ConcurrentHashMap<>();

    public StepLog(PipelineFiles files, String pipeline) {
        this.files = files;
        this.pipeline = pipeline;
    }

    /** Digested, since two ids may differ in case alone, and a row's may hold anything. */
    private String file(Spec step) {
        return "_landfall_step_%s_%s.json".formatted(step.route(), Origin.digest(List.of(pipeline, step.id())));
    }

    public Optional<Success> of(Spec step) {
        return files.read(file(step)).map(content -> StateFormat.read(content, Success.class, file(step)));
    }

    void record(Spec step, Success success) {
        try {
            files.write(file(step), Json.bytes(success));
        } catch (Failure e) {
            throw new Failure(
                    "The step has run, but that could not be recorded, so it will run again. " + e.getMessage(), e);
        }
    }

    void confirm(Spec step, Instant asOf) {
        confirmed.merge(step.id(), asOf, BinaryOperator.maxBy(Comparator.naturalOrder()));
    }

    Instant currentAsOf(Spec step, Success stored) {
        return Collections.max(List.of(stored.asOf, confirmed.getOrDefault(step.id(), Instant.MIN)));
    }
}
