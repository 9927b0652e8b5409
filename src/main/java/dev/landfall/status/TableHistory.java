package dev.landfall.status;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.landfall.load.Receipt;
import dev.landfall.load.RunFacts;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's latest runs, and what older ones still tell. The names of these components are the state format.
 *
 * @param runs the newest first
 * @param lastWrite when the last run began that sent or deleted rows
 * @param lastCompared when the last run began whose comparison passed
 */
public record TableHistory(
        @Nullable Instant lastSuccess,
        List<RunEntry> runs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant lastWrite,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant lastCompared,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Count rows,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Count rejects) {

    public static final TableHistory NONE = new TableHistory(null, List.of(), null, null, null, null);

    private static final int RUNS_KEPT = 12;

    /** As of the run that began {@code at}. */
    public record Count(long rows, Instant at) {}

    public static TableHistory of(RunEntry run) {
        RunFacts facts = run.facts();
        return new TableHistory(
                run.status() == Outcome.Status.OK && !run.windowOnly() && !Receipt.DROPPED.equals(run.pass())
                        ? run.at()
                        : null,
                List.of(run),
                run.written() > 0 ? run.at() : null,
                facts.hasCompared() ? run.at() : null,
                facts.rows() == null ? null : new Count(facts.rows(), run.at()),
                facts.rejects() == null ? null : new Count(facts.rejects(), run.at()));
    }

    /** The two may overlap. */
    TableHistory with(TableHistory other) {
        Set<String> seen = new HashSet<>();
        List<RunEntry> newest = Stream.concat(other.runs.stream(), runs.stream())
                .sorted(RunEntry.NEWEST_FIRST)
                .filter(run -> seen.add(run.key()))
                .limit(RUNS_KEPT)
                .toList();
        return new TableHistory(
                later(lastSuccess, other.lastSuccess, time -> time),
                newest,
                later(lastWrite, other.lastWrite, time -> time),
                later(lastCompared, other.lastCompared, time -> time),
                later(rows, other.rows, Count::at),
                later(rejects, other.rejects, Count::at));
    }

    private static <T> @Nullable T later(@Nullable T one, @Nullable T other, Function<T, Instant> time) {
        return one == null || (other != null && time.apply(other).isAfter(time.apply(one))) ? other : one;
    }

    TableHistory forOperator() {
        return new TableHistory(
                lastSuccess, runs.stream().map(RunEntry::forOperator).toList(), lastWrite, lastCompared, rows, rejects);
    }

    /** Those that were for all that was due, the newest first. */
    public Stream<RunEntry> wholeRuns() {
        return runs.stream().filter(run -> !run.windowOnly());
    }

    /** When it was last in good hands. While another process has the table, keeping it fresh is up to that one. */
    public Optional<Instant> lastFresh() {
        return wholeRuns()
                .filter(run -> run.status() != Outcome.Status.FAILED && run.status() != Outcome.Status.WAITING)
                .map(RunEntry::ended)
                .findFirst()
                .or(() -> Optional.ofNullable(lastSuccess));
    }

    /** The run that says how the table is. One that was held says nothing. */
    public Optional<RunEntry> decisive() {
        return wholeRuns().filter(run -> run.status() != Outcome.Status.HELD).findFirst();
    }

    /** Of the latest run that got as far as its checks. */
    public List<RunFacts.CheckResult> checks() {
        return runs.stream()
                .filter(run -> run.status() == Outcome.Status.OK
                        || !run.facts().checks().isEmpty())
                .findFirst()
                .map(run -> run.facts().checks())
                .orElse(List.of());
    }

    /** When the rows were counted, if a run has changed the table since. */
    public Optional<Instant> rowsCountedAt() {
        return Optional.ofNullable(rows).map(Count::at).filter(time -> lastWrite != null && lastWrite.isAfter(time));
    }
}
