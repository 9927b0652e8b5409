package dev.landfall.status;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.landfall.load.Counts;
import dev.landfall.load.Receipt;
import dev.landfall.load.RunContext;
import dev.landfall.load.RunFacts;
import dev.landfall.util.Formats;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One run of a table, or the latest of several idle ones. The names of these components are the state format.
 *
 * @param publicMessage {@code message} without the keys and values of rows; only stored, and absent in format 1
 * @param idle set if it did nothing and did not fail
 * @param windowOnly whether it read only a window of the past, so that its success says nothing of the table
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record RunEntry(
        String runId,
        Instant at,
        Outcome.Status status,
        long millis,
        @Nullable Counts counts,
        @Nullable String watermark,
        @Nullable String message,
        @Nullable String publicMessage,
        @Nullable String pass,
        RunFacts facts,
        @Nullable Idle idle,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean windowOnly) {

    static final Comparator<RunEntry> NEWEST_FIRST =
            Comparator.comparing(RunEntry::at).reversed().thenComparing(RunEntry::runId);

    private static final int LONGEST_MESSAGE = 4000;
    private static final String CAUSE_ELSEWHERE = "The cause is in landfall status and in the log.";

    /** Idle runs in a row that ended alike. */
    public record Idle(long runs, String firstRunId, Instant since) {}

    public RunEntry {
        facts = requireNonNullElse(facts, RunFacts.NONE);
    }

    public static RunEntry of(RunContext run, Outcome outcome) {
        Receipt receipt = outcome.receipt();
        RunFacts facts = outcome.facts();
        boolean windowOnly =
                run.purpose().rereadTo() != null && !outcome.status().isBad();
        boolean didWork = windowOnly
                || outcome.status().isBad()
                || (receipt != null && receipt.didWork())
                || facts.newRejects() > 0
                || !facts.schemaChanges().isEmpty()
                || facts.hasCompared();
        return new RunEntry(
                run.id(),
                run.began(),
                outcome.status(),
                outcome.millis(),
                receipt == null ? null : receipt.counts(),
                receipt == null ? null : receipt.watermark(),
                shorten(outcome.message()),
                shorten(outcome.publicMessage()),
                receipt == null ? null : receipt.pass(),
                facts,
                didWork ? null : new Idle(1, run.id(), run.began()),
                windowOnly);
    }

    private static @Nullable String shorten(@Nullable String text) {
        return text == null ? null : text.substring(0, Math.min(text.length(), LONGEST_MESSAGE));
    }

    /** The same for all versions of an idle stretch. */
    String key() {
        return idle == null ? runId : idle.firstRunId;
    }

    /** Empty unless both are idle, and ended alike. */
    Optional<RunEntry> foldedWith(RunEntry earlier) {
        return idle == null || earlier.idle == null || status != earlier.status
                ? Optional.empty()
                : Optional.of(new RunEntry(
                        runId,
                        at,
                        status,
                        millis,
                        counts,
                        watermark,
                        message,
                        publicMessage,
                        pass,
                        facts,
                        new Idle(earlier.idle.runs + 1, earlier.idle.firstRunId, earlier.idle.since),
                        false));
    }

    /** For the command line, which shows the whole message. */
    public RunEntry forOperator() {
        return showing(message);
    }

    /** For pages and the API, which anyone may read. */
    public RunEntry forPublic() {
        return showing(message != null && publicMessage == null ? CAUSE_ELSEWHERE : publicMessage);
    }

    private RunEntry showing(@Nullable String text) {
        return new RunEntry(runId, at, status, millis, counts, watermark, text, null, pass, facts, idle, windowOnly);
    }

    public Instant ended() {
        return at.plusMillis(millis);
    }

    public long written() {
        return counts == null ? 0 : counts.written();
    }

    /** What was done, for people. */
    public String summary() {
        return idle != null && idle.runs > 1
                ? "%s idle runs since %s".formatted(Formats.number(idle.runs), Formats.time(idle.since))
                : requireNonNullElse(pass, "");
    }
}
