package dev.landfall.load.plan;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.landfall.data.Floor;
import dev.landfall.data.Probe;
import dev.landfall.data.SourceIdentity;
import dev.landfall.data.Watermark;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How far an incremental table has been read.
 *
 * <p>A database hands out watermarks before it commits them, so the newest value proves nothing about those below
 * it. The floor therefore trails, and catches up with a value only once a whole read has begun an overlap after that
 * value was first seen.
 *
 * @param newest the highest value seen, which is what users know as the watermark
 * @param floor where the next read starts; only a {@link Divergence} or an earlier start brings it down
 * @param sightings values above the floor that were the newest at some time, oldest first
 * @param formerFloor where the floor was before it came down, until it is there again
 * @param identity of the source that was read
 */
public record WatermarkPosition(
        @Nullable Watermark newest,
        @Nullable Floor floor,
        List<Observation> sightings,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Floor formerFloor,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable SourceIdentity identity,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable RowSample sample) {
    /** How far below its maximum a counter is read until a sighting has aged. */
    private static final BigDecimal FIRST_COUNTER_MARGIN = BigDecimal.valueOf(10_000);
    /** A wall clock repeats an hour when summer time ends. */
    static final Duration CLOCK_CHANGE = Duration.ofHours(1);

    private static final int MOST_SIGHTINGS = 100;

    public record Observation(Watermark value, Instant at) {}

    static WatermarkPosition startingAt(@Nullable Floor start) {
        return new WatermarkPosition(null, start, List.of(), null, null, null);
    }

    /** Forgets what was seen from {@code to} up, so that those values are read when they come again. */
    WatermarkPosition rewound(@Nullable Floor to) {
        return new WatermarkPosition(
                to == null || to.inclusive() ? null : to.value(),
                Floor.lower(floor, to),
                sightings.stream()
                        .filter(sighting -> to != null && !to.admits(sighting.value))
                        .toList(),
                Floor.higher(formerFloor, floor),
                identity,
                null);
    }

    WatermarkPosition of(@Nullable SourceIdentity newIdentity, @Nullable RowSample newSample) {
        return new WatermarkPosition(newest, floor, sightings, formerFloor, newIdentity, newSample);
    }

    /** The position to adopt once a read that began after {@code probe} has completed. One that saw no value moves nothing. */
    WatermarkPosition after(Probe probe, Duration overlap) {
        return after(probe, overlap, Duration.ZERO);
    }

    /**
     * For a newest value that was seen at some time within {@code reading} after the probe. A row that changed after it had been read
     * can be that much older.
     */
    WatermarkPosition after(Probe probe, Duration overlap, Duration reading) {
        Watermark seen = probe.newest();
        Watermark highest = newest;
        List<Observation> all = new ArrayList<>(sightings);
        if (seen != null && (highest == null || seen.compareTo(highest) > 0)) {
            highest = seen;
            if (all.size() == MOST_SIGHTINGS) {
                all.remove(all.size() - 1);
            }
            all.add(new Observation(seen, probe.utc().plus(reading)));
        }
        Floor raised = seen == null || highest == null || probe.heldOpen()
                ? floor
                : raise(highest, all, probe, overlap, reading);
        return new WatermarkPosition(
                highest,
                raised,
                all.stream()
                        .filter(sighting -> raised == null || raised.admits(sighting.value))
                        .toList(),
                Floor.isBelow(raised, formerFloor) ? formerFloor : null,
                identity,
                sample);
    }

    private @Nullable Floor raise(
            Watermark highest, List<Observation> all, Probe probe, Duration overlap, Duration reading) {
        // In whole minutes, so that the floor of an idle table stays where it is.
        Duration margin = reading.isZero() ? reading : Duration.ofMinutes(reading.toMinutes() + 1);
        Duration span = highest.kind() == Watermark.Kind.LOCAL_TIME ? overlap.plus(CLOCK_CHANGE) : overlap;
        Floor raised = Floor.higher(
                floor,
                switch (highest.kind()) {
                    case VERSION -> Floor.above(highest);
                    case NUMBER -> firstCounterFloor(all);
                    case DATE, LOCAL_TIME, INSTANT -> Floor.at(highest.earlierBy(span.plus(margin)));
                });
        // Only sightings of earlier runs, so that even a zero overlap reads ties once more.
        for (Observation sighting : sightings) {
            if (!sighting.at.plus(span).isAfter(probe.utc()) && isOver(sighting.value, probe, span)) {
                raised = Floor.higher(raised, Floor.above(sighting.value));
            }
        }
        return raised;
    }

    /** An exclusive floor comes from an aged sighting, after which no guess is needed. */
    private @Nullable Floor firstCounterFloor(List<Observation> all) {
        if (all.isEmpty() || (floor != null && !floor.inclusive())) {
            return null;
        }
        return Floor.at(
                new Watermark(Watermark.Kind.NUMBER, all.get(0).value.value().subtract(FIRST_COUNTER_MARGIN)));
    }

    /** Rows keep getting a date until its day has ended. */
    private static boolean isOver(Watermark value, Probe probe, Duration span) {
        return value.kind() != Watermark.Kind.DATE
                || !value.time().plusDays(1).plus(span).isAfter(probe.local());
    }
}
