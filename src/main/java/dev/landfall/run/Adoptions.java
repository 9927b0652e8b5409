package dev.landfall.run;

import dev.landfall.config.ControlSpec;
import dev.landfall.config.TableSpec;
import dev.landfall.landing.LandingZone;
import dev.landfall.table.Origin;
import dev.landfall.table.Times;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;

/**
 * Which listed tables may start from their row's {@code last_pipeline_runtime}. Once a table has landed, that value is
 * Landfall's own, and a rebuild which started from it would leave out every older row.
 */
record Adoptions(LandingZone zone, String pipeline) {
    private static boolean adopts(TableSpec table) {
        return table.listing() != null && table.listing().control().adoptsWatermarks();
    }

    private String file(TableSpec table) {
        return "_landfall_adopted_"
                + Origin.digest(List.of(pipeline, table.target().identity()));
    }

    /** For a table that has no state. */
    Optional<String> startOf(TableSpec table) {
        TableSpec.Listing listing = table.listing();
        if (listing == null
                || !adopts(table)
                || table.read().watermarkColumn() == null
                || zone.storage().read(file(table)).isPresent()) {
            return Optional.empty();
        }
        return listing.control()
                .value(listing.row(), ControlSpec.Field.LAST_PIPELINE_RUNTIME)
                .map(text -> Times.parseAsUtc(text)
                        .map(DateTimeFormatter.ISO_LOCAL_DATE_TIME::format)
                        .orElse(text));
    }

    /** Before the value is overwritten, or the table dropped. */
    void end(TableSpec table) {
        if (adopts(table) && zone.storage().read(file(table)).isEmpty()) {
            zone.publishAtRoot(file(table), new byte[0]);
        }
    }
}
