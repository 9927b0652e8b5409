package dev.landfall.load;

import dev.landfall.ledger.Ledger;
import dev.landfall.load.plan.AuditColumns;
import dev.landfall.load.plan.Plan;
import dev.landfall.target.TableWriter;
import dev.landfall.util.Cancellation;
import dev.landfall.util.TempFolder;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A pass that is ready to read its rows.
 *
 * @param cancellation stops all its slices when one has failed
 * @param notes what the user should know of how it was planned
 * @param comparison set if rows are held against the target itself
 */
public record PlannedPass(
        PassInput input,
        Plan plan,
        TableWriter writer,
        Ledger ledger,
        SliceQueue slices,
        CommitQueue commits,
        DeleteGuard guard,
        AuditColumns audit,
        Cancellation cancellation,
        List<String> notes,
        @Nullable Comparison comparison) {
    TableLoad load() {
        return input.load();
    }

    BadRows badRows() {
        return input.context().badRows();
    }

    TempFolder temp() {
        return input.context().temp();
    }

    Purpose purpose() {
        return load().run().purpose();
    }

    PlannedPass comparedWith(Comparison target) {
        return new PlannedPass(input, plan, writer, ledger, slices, commits, guard, audit, cancellation, notes, target);
    }

    /** Throws if the pass must stop, and otherwise renews its claim. Cheap enough to call for every batch. */
    void keepAlive() {
        cancellation.throwIfCancelled();
        load().progress().requireHealthy();
        writer.keepAlive();
    }

    /** Runs work for one slice. Its failure stops the others. */
    <T> T abortOnFailure(Supplier<T> work) {
        try {
            return work.get();
        } catch (RuntimeException | Error e) {
            cancellation.abort(e);
            throw e;
        }
    }
}
