package dev.landfall.alert;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Clock;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AlertPolicyTest {
    private Instant now = Instant.parse("2026-01-01T00:00:00Z");
    private final Instant lastSuccess = now.minusSeconds(1);
    private final List<AlertMessage> cards = new ArrayList<>();
    private final Clock clock = ((InstantSource) () -> now).withZone(ZoneOffset.UTC);
    private AlertPolicy alertPolicy = new AlertPolicy("p", Map.of(), Map.of(), clock);

    private void fail(String table, String error, boolean passing) {
        alertPolicy.failed(new AlertPolicy.TableFailure(
                new AlertMessage.Failed(table, error, "all rows", "run", now), "db", passing, lastSuccess));
    }

    private void pass(int seconds) {
        for (int second = 0; second < seconds; second++) {
            now = now.plusSeconds(1);
            alertPolicy.due(false).ifPresent(dueAlert -> {
                cards.add(dueAlert.alertMessage());
                alertPolicy.posted(dueAlert, true);
            });
        }
    }

    @Test
    void outageOfTablesOnASpreadScheduleIsOneCardAndItsEndAnother() {
        for (int round = 0; round < 2; round++) {
            IntStream.range(0, 200).forEach(table -> {
                fail("t" + table, table == 0 ? "cut" : "refused", true);
                pass(4);
            });
        }
        assertThat(cards).hasSize(1);
        IntStream.range(0, 200).forEach(table -> {
            alertPolicy.succeeded("t" + table);
            pass(4);
        });
        pass(7200);
        assertThat(cards).hasSize(2);
        assertThat(cards.get(1).recovered()).hasSize(200);
        assertThat(cards.get(1).failed()).isEmpty();
    }

    @Test
    void remindsHourlyAcrossProcessesAndTellsOfANewCauseAtOnce() {
        for (int run = 0; run < 13; run++) {
            alertPolicy = new AlertPolicy("p", alertPolicy.over(Map.of()), alertPolicy.recoveries(), clock);
            fail("a", "Column 'x' does not fit", false);
            pass(600);
        }
        assertThat(cards).map(AlertMessage::reminder).containsExactly(false, true, true);
        fail("b", "Two rows have one key", false);
        pass(20);
        assertThat(cards.get(3).failed()).map(AlertMessage.Failed::table).containsExactly("b", "a");
    }

    @Test
    void aTableThatFailsAndRecoversByTurnsIsToldOfHourlyUntilItStaysWell() {
        for (int run = 0; run < 24; run++) {
            alertPolicy = new AlertPolicy("p", alertPolicy.over(Map.of()), alertPolicy.recoveries(), clock);
            if (run % 2 == 0 && run < 12) {
                fail("a", "cut", true);
            } else {
                alertPolicy.succeeded("a");
            }
            pass(600);
        }

        assertThat(cards)
                .map(card -> card.failed().isEmpty() ? "recovered" : card.reminder() ? "still" : "failed")
                .containsExactly("failed", "recovered", "failed", "still", "recovered");
        assertThat(cards.get(2).failed().get(0).error()).contains("by turns");
    }

    @Test
    void rejectsInEveryRunAreSummedUpHourly() {
        for (int run = 0; run < 7; run++) {
            alertPolicy.noticed("a", 2, List.of());
            pass(600);
        }

        assertThat(cards)
                .flatMap(AlertMessage::notices)
                .map(AlertMessage.Notice::text)
                .map(text -> text.split(" ")[0])
                .containsExactly("2", "12");
    }

    @Test
    void failureThatIsOverBeforeItsCardIsStillTold() {
        fail("a", "cut", true);
        alertPolicy.succeeded("a");
        pass(60);
        assertThat(cards).singleElement().satisfies(card -> {
            assertThat(card.failed()).hasSize(1);
            assertThat(card.recovered()).containsExactly("a");
        });
    }

    @Test
    void cardStaysWithinTeamsLimitWhateverItHolds() {
        List<AlertMessage.Failed> failed = IntStream.range(0, 5000)
                .mapToObj(n -> new AlertMessage.Failed(
                        "表".repeat(90) + n, n % 50 + "\u0001😀".repeat(3000), "w".repeat(999), "run", now))
                .toList();
        byte[] card = TeamsCard.of(new AlertMessage(
                "p",
                failed,
                failed.stream().map(AlertMessage.Failed::table).toList(),
                failed.stream()
                        .map(each -> new AlertMessage.Notice(each.table(), each.error()))
                        .toList(),
                false));
        assertThat(card.length).isLessThan(28_000);
        assertThat(new String(card, UTF_8)).contains("5000 tables failed", " more");
    }
}
