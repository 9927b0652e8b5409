package dev.landfall.load.plan;

import dev.landfall.data.Extract;
import dev.landfall.ledger.LedgerOptions;
import dev.landfall.ledger.LedgerState;
import dev.landfall.load.Purpose;
import dev.landfall.pipeline.LoadOptions;
import dev.landfall.target.Target;
import dev.landfall.util.Failure;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out a pass that replaces all of a table's rows in one commit. It needs no ledger. */
public final class ReplacePlanner {
    private ReplacePlanner() {}

    public static Plan plan(
            @Nullable Checkpoint previous,
            Extract extract,
            LoadOptions options,
            Purpose purpose,
            Target.Traits target) {
        if (purpose.rereadFrom() != null) {
            throw new Failure("Every run reads all of this table, so there is nothing to reread. Use: landfall run ID");
        }
        SchemaMapping mapping = SchemaMapping.of(
                extract, previous == null ? null : previous.shape(), options.auditColumns(), target.reservedColumns());
        if (purpose.compares() && (previous == null || !mapping.changed().isEmpty())) {
            throw new Failure(
                    "The table has not landed yet, or has a change of columns to finish. First use: landfall run ID");
        }
        Pass.Kind kind = previous == null ? Pass.Kind.FIRST_LOAD : Pass.Kind.OVERWRITE;
        Pass pass =
                new Pass(purpose.compares() ? Pass.Kind.COMPARISON : kind, null, null, Instant.now(), true, List.of());
        Checkpoint base = new Checkpoint(
                mapping.shapeAfter(null, false),
                Checkpoint.Progress.starting(extract.origin(), null),
                null,
                LedgerState.EMPTY,
                new Checkpoint.Reconciled(null, null),
                previous == null ? 0 : previous.rowsSent(),
                null,
                previous == null ? null : previous.content(),
                null);
        List<String> notes = Stream.concat(
                        extract.origin().caveats().stream(),
                        mapping.notes("It is NULL in every row until a reseed removes it.").stream())
                .toList();
        return new Plan(
                base, pass, mapping, LedgerOptions.replacing(mapping.landed(), mapping.supplied()), null, false, notes);
    }
}
