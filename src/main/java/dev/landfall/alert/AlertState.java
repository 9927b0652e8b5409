package dev.landfall.alert;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One table's incident, kept in the status file so that the next process knows what Teams has been told. The names of these components are the state format.
 *
 * @param cause the same for tables that fail for one reason
 * @param since when the first of the tables that fail together did
 * @param flaps whether it began soon after a recovery was told, so that the next one has to last first
 * @param wellSince while such a table succeeds
 */
public record AlertState(
        String cause,
        Instant since,
        @Nullable Instant toldAt,
        boolean over,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean flaps,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Instant wellSince) {

    /** How long a table that fails and recovers by turns must stay well. */
    static final Duration SETTLING = Duration.ofHours(1);

    static AlertState beginning(String cause, Instant now, boolean flaps) {
        return new AlertState(cause, now, null, false, flaps, null);
    }

    AlertState reportedAt(Instant now) {
        return new AlertState(cause, since, now, over, flaps, wellSince);
    }

    AlertState failing(boolean isFlapping) {
        return new AlertState(cause, since, toldAt, false, isFlapping, null);
    }

    AlertState succeededAt(Instant now) {
        Instant well = requireNonNullElse(wellSince, now);
        return new AlertState(
                cause, since, toldAt, !flaps || !well.plus(SETTLING).isAfter(now), flaps, flaps ? well : null);
    }

    /** It is neither over, nor worth a reminder. */
    @JsonIgnore
    boolean isSettling() {
        return wellSince != null && !over;
    }

    boolean isSameIncident(AlertState other) {
        return cause.equals(other.cause) && since.equals(other.since);
    }
}
