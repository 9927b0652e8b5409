package dev.landfall.run;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.landfall.alert.Trouble;
import dev.landfall.config.Shard;
import dev.landfall.landing.Damaged;
import dev.landfall.landing.LandingZone;
import dev.landfall.landing.StateFormat;
import dev.landfall.landing.Storage;
import dev.landfall.table.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The recent runs of a pipeline's tables, in one file at the root for each shard. No landing depends on it. */
public final class StatusFile {
    private static final int RUNS_KEPT = 12;
    private static final int LONGEST_MESSAGE = 600;

    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Entry(
            String runId,
            Instant at,
            Outcome.Status status,
            long millis,
            @Nullable Counts counts,
            @Nullable String watermark,
            @Nullable String message) {
        static Entry of(Run run, Outcome outcome) {
            Receipt receipt = outcome.receipt();
            String message = outcome.message();
            return new Entry(
                    run.id(),
                    run.began(),
                    outcome.status(),
                    outcome.millis(),
                    receipt == null ? null : receipt.counts(),
                    receipt == null ? null : receipt.watermark(),
                    message == null ? null : message.substring(0, Math.min(message.length(), LONGEST_MESSAGE)));
        }

        public Instant ended() {
            return at.plusMillis(millis);
        }
    }

    /** {@code runs} has the newest first. */
    public record History(@Nullable Instant lastSuccess, List<Entry> runs) {
        public static final History NONE = new History(null, List.of());

        static History of(Entry run) {
            return new History(run.status == Outcome.Status.OK ? run.at : null, List.of(run));
        }

        History with(History other) {
            return new History(
                    Stream.of(this, other)
                            .flatMap(each -> Stream.ofNullable(each.lastSuccess))
                            .max(Comparator.naturalOrder())
                            .orElse(null),
                    Stream.concat(runs.stream(), other.runs.stream())
                            .distinct()
                            .sorted(Comparator.comparing(Entry::at).reversed())
                            .limit(RUNS_KEPT)
                            .toList());
        }
    }

    /** Both maps are by table id. */
    record Content(
            int format,
            Map<String, History> tables,
            @Nullable Map<String, Trouble> troubles) {
        static final Content NONE = new Content(StateFormat.VERSION, Map.of(), null);

        Map<String, Trouble> knownTroubles() {
            return requireNonNullElse(troubles, Map.of());
        }
    }

    private final LandingZone zone;
    private final String stem;
    private final String name;

    public StatusFile(LandingZone zone, String pipeline, Shard shard) {
        this.zone = zone;
        this.stem = "_landfall_status_" + pipeline;
        this.name = stem + (shard.count() == 1 ? "" : "@" + shard) + ".json";
    }

    /** Of every shard, by table id. */
    public Map<String, History> readAll() {
        Map<String, History> tables = new HashMap<>();
        zone.storage().list("").orElse(List.of()).stream()
                .map(Storage.Item::name)
                .filter(file -> file.equals(stem + ".json") || file.startsWith(stem + "@"))
                .forEach(file ->
                        read(file).tables.forEach((table, history) -> tables.merge(table, history, History::with)));
        return tables;
    }

    Content read() {
        return read(name);
    }

    private Content read(String file) {
        try {
            return zone.storage()
                    .read(file)
                    .map(content -> StateFormat.read(content, Content.class, file))
                    .orElse(Content.NONE);
        } catch (Damaged e) {
            // The next run simply writes a new one.
            return Content.NONE;
        }
    }

    void write(Map<String, History> tables, Map<String, Trouble> troubles) {
        zone.publishAtRoot(name, Json.bytes(new Content(StateFormat.VERSION, tables, troubles)));
    }
}
