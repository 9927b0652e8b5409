package dev.landfall.data;

import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * What a source says of its watermark just before rows are read.
 *
 * @param newest the highest value that is not in the future, if any row has one; a time below the floor may be left out
 * @param utc the source's clock
 * @param local the source's clock for values without a zone; where its zone is in doubt, the earliest reading
 * @param heldOpen whether a transaction that writes to the table is still open
 * @param historyLost whether the source can no longer tell what changed since the given floor
 * @param askedNewest false for a source that shows its newest value only in its rows
 */
public record Probe(
        @Nullable Watermark newest,
        Instant utc,
        LocalDateTime local,
        boolean heldOpen,
        boolean historyLost,
        boolean askedNewest) {

    public Probe(@Nullable Watermark newest, Instant utc, LocalDateTime local, boolean heldOpen, boolean historyLost) {
        this(newest, utc, local, heldOpen, historyLost, true);
    }

    public static Probe clockOnly(Instant utc) {
        return new Probe(null, utc, LocalDateTime.ofInstant(utc, ZoneOffset.UTC), false, false, false);
    }

    /** The same clock readings, with what was found after them. */
    public Probe with(@Nullable Watermark newest, boolean heldOpen, boolean historyLost) {
        return new Probe(newest, utc, local, heldOpen, historyLost);
    }

    /** The present moment as a value of a temporal watermark. */
    public Watermark now(Watermark.Kind kind) {
        return Watermark.of(
                kind, kind == Watermark.Kind.INSTANT ? LocalDateTime.ofInstant(utc, ZoneOffset.UTC) : local);
    }

    /** As it would be if the source's clock were not {@code ahead}. Values later than that lie in the future. */
    public Probe setBack(Duration ahead) {
        Probe back = new Probe(newest, utc.minus(ahead), local.minus(ahead), heldOpen, historyLost);
        return newest != null && newest.kind().temporal() && newest.compareTo(back.now(newest.kind())) > 0
                ? back.with(back.now(newest.kind()), heldOpen, historyLost)
                : back;
    }
}
