package dev.landfall.status;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.landfall.load.Receipt;
import dev.landfall.load.RunFacts;
import dev.landfall.pipeline.Spec;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import dev.landfall.util.Secret;
import java.util.regex.Matcher;
import org.jspecify.annotations.Nullable;

/**
 * How one table's run ended.
 *
 * @param message why it failed or was held, with secrets removed
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Outcome(
        String table,
        Spec.Kind kind,
        String target,
        Status status,
        long millis,
        @Nullable Receipt receipt,
        RunFacts facts,
        @Nullable String message,
        @JsonIgnore @Nullable Throwable cause) {

    public enum Status {
        OK,
        /** Another run has the table, and will land its rows. */
        HELD,
        /** A step whose input is not ready. */
        WAITING,
        /** A comparison found faults. */
        DIFFERS,
        FAILED;

        public boolean isBad() {
            return this == DIFFERS || this == FAILED;
        }

        @JsonValue
        @Override
        public String toString() {
            return Names.fold(name());
        }
    }

    /** Whether the same run could end better a little later. */
    public boolean mayBeTransient() {
        return status == Status.HELD
                || status == Status.WAITING
                || (cause != null && Failure.of(cause).isTransient());
    }

    /** The message for pages that anyone may read. */
    public @Nullable String publicMessage() {
        return cause == null ? message : withId(Secret.redact(Failure.of(cause).publicMessage()), table);
    }

    public static String explain(Throwable error, String table) {
        return withId(Secret.redact(Failure.of(error).getMessage()), table);
    }

    /** Lower layers do not know a table's id, so their remedies say {@code ID}. */
    public static String withId(String text, String table) {
        return text.replaceAll("(landfall \\w+) ID\\b", "$1 " + Matcher.quoteReplacement(shellWord(table)));
    }

    private static String shellWord(String text) {
        return text.matches("[\\w.-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }
}
