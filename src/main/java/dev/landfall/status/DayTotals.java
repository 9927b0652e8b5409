package dev.landfall.status;

import java.time.LocalDate;
import java.time.ZoneOffset;

/** What a table's runs of one day, in UTC, add up to. {@code rows} were sent or deleted. */
public record DayTotals(LocalDate day, long rows, long rejected, long failures) {

    static DayTotals of(RunEntry run) {
        return new DayTotals(
                LocalDate.ofInstant(run.at(), ZoneOffset.UTC),
                run.written(),
                run.facts().newRejects(),
                run.status().isBad() ? 1 : 0);
    }

    public DayTotals plus(DayTotals other) {
        return new DayTotals(day, rows + other.rows, rejected + other.rejected, failures + other.failures);
    }
}
