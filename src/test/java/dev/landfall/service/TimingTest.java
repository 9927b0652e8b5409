package dev.landfall.service;

import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.config.ConfigDir;
import dev.landfall.config.Schedule;
import dev.landfall.config.Timing;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.status.Outcome;
import dev.landfall.status.RunEntry;
import dev.landfall.status.TableHistory;
import dev.landfall.support.Project;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TimingTest {
    @Test
    void startsAreSpreadOverTheIntervalAndKeepTheirPlace() {
        Instant now = Instant.parse("2026-01-01T00:00:07Z");
        Duration minute = Duration.ofMinutes(1);
        Map<Duration, Long> starts = IntStream.range(0, 600)
                .mapToObj(n -> JobSchedule.untilFirst("t" + n, minute, now))
                .collect(groupingBy(delay -> delay, Collectors.counting()));
        assertThat(starts)
                .hasSize(60)
                .allSatisfy((delay, count) -> assertThat(count).isLessThan(25));
        assertThat(JobSchedule.untilFirst("t", minute, now.plusSeconds(600)))
                .isEqualTo(JobSchedule.untilFirst("t", minute, now));
    }

    @Test
    void weekdayCronIsNotStaleOverTheWeekend() {
        Timing timing = new Timing(Schedule.parse("0 2 * * 1-5", ZoneId.of("Europe/Oslo")), null);
        assertThat(timing.staleAt(Instant.parse("2026-03-27T01:05:00Z"))).isEqualTo("2026-03-31T00:10:00Z");
    }

    @ParameterizedTest
    @CsvSource({
        "0 25 * * *, not in range",
        "0 0 30 2 *, never comes",
        "500ms, an interval such as 15m",
        "0s, an interval",
        "on-arrival, local folder"
    })
    void badScheduleIsRefusedWithItsLine(String schedule, String reason, @TempDir Path folder) {
        new Project(folder)
                .set("connections.db.url", "jdbc:h2:mem:x")
                .table("schedule: '" + schedule + "'")
                .execute("serve")
                .fails(2, "t.yaml:5", reason);
    }

    @Test
    void serviceWithNothingToRunIsRefused(@TempDir Path folder) {
        new Project(folder).execute("serve").fails(2, "no enabled routes");
    }

    @Test
    void heldRunIsTriedAgainAndHidesNoFailure(@TempDir Path folder) {
        new Project(folder).set("connections.db.url", "jdbc:h2:mem:x").table("schedule: 1d");
        ScheduledTable scheduled = new ScheduledTable(Pipeline.load(new ConfigDir(folder, null, Map.of(), Map.of()))
                .tables()
                .get(0));
        Duration over = Duration.ofSeconds(-1);
        scheduled.end(false);
        assertThat(scheduled.isDueAgain(over, false)).isFalse();
        scheduled.end(true);
        assertThat(scheduled.isDueAgain(over, false)).isTrue();
        List<RunEntry> runs = Stream.of(Outcome.Status.HELD, Outcome.Status.FAILED)
                .map(status -> new RunEntry(
                        "run", Instant.now(), status, 1, null, null, "why", "why", null, null, null, false))
                .toList();
        assertThat(TableView.of(
                                scheduled,
                                new TableHistory(null, runs, null, null, null, null),
                                Optional.empty(),
                                Optional.empty(),
                                List.of())
                        .state())
                .isEqualTo(TableView.State.FAILING);
    }

    @Test
    void shardsShareTheTablesAndStatusShowsAll(@TempDir Path folder) {
        Project project = new Project(folder).set("connections.db.url", ".").write("a.csv", "n\n1");
        IntStream.range(0, 12)
                .forEach(n -> project.routeOfKind("file-drop", "t" + n, "appendOnly: true, include: a.csv, settle: 0"));
        project.environment.put("HOSTNAME", "landfall-2");
        List<List<String>> shares = Stream.of("0/3", "1/3", "auto/3")
                .map(shard -> project.land("--shard", shard).json().findValuesAsText("table"))
                .toList();
        assertThat(shares).noneMatch(List::isEmpty);
        assertThat(shares.stream().flatMap(List::stream)).hasSize(12).doesNotHaveDuplicates();
        assertThat(project.execute("status").ok().out()).doesNotContain("never");
        project.execute("run", "--shard", "3/3").fails(2, "count from 0");
    }
}
