package dev.landfall.run;

import dev.landfall.landing.LandingZone;
import dev.landfall.plan.Planner;
import dev.landfall.table.Extract;
import dev.landfall.table.Failure;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.camel.Exchange;

/** What the {@code reseed} route calls. */
public final class Reseeds {
    private final LandingZone zone;

    Reseeds(LandingZone zone) {
        this.zone = zone;
    }

    /** Whether the table must be dropped now: by command, or for a {@code reseedEpoch} that it has not had. */
    public boolean isDue(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        String epoch = table.spec.reseedEpoch();
        if (table.wasDropped || table.run.mode == Mode.CHECK_AS_NEW || (epoch == null && !table.run.request.reseed())) {
            return false;
        }
        Optional<List<String>> had = zone.epochs(table.spec.target());
        table.epochs = Stream.concat(had.orElse(List.of()).stream(), Stream.ofNullable(epoch))
                .distinct()
                .toList();
        boolean due =
                table.run.request.reseed() || (had.isPresent() && !had.get().contains(epoch));
        if (due && table.run.request.compare()) {
            throw new Failure(
                    "The route has a new reseedEpoch, so its next run rebuilds the table. Compare after that.");
        }
        table.startsAfresh = due;
        return due && table.run.mode == Mode.LAND;
    }

    /** Does all that a first load does before it reads rows. */
    public void testSource(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        Extract extract = Passes.extractOf(exchange);
        try {
            Planner.plan(null, extract, table.spec.policy(), table.run.request, false);
            extract.rowsBefore(0, 1);
            table.intake().requireDroppable();
        } catch (Failure e) {
            throw e.isPassing() ? e : new Failure("Nothing was dropped. " + e.getMessage(), e);
        }
    }

    public void drop(Exchange exchange) {
        TableRun table = TableRun.of(exchange);
        zone.drop(table.spec.target(), table.run.request.reseed() ? null : table.spec.reseedEpoch());
        table.wasDropped = true;
    }
}
