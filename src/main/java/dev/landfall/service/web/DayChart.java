package dev.landfall.service.web;

import static java.util.stream.Collectors.toMap;

import dev.landfall.status.DayTotals;
import dev.landfall.status.RunFiles;
import dev.landfall.util.Formats;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** One bar for each of the last days. A bar's height is the logarithm of its rows, or a first load would flatten the rest. */
public record DayChart(int width, int height, List<Day> days) {

    private static final int STEP = 10;
    private static final int HEIGHT = 60;
    private static final int LOWEST_BAR = 4;

    /** The top is for the mark of a failure. */
    private static final int HIGHEST_BAR = 50;

    public record Day(int x, int rowsTop, int rowsHeight, boolean failed, String title) {}

    static LocalDate firstDay(LocalDate today) {
        return today.minusDays(RunFiles.DAYS_KEPT - 1);
    }

    static DayChart of(List<DayTotals> totals, LocalDate today) {
        Map<LocalDate, DayTotals> byDay = totals.stream().collect(toMap(DayTotals::day, day -> day));
        double most = Math.log1p(
                Math.max(1.0, totals.stream().mapToDouble(DayTotals::rows).max().orElse(1)));
        List<Day> days = new ArrayList<>();
        for (int index = 0; index < RunFiles.DAYS_KEPT; index++) {
            LocalDate date = firstDay(today).plusDays(index);
            DayTotals day = byDay.getOrDefault(date, new DayTotals(date, 0, 0, 0));
            int height = day.rows() == 0
                    ? 0
                    : LOWEST_BAR + (int) ((HIGHEST_BAR - LOWEST_BAR) * Math.log1p((double) day.rows()) / most);
            days.add(new Day(index * STEP, HEIGHT - height, height, day.failures() > 0, date + ": " + describe(day)));
        }
        return new DayChart(RunFiles.DAYS_KEPT * STEP, HEIGHT, days);
    }

    static String describe(DayTotals day) {
        return "%s sent or deleted, %s rejected, %s"
                .formatted(
                        Formats.count(day.rows(), "row"),
                        Formats.number(day.rejected()),
                        Formats.count(day.failures(), "failed run"));
    }
}
