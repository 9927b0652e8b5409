package dev.landfall.target;

import static dev.landfall.data.Times.MICROS_PER_DAY;

import dev.landfall.data.Times;
import dev.landfall.data.Watermark;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one pass opens and closes the versions of rows, for {@code writeMode: history}.
 *
 * @param columns the landed columns whose change opens a version
 * @param watermark null if the source has none
 */
public record Versioning(List<String> columns, Watermark.@Nullable Kind watermark, Instant runStart) {

    public long runStartMicros() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, runStart);
    }

    /** When a row with this mark changed, in microseconds: its watermark if that is a time, or else the run's start. One that is over a day ahead is a mistake, after which no version could begin. */
    public long timeOf(long mark) {
        if (watermark == null || !watermark.temporal()) {
            return runStartMicros();
        }
        long marksPerDay = watermark == Watermark.Kind.DATE ? 1 : MICROS_PER_DAY;
        long day = Math.floorDiv(mark, marksPerDay);
        return day == (int) day
                        && Times.inRange(day * Times.SECONDS_PER_DAY)
                        && mark * (MICROS_PER_DAY / marksPerDay) <= runStartMicros() + MICROS_PER_DAY
                ? mark * (MICROS_PER_DAY / marksPerDay)
                : runStartMicros();
    }

    /** {@code time}, unless that is before {@code earliest}. Then the change is dated to when it was seen. */
    public long notBefore(long earliest, long time) {
        return time >= earliest ? time : Math.max(earliest, runStartMicros());
    }
}
