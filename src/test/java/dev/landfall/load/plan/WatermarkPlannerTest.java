package dev.landfall.load.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.data.Floor;
import dev.landfall.data.SourceIdentity;
import dev.landfall.data.Watermark;
import dev.landfall.load.Purpose;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class WatermarkPlannerTest extends OnPlanner {
    @Test
    void idleRunLeavesTheCheckpointAsItWas() {
        settle(20);
        Checkpoint before = checkpoint;

        assertThat(reads(land())).isEqualTo("increment after 20");
        assertThat(checkpoint).isEqualTo(before);
    }

    @Test
    void openTransactionHoldsTheFloor() {
        settle(20);
        source.heldOpen = true;
        source.fill(21, 30, "new");

        assertThat(notes(land())).contains("An open transaction");
        land();
        assertThat(reads(land())).isEqualTo("increment after 20");
    }

    @ParameterizedTest
    @CsvSource({"PT1H, PT0S, increment after 20", "PT0S, PT0S, reconcile", "PT1H, -PT2H, reconcile"})
    void reconcileIsDueEachTimeForZeroOrIfTheLastLiesAhead(Duration every, Duration clockAhead, String expected) {
        reconcileEvery = every;
        settle(20);
        source.clockAhead = clockAhead;

        assertThat(reads(land())).isEqualTo(expected);
    }

    @Test
    void reconcileIsDueAfterItsInterval() {
        reconcileEvery = Duration.ofHours(1);
        source.clockAhead = Duration.ofHours(-2);
        settle(20);
        source.clockAhead = Duration.ZERO;

        Plan plan = land();

        assertThat(reads(plan)).isEqualTo("reconcile");
        assertThat(plan.findsDeletes()).isTrue();
        assertThat(reads(land())).isEqualTo("increment after 20");
    }

    @ParameterizedTest
    @CsvSource({"NUMBER, false", "NUMBER, true", "INSTANT, false", "INSTANT, true"})
    void deleteOfTheNewestRowWarnsOnceAndReadsOnlyFromThere(Watermark.Kind kind, boolean appends) {
        source.track(kind);
        source.keys = appends ? List.of() : source.keys;
        settle(1100);
        source.deleteAbove(1099);

        Plan plan = land();

        assertThat(notes(plan)).contains("are gone from the source", "landfall compare ID");
        assertThat(reads(plan)).isEqualTo("increment after " + source.markOf(1099));
        source.fill(1100, 1100, "new");
        Plan next = land();
        assertThat(next.notes()).isEmpty();
        assertThat(next.pass().from().admits(source.markOf(1100))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(ints = {210, 182})
    void idsThatAreHandedOutAgainAreReadFromTheLastIntactRow(int last) {
        settle(200);
        source.deleteAbove(180);
        source.fill(181, last, "new");

        Plan plan = land();

        assertThat(reads(plan)).isEqualTo("increment after 168");
        assertThat(notes(plan)).contains("newest rows are read again", "landfall compare ID --repair");
        assertThat(checkpoint.reconciled().blindBefore()).isNotNull();
    }

    @Test
    void tableWithHistoryIsToldToReconcileAfterARestore() {
        reconcileEvery = Duration.ofDays(9);
        settle(200);
        source.deleteAbove(180);

        assertThat(notes(land())).contains("landfall run ID --reconcile").doesNotContain("--repair");
        assertThat(checkpoint.reconciled().blindBefore()).isNull();
    }

    @Test
    void counterThatStartsAgainMakesAllRowsBeRead() {
        source.fill(900_000, 900_000, "old");
        land();
        source.deleteAbove(0);
        source.fill(1, 1, "new");

        assertThat(reads(land())).isEqualTo("recovery");
        assertThat(checkpoint.watermark()).contains(source.markOf(1));
    }

    @Test
    void anotherDatabaseIsReadWholeFromTheRoutesStart() {
        startAt = "5";
        source.identity = new SourceIdentity("url", "one", null);
        settle(20);
        source.identity = new SourceIdentity("url", "another", null);

        Plan plan = land();

        assertThat(reads(plan)).isEqualTo("recovery from 5");
        assertThat(notes(plan)).contains("leads to another database", "all rows are read");
        assertThat(land().notes()).isEmpty();
    }

    @Test
    void columnThatDiffersInEveryQueryIsNoSign() {
        source.fill(1, 20, FakeExtract.VOLATILE);
        land();
        land();

        Plan plan = land();

        assertThat(reads(plan)).isEqualTo("increment after 20");
        assertThat(plan.notes()).isEmpty();
    }

    @Test
    void appendOnlyTableStopsWhenARestoreGoesBelowItsLedger() {
        appendOnly();
        settle(1500);
        source.deleteAbove(100);

        assertRefused(
                Purpose.Load.PLAIN, "knows its rows only from 477", "landfall reread ID --from", "landfall reseed ID");
        assertThat(reads(land(new Purpose.Reread("90", null)))).isEqualTo("reread from 90");
    }

    @Test
    void appendOnlyTableThatIsEmptiedIsNoFault() {
        appendOnly();
        settle(1500);
        source.deleteAbove(0);

        Plan plan = land();

        assertThat(reads(plan)).isEqualTo("increment after 1500");
        assertThat(plan.notes()).isEmpty();
        source.fill(1, 1, "new");
        assertRefused(Purpose.Load.PLAIN, "new rows may lie below the floor");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void clockThatIsAheadOnceHidesNoLaterRow(boolean appends) {
        source.track(Watermark.Kind.INSTANT);
        source.keys = appends ? List.of() : source.keys;
        source.fill(1, 3, "old");
        source.clockAhead = Duration.ofDays(365);
        source.write(4, source.now(), "ahead");
        assertThat(notes(land())).contains("clock is ahead");
        land();

        source.clockAhead = Duration.ofSeconds(1);
        source.write(5, source.now(), "after");

        assertThat(Floor.isBelow(land().pass().from(), Floor.at(source.now()))).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void floorThatIsAheadOfTheClockComesDown(boolean appends) {
        source.track(Watermark.Kind.INSTANT);
        source.keys = appends ? List.of() : source.keys;
        source.write(4, source.now(), "ahead");
        settle(3);
        source.clockAhead = Duration.ofDays(-1);
        source.write(5, source.now(), "after");

        Plan plan = land();

        assertThat(notes(plan)).contains("ahead of the clock");
        assertThat(plan.pass().from()).isNull();
        assertThat(notes(land())).doesNotContain("ahead of the clock");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void startThatMovesBackReadsTheOlderRowsOnce(boolean appends) {
        source.keys = appends ? List.of() : source.keys;
        startAt = "21";
        settle(30);
        startAt = "11";

        Plan plan = land();

        assertThat(reads(plan)).isEqualTo("backfill from 11");
        assertThat(notes(plan)).contains("now reads from 11, and no longer only from 21");
        startAt = null;
        assertThat(reads(land())).isEqualTo("backfill");
        assertThat(reads(land())).isEqualTo("increment after 30");
    }

    @Test
    void startFromAControlTableHoldsWithoutStartAt() {
        startAt = "21";
        startAdopted = true;
        settle(30);
        startAt = null;

        assertThat(reads(land())).isEqualTo("increment after 30");
    }

    @Test
    void maxAgeThatIsRemovedReadsTheOlderRows() {
        source.track(Watermark.Kind.INSTANT);
        maxAge = Duration.ofDays(2);
        source.write(4, source.now(), "new");
        source.fill(1, 3, "old");
        assertThat(land().pass().from().admits(source.markOf(3))).isFalse();
        land();
        assertThat(land().pass().kind()).isEqualTo(Pass.Kind.INCREMENT);
        maxAge = null;

        assertThat(reads(land())).isEqualTo("backfill");
    }

    @Test
    void maxAgeNeedsATime() {
        maxAge = Duration.ofDays(2);

        assertRefused(Purpose.Load.PLAIN, "maxAge needs a watermarkColumn that is a date or a time", "Use startAt");
    }

    @ParameterizedTest
    @CsvSource({
        "NUMBER, 4, 'ahead of the source, which has come to 3'",
        "INSTANT, 2999-01-01, ahead of the source",
        "INSTANT, soon, such as 2026-01-31",
        "NUMBER, soon, such as 1000"
    })
    void rereadFromAValueThatCannotBeRightIsRefused(Watermark.Kind kind, String from, String message) {
        source.track(kind);
        settle(3);

        assertRefused(new Purpose.Reread(from, null), "--from", from, message);
    }

    @Test
    void rereadOfANewWatermarkCannotStartAheadOfTheSourceEither() {
        settle(3);
        source.track(Watermark.Kind.INSTANT);
        source.fill(1, 3, "old");

        assertRefused(new Purpose.Reread("2999-01-01", null), "ahead of the source");
    }

    @Test
    void appendOnlyTableIsNeverReadBelowItsLedger() {
        appendOnly();
        settle(1100);

        assertRefused(new Purpose.Reread("76", null), "knows its rows only from 77", "would land twice");
        assertThat(reads(plan(new Purpose.Reread("77", null)))).isEqualTo("reread from 77");
        reconcileEvery = Duration.ZERO;
        assertThat(reads(land())).isEqualTo("reconcile from 77");
    }
}
