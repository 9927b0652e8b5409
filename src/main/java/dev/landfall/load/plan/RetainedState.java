package dev.landfall.load.plan;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.Floor;
import dev.landfall.data.Origin;
import dev.landfall.data.Watermark;
import dev.landfall.ledger.LedgerState;
import dev.landfall.load.Purpose;
import dev.landfall.pipeline.LoadOptions;
import dev.landfall.util.Failure;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What still holds of a table's checkpoint, given the route as it is today.
 *
 * @param staleMarks whether the ledger's marks come from another watermark, so that only an unbounded pass is safe
 */
record RetainedState(Checkpoint.Progress progress, @Nullable Pass pending, LedgerState ledger, boolean staleMarks) {

    static RetainedState fresh(Origin origin, LoadOptions options) {
        return new RetainedState(progress(origin, startOf(origin, options), null), null, LedgerState.EMPTY, false);
    }

    static RetainedState of(Checkpoint previous, Origin origin, LoadOptions options, Purpose purpose) {
        Checkpoint.Progress before = previous.progress();
        boolean sameTracking = Objects.equals(before.tracking(), origin.watermark());
        if (sameTracking && before.selection().equals(origin.selection())) {
            return new RetainedState(before, previous.pending(), previous.ledger(), false);
        }
        if (!previous.shape().schema().keyed() && (!sameTracking || previous.pending() != null)) {
            throw new Failure(
                    "The route's connection, table, query, where, filter, params, paging or watermarkColumn has changed, and an append-only table "
                            + "cannot tell which rows it already has. Undo the change, or use: landfall reseed ID --yes");
        }
        if (!byColumn(before.tracking()) || !byColumn(origin.watermark())) {
            // One side sees deletes, so the ledger is whole or about to be, and a full pass settles every difference.
            return new RetainedState(progress(origin, null, null), null, previous.ledger(), true);
        }
        if (purpose.rereadFrom() == null || purpose.rereadTo() != null) {
            throw new Failure(
                    "The route's connection, table, query, where, filter, params, paging, companies, deletedFlag or watermarkColumn has changed, so its watermark may skip "
                            + "rows. Go on with: landfall reread ID --from VALUE, or rebuild with: landfall reseed ID --yes. "
                            + "After a reread, rows that the route no longer selects stay until: landfall compare ID --repair");
        }
        if (sameTracking) {
            // The user has said where the new rows begin, so their being other rows is no news.
            WatermarkPosition position =
                    before.position() == null ? null : before.position().of(null, null);
            return new RetainedState(
                    new Checkpoint.Progress(
                            origin.selection(), origin.watermark(), before.start(), before.adopted(), position, null),
                    null,
                    previous.ledger(),
                    false);
        }
        // A load that never finished starts again, whatever --from says.
        WatermarkPosition restart = before.position() == null
                ? null
                : WatermarkPosition.startingAt(Floor.at(value(origin, purpose.rereadFrom(), "--from")));
        return new RetainedState(progress(origin, startOf(origin, options), restart), null, LedgerState.EMPTY, false);
    }

    /** A watermark that the user typed as {@code option}. */
    static Watermark value(Origin origin, String text, String option) {
        try {
            return Watermark.parse(requireNonNull(origin.watermark()).kind(), text);
        } catch (IllegalArgumentException e) {
            throw new Failure("%s '%s' does not fit: %s.".formatted(option, text, e.getMessage()), e);
        }
    }

    static boolean byColumn(Origin.@Nullable Tracking tracking) {
        return tracking != null && !tracking.logged();
    }

    static @Nullable Floor startOf(Origin origin, LoadOptions options) {
        return options.startAt() == null ? null : Floor.at(value(origin, options.startAt(), "startAt"));
    }

    private static Checkpoint.Progress progress(
            Origin origin, @Nullable Floor start, @Nullable WatermarkPosition position) {
        return Checkpoint.Progress.starting(origin, start).at(position, null);
    }
}
