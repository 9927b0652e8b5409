package dev.landfall.load.plan;

import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.Feed;
import dev.landfall.data.Floor;
import dev.landfall.data.Origin;
import dev.landfall.data.Watermark;
import dev.landfall.ledger.LedgerOptions;
import dev.landfall.ledger.LedgerState;
import dev.landfall.load.Purpose;
import dev.landfall.pipeline.LoadOptions;
import dev.landfall.target.Target;
import dev.landfall.util.Failure;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out a pass over a {@link Feed}. The source knows what is new, so there is no position to keep. */
final class FeedPlanner {
    /** No row is ever read again, so every entry is history. */
    private static final Floor ABOVE_ALL =
            Floor.at(new Watermark(Watermark.Kind.NUMBER, BigDecimal.valueOf(Batch.UNDATED)));

    private FeedPlanner() {}

    static Plan plan(
            @Nullable Checkpoint previous,
            Extract extract,
            LoadOptions options,
            Purpose purpose,
            Target.Traits target) {
        Feed feed = extract.feed().orElseThrow();
        Origin origin = extract.origin();
        refuse(previous, origin, purpose);
        SchemaMapping mapping = SchemaMapping.of(
                extract, previous == null ? null : previous.shape(), options.auditColumns(), target.reservedColumns());
        if (mapping.hasOtherStepsThan(previous)
                && !(purpose.compares() && mapping.landed().keyed())) {
            throw new Failure(
                    "The route's row steps have changed, and the files that have landed went through the old ones. "
                            + (mapping.landed().keyed()
                                    ? "Apply the new ones to the files that are still there with: landfall compare ID --repair"
                                    : "Undo the change, or use: landfall reseed ID --yes"));
        }
        LedgerState ledger = previous == null ? LedgerState.EMPTY : previous.ledger();
        if (mapping.landed().keyed()) {
            ledger = ledger.keepingHistory();
        } else if (origin.watermark() != null) {
            ledger = ledger.keepingHistory().blurring(mapping.changed());
        }
        Floor startAt = RetainedState.startOf(origin, options);
        // The highest that any landed file was read with. Only a repair reads those files again.
        Floor start = previous == null || purpose.compares()
                ? startAt
                : Floor.higher(previous.progress().start(), startAt);
        List<String> notes = new ArrayList<>(mapping.notes(false));
        if (Floor.isBelow(startAt, start)) {
            notes.add(
                    "Files that have landed were read only %s. Land their older rows with: landfall compare ID --repair"
                            .formatted(start));
        }
        Floor bound = Floor.higher(
                startAt,
                options.maxAge() == null
                        ? null
                        : WatermarkPlanner.oldestAllowed(origin, options.maxAge(), extract.probe(null)));
        Pass.Kind kind = previous == null ? Pass.Kind.FIRST_LOAD : Pass.Kind.NEW_FILES;
        Pass pass =
                new Pass(purpose.compares() ? Pass.Kind.COMPARISON : kind, bound, null, Instant.now(), true, List.of());
        boolean recalls = target.marksUpdates()
                || purpose.compares()
                || feed.revisits()
                || (mapping.landed().keyed() && mapping.traits().needsWholeLedger());
        LedgerOptions terms = new LedgerOptions(
                mapping.landed(),
                mapping.supplied(),
                recalls,
                recalls || previous == null,
                true,
                false,
                false,
                ABOVE_ALL,
                feed,
                false,
                mapping.traits().parentKeys());
        Checkpoint base = new Checkpoint(
                mapping.shapeAfter(previous, false),
                Checkpoint.Progress.starting(origin, start),
                null,
                ledger,
                new Checkpoint.Reconciled(null, null),
                previous == null ? 0 : previous.rowsSent(),
                previous == null ? null : previous.memo(),
                null,
                null);
        return new Plan(base, pass, mapping, terms, bound, false, notes);
    }

    private static void refuse(@Nullable Checkpoint previous, Origin origin, Purpose purpose) {
        if (purpose.rereadFrom() != null) {
            throw new Failure("Each file lands once, so there is nothing to reread. Use: landfall compare ID --repair");
        }
        if (previous == null && purpose.compares()) {
            throw new Failure("The table has not landed yet. First use: landfall run ID");
        }
        if (previous != null
                && (previous.memo() == null
                        || !Objects.equals(previous.progress().tracking(), origin.watermark()))) {
            throw new Failure(
                    "The table landed from another kind of source, or with another watermarkColumn. Undo the change, or use: landfall reseed ID --yes");
        }
    }
}
