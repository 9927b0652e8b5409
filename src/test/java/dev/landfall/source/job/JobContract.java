package dev.landfall.source.job;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.support.Project;
import dev.landfall.support.Result;
import dev.landfall.support.jobs.JobService;
import dev.landfall.util.Delays;
import dev.landfall.util.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What every source that runs jobs must do. Five rows make three pages. */
abstract class JobContract<S extends JobService> {
    @AutoClose
    final S service;

    Project project;

    JobContract(S service) {
        this.service = service;
    }

    @BeforeEach
    void connect(@TempDir Path folder) {
        project = new Project(folder).set("connections.db.retries", 0);
        service.execute(
                "INSERT INTO t SELECT 'k' || n, 'name' || n, n, TIMESTAMP '2026-01-01' + INTERVAL (n) DAY, false FROM range(5) r(n)");
        route("");
    }

    Project route(String options, String... steps) {
        return service.route(project, "pageSize: 2, " + options, steps);
    }

    void change(String what, String id) {
        service.execute("UPDATE t SET %s, stamp = TIMESTAMP '%s' WHERE Id = '%s'"
                .formatted(what, LocalDateTime.now(ZoneOffset.UTC).withNano(0), id));
    }

    List<String> mirrored() {
        return project.rows().stream()
                .map(row -> row.replaceFirst("(?s)^(\\w+\\|[^|]*).*", "$1"))
                .sorted()
                .toList();
    }

    @Test
    void landsChangesAndDeletesAndProvesIt() {
        change("gone = true", "k0");
        assertThat(project.execute("check").ok().out()).contains("next is first load");
        assertThat(project.land().count("sent")).isEqualTo(4);
        change("Name = 'line\r\nbreak, \"quoted\" ö'", "k1");
        change("gone = true", "k2");
        change("Name = NULL, Amount = 12345678.25", "k3");

        Result second = project.land();

        assertThat(List.of(second.count("read"), second.count("sent"), second.count("deleted")))
                .containsExactly(4L, 2L, 1L);
        assertThat(mirrored()).containsExactly("k1|line\r\nbreak, \"quoted\" ö", "k3|NULL", "k4|name4");
        assertThat(project.landed().select("SELECT max(Amount) = 12345678.25 FROM landed"))
                .containsExactly("true");
        assertThat(project.execute("compare").ok().out()).contains("3 mirrored, 0 missing, 0 extra, 0 different");
        assertThat(project.everythingStored()).doesNotContain("secret");
    }

    @Test
    void spendsNoJobOnRowsWhileNothingChanges() {
        route("overlap: 0").land();
        // The service's clock shows whole seconds.
        Delays.of(Duration.ofSeconds(1));
        project.land();
        int pages = service.pages.get();
        assertThat(project.land().count("read")).isZero();
        assertThat(service.pages).hasValue(pages);
        change("Name = 'new'", "k4");
        project.land();
        assertThat(mirrored()).contains("k4|new");
    }

    @Test
    void theOverlapCountsFromWhenTheWatermarkWasSeen() throws IOException {
        service.probeDelay = Duration.ofSeconds(2);
        Instant began = Instant.parse(project.land().json().get("began").asText());
        String record = project.landed().names().stream()
                .filter(name -> name.contains("record"))
                .findFirst()
                .orElseThrow();
        JsonNode stored =
                Json.MAPPER.readTree(project.landed().folder().resolve(record).toFile());
        assertThat(Instant.parse(stored.findValue("sightings").at("/0/at").asText()))
                .isAfter(began.plusSeconds(1));
    }

    @Test
    void anEmptyResultMakesAnEmptyTable() {
        route("where: \"Name = 'a & b + c'\"").land();
        assertThat(project.landed().columns()).containsKeys("Id", "Amount");
        assertThat(mirrored()).isEmpty();
    }

    @Test
    void sharedOptionsWork() {
        route("snapshot: true, types: {amount: int}", Project.step("drop-columns", "columns: Name"))
                .land();
        service.execute("DELETE FROM t WHERE Id = 'k4'");
        assertThat(project.land().count("deleted")).isOne();
        assertThat(mirrored()).containsExactly("k0|0", "k1|1", "k2|2", "k3|3");
        assertThat(service.queries).noneMatch(query -> query.contains("Name"));
        change("Amount = 0.5", "k1");
        project.execute("run").fails(1, "Column 'Amount' at key Id=k1", "does not fit int");

        route("targetTable: late, startAt: 2026-01-04T00:00:00Z").land();
        assertThat(project.landed("late").rows()).hasSize(2);
    }

