package dev.landfall.fabric;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What Fabric says of one table. The status is text, since Fabric may add values.
 *
 * @param processedRows operations applied so far, so updates and deletes too
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record TableReport(
        String status,
        @Nullable String error,
        long processedRows,
        @Nullable Instant lastSync) {
    /** A table that is stuck may still say Replicating, so any error counts. */
    Optional<String> problem() {
        if (error == null && !status.equals("Failed") && !status.equals("Stopped")) {
            return Optional.empty();
        }
        return Optional.of(
                "Fabric reports the table as %s%s. Mend the cause, or rebuild it with: landfall reseed ID --yes"
                        .formatted(status, error == null ? "" : " (" + error + ")"));
    }
}
