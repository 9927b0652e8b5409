package dev.landfall.load;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run has found out about its table, even if it then failed. The names of these components are the state format.
 *
 * @param rows how many the table has, where the run could tell
 * @param newRejects rows that it added to the rejects table
 * @param rejects all rows of that table, where the run had to look
 * @param checkedVersion of the table, when the checks were made
 */
@JsonInclude(JsonInclude.Include.NON_DEFAULT)
public record RunFacts(
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long rows,
        long newRejects,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long rejects,
        List<String> schemaChanges,
        List<CheckResult> checks,
        @Nullable String checkedVersion) {

    public static final RunFacts NONE = new RunFacts(null, 0, null, List.of(), List.of(), null);

    public static final RunFacts EMPTIED = new RunFacts(0L, 0, 0L, List.of(), List.of(), null);

    /** {@code found} quotes no row. */
    public record CheckResult(String name, boolean passed, String found) {

        /** The name of a comparison that {@code compareEvery} has asked for. */
        public static final String COMPARE = "compare";
    }

    public RunFacts {
        schemaChanges = requireNonNullElse(schemaChanges, List.of());
        checks = requireNonNullElse(checks, List.of());
    }

    RunFacts followedBy(RunFacts later) {
        return new RunFacts(
                later.rows,
                newRejects + later.newRejects,
                later.rejects == null ? rejects : later.rejects,
                Stream.concat(schemaChanges.stream(), later.schemaChanges.stream())
                        .distinct()
                        .toList(),
                checks,
                checkedVersion);
    }

    public RunFacts withChecks(List<CheckResult> results, @Nullable String version) {
        return new RunFacts(rows, newRejects, rejects, schemaChanges, results, version);
    }

    RunFacts withRows(long counted) {
        return new RunFacts(counted, newRejects, rejects, schemaChanges, checks, checkedVersion);
    }

    @JsonIgnore
    public boolean hasCompared() {
        return checks.stream().anyMatch(check -> check.name.equals(CheckResult.COMPARE) && check.passed);
    }
}