    @Test
    void aWatermarkOfTheUsersOwnKeepsItsNulls() {
        change("Amount = NULL", "k0");
        route("watermarkColumn: Amount").land();
        change("Name = 'new'", "k0");
        project.land();
        assertThat(mirrored()).hasSize(5).contains("k0|new");
    }

    @Test
    void aJobThatFailsSaysWhy() {
        route("snapshot: true, where: Absent = 1")
                .execute("run")
                .fails(1, "The job on connection 'db' ended as F", "Absent");
        assertThat(project.landed().names()).isEmpty();
    }

    @Test
    void aJobThatOutlastsItsTimeoutIsCancelled() {
        service.stalls = true;
        route("jobTimeout: 1s").execute("run").fails(1, "did not end within 1 s", "jobTimeout");
        assertThat(service.cancelled).hasValue(1);
    }

    @Test
    void renewsATokenBetweenPages() {
        service.meddler = (number, page) -> {
            service.expireToken();
            return page;
        };
        project.land();
        assertThat(mirrored()).hasSize(5);
        assertThat(service.tokens).hasValue(3);
    }

    @Test
    void aPageThatIsCutOffIsAskedForAgainOrFailsTheRun() {
        service.meddler = (number, page) -> number == 2 || number == 4 ? page.cutOff() : page;
        project.execute("run").fails(1, "gave no whole answer");
        assertThat(project.landed().files()).isEmpty();
        project.set("connections.db.retries", 1).land();
        assertThat(mirrored()).hasSize(5);
        assertThat(service.pages).hasValue(6);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"(?s)\\n.*|\\n", "(?s)(\\n.*)|$1x,y\\n", "(?s)(\\n.*)|$1\"open", "Name|Other"})
    void aPageThatIsWholeButWrongLandsNothing(String part, String replacement) {
        service.meddler =
                (number, page) -> page.withBody(page.body().replaceFirst(part, replacement.replace("\\n", "\n")));
        project.execute("run").fails(1, "cannot be trusted");
        assertThat(project.landed().files()).isEmpty();
    }

    @Test
    void aPageThatIsAlwaysCutOffStartsNoSecondJob() {
        service.meddler = (number, page) -> page.cutOff();
        project.set("connections.db.retries", 2).execute("run").fails(1, "gave no whole answer");
        assertThat(service.pages).hasValue(3);
    }

    @Test
    void passesOnAQuotaInTheServicesOwnWords() {
        service.refusal = JobService.Reply.json(
                403,
                List.of(Map.of("errorCode", "REQUEST_LIMIT_EXCEEDED", "message", "TotalRequests Limit exceeded.")));
        project.execute("run").fails(1, "403 (REQUEST_LIMIT_EXCEEDED: TotalRequests Limit exceeded.)");
    }

    @Test
    void pageOverTheLimitIsRefusedAndNotAskedForAgain() {
        service.meddler = (number, page) -> page.withBody(page.body() + "x".repeat(1 << 20));
        project.set("connections.db.retries", 2)
                .set("connections.db.max-response-bytes", "1MiB")
                .execute("run")
                .fails(1, "over 1048576 bytes", "max-response-bytes");
        assertThat(service.pages).hasValue(1);
    }

    @ParameterizedTest
    @CsvSource({"'{},', 3, too large to read", "' ', 33, over 32 MiB"})
    void jsonAnswerOverItsLimitIsRefused(String piece, int millions, String words) {
        service.refusal = JobService.Reply.json(200, "").withBody("[" + piece.repeat(millions << 20));
        project.execute("run").fails(1, words);
    }

    @Test
    void aRowThatDoesNotFitIsQuarantined() {
        route("snapshot: true, types: {amount: int}, onBadRow: quarantine").land();
        change("Amount = 0.5, Name = 'new'", "k1");

        assertThat(project.land().count("rejected")).isOne();

        assertThat(mirrored()).hasSize(5).contains("k1|name1");
        assertThat(project.landed("t_rejects").select("SELECT _location FROM landed"))
                .containsExactly("key Id=k1");
    }
}
