package dev.landfall.run;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.landfall.landing.Damaged;
import dev.landfall.landing.LandingZone;
import dev.landfall.landing.StateFormat;
import dev.landfall.table.Json;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The recent runs of a pipeline's tables, in one file at the root. It is only ever displayed. */
public final class StatusFile {
    private static final int RUNS_KEPT = 5;
    private static final int LONGEST_MESSAGE = 600;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Entry(
            String runId,
            Instant at,
            Outcome.Status status,
            long millis,
            @Nullable Counts counts,
            @Nullable String message) {}

    /** {@code runs} has the newest first. */
    public record History(@Nullable Instant lastSuccess, List<Entry> runs) {
        public static final History NONE = new History(null, List.of());

        private History with(Entry latest) {
            return new History(
                    latest.status == Outcome.Status.OK ? latest.at : lastSuccess,
                    Stream.concat(Stream.of(latest), runs.stream())
                            .limit(RUNS_KEPT)
                            .toList());
        }
    }

    private record Content(int format, Map<String, History> tables) {}

    private final LandingZone zone;
    private final String name;

    public StatusFile(LandingZone zone, String pipeline) {
        this.zone = zone;
        this.name = "_landfall_status_" + pipeline + ".json";
    }

    /** By table id. */
    public Map<String, History> read() {
        try {
            return zone.storage()
                    .read(name)
                    .map(content ->
                            StateFormat.read(content, Content.class, name).tables())
                    .orElse(Map.of());
        } catch (Damaged e) {
            // Nothing depends on it, so the next run simply writes a new one.
            return Map.of();
        }
    }

    void add(Run run, List<Outcome> outcomes) {
        Map<String, History> tables = new TreeMap<>(read());
        for (Outcome outcome : outcomes) {
            Receipt receipt = outcome.receipt();
            String message = outcome.message();
            Entry entry = new Entry(
                    run.id(),
                    run.began(),
                    outcome.status(),
                    outcome.millis(),
                    receipt == null ? null : receipt.counts(),
                    message == null ? null : message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)));
            tables.put(
                    outcome.table(),
                    tables.getOrDefault(outcome.table(), History.NONE).with(entry));
        }
        zone.publishAtRoot(name, Json.bytes(new Content(StateFormat.VERSION, tables)));
    }
}
