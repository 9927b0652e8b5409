package dev.landfall.load.plan;

import dev.landfall.data.Floor;
import dev.landfall.data.Probe;
import dev.landfall.data.SourceIdentity;
import dev.landfall.data.Watermark;
import dev.landfall.load.plan.RowSample.Finding;
import dev.landfall.load.plan.RowSample.RowState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A sign that the source no longer follows on from the last pass, so that the floor may hide rows.
 *
 * @param cause a clause, for people
 * @param intactBelow the source still has what was read below this floor; null if nothing shows that
 */
record Divergence(Kind kind, String cause, @Nullable Floor intactBelow) {
    enum Kind {
        /** Some of the newest rows are gone, as after a restore or an ordinary delete. */
        ROWS_GONE,
        /** Some of them have other values under the same watermark. */
        ROWS_REWRITTEN,
        /** The source is another, or an earlier state of the same. Any row may differ. */
        SOURCE_REPLACED,
        /** No row is gone, but new ones get lower watermarks than those that were read. */
        CLOCK_SET_BACK
    }

    /** Two readings of a clock can differ by this much, without its having been set. */
    private static final Duration CLOCK_JITTER = Duration.ofSeconds(5);

    /** {@code findings} is empty for a source that has no sample. */
    static Optional<Divergence> find(
            WatermarkPosition position, Probe probe, @Nullable SourceIdentity identity, List<Finding> findings) {
        Watermark newest = position.newest();
        if (newest != null && newest.kind().temporal() && isClearlyAfter(newest, probe.now(newest.kind()))) {
            String cause = "the watermark %s is ahead of the clock, which must have been set back".formatted(newest);
            return Optional.of(new Divergence(Kind.CLOCK_SET_BACK, cause, null));
        }
        if (probe.historyLost()) {
            return Optional.of(
                    new Divergence(Kind.SOURCE_REPLACED, "the source can no longer tell what has changed", null));
        }
        Optional<Divergence> inRows = findings.isEmpty() ? inMaximum(position, probe) : inSample(position, findings);
        Floor intactBelow = inRows.isPresent() ? inRows.get().intactBelow : position.floor();
        return Optional.ofNullable(position.identity())
                .flatMap(before -> identity == null ? Optional.empty() : identity.changeSince(before))
                .map(cause -> new Divergence(Kind.SOURCE_REPLACED, cause, intactBelow))
                .or(() -> inRows);
    }

    /** For times, by more than jitter or the end of summer time explains. */
    static boolean isClearlyAfter(Watermark value, Watermark limit) {
        Duration allowed = value.kind() == Watermark.Kind.INSTANT
                ? CLOCK_JITTER
                : CLOCK_JITTER.plus(WatermarkPosition.CLOCK_CHANGE);
        return value.earlierBy(allowed).compareTo(limit) > 0;
    }

    private static Optional<Divergence> inMaximum(WatermarkPosition position, Probe probe) {
        Watermark before = position.newest();
        Watermark now = probe.newest();
        // Only a counter's probe always looks below the floor.
        boolean fell = probe.askedNewest()
                && before != null
                && (now == null ? before.kind() == Watermark.Kind.NUMBER : now.compareTo(before) < 0);
        String cause = "the watermark has fallen from %s to %s".formatted(before, now == null ? "nothing" : now);
        return fell ? Optional.of(new Divergence(Kind.ROWS_GONE, cause, null)) : Optional.empty();
    }

    private static Optional<Divergence> inSample(WatermarkPosition position, List<Finding> findings) {
        List<Finding> signs = new ArrayList<>();
        Finding intact = null;
        for (Finding finding : findings) {
            if (finding.fate() == RowState.SAME) {
                intact = intact == null ? finding : intact;
            } else if (isSign(finding, position.floor(), intact != null)) {
                signs.add(finding);
                intact = null;
            }
        }
        if (signs.isEmpty()) {
            return Optional.empty();
        }
        boolean ties = findings.stream().map(Finding::watermark).distinct().count() < findings.size();
        Floor below = intact == null ? null : new Floor(intact.watermark(), ties);
        List<RowState> fates = signs.stream().map(Finding::fate).toList();
        if (fates.contains(RowState.REVERTED)) {
            return Optional.of(new Divergence(
                    Kind.SOURCE_REPLACED, "some of the newest rows have gone back to an earlier watermark", below));
        }
        return Optional.of(
                fates.contains(RowState.REWRITTEN)
                        ? new Divergence(
                                Kind.ROWS_REWRITTEN,
                                "some of the newest rows have changed under the same watermark",
                                below)
                        : new Divergence(Kind.ROWS_GONE, "some of the newest rows are gone from the source", below));
    }

    /**
     * A row that is as it was vouches for all before it, unless its watermark is a counter: that hands the same values
     * out again, perhaps to the same content. A time above the floor is read again anyway.
     */
    private static boolean isSign(Finding finding, @Nullable Floor floor, boolean belowIntactRow) {
        if (finding.fate() != RowState.REWRITTEN) {
            return finding.fate() != RowState.UPDATED && !belowIntactRow;
        }
        return !finding.watermark().kind().temporal()
                || (!belowIntactRow && floor != null && !floor.admits(finding.watermark()));
    }

    /** The cause, to begin a sentence. */
    String describe() {
        return Character.toUpperCase(cause.charAt(0)) + cause.substring(1);
    }
}
