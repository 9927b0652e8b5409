package dev.landfall.load.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.load.Purpose;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlannerTest extends OnPlanner {
    @Test
    void snapshotFindsDeletesFromItsSecondPassOn() {
        snapshot();

        Plan first = land();
        Plan second = land();

        assertThat(List.of(reads(first), reads(second))).containsExactly("first load", "snapshot");
        assertThat(first.findsDeletes() || first.commitsOnce()).isFalse();
        assertThat(second.findsDeletes() && second.commitsOnce()).isTrue();
    }

    @Test
    void appendOnlySnapshotFindsNoDeletes() {
        snapshot();
        appendOnly();
        land();

        assertThat(land().findsDeletes()).isFalse();
    }

    @Test
    void interruptedPassIsFinishedWithTheWatermarkThatItBeganWith() {
        source.fill(1, 20, "old");
        interrupt();
        assertThat(checkpoint.watermark()).isEmpty();
        source.fill(21, 30, "new");

        Plan plan = land();

        assertThat(plan.isResumed()).isTrue();
        assertThat(plan.pass().rest()).containsExactly("second slice");
        assertThat(checkpoint.watermark()).contains(source.markOf(20));
    }

    @Test
    void resumedPassFindsNoDeletesSinceItMeetsOnlySomeKeys() {
        snapshot();
        land();
        interrupt();

        assertThat(land().findsDeletes()).isFalse();
    }

    @Test
    void newColumnIsFilledByOneFullPass() {
        settle(20);
        source.columns = FakeExtract.columns("id long, v string, c int");

        assertThat(reads(land())).isEqualTo("backfill");
        assertThat(reads(land())).isEqualTo("increment after 20");
    }

    @Test
    void backfillCanBeSkipped() {
        backfill = false;
        settle(20);
        source.columns = FakeExtract.columns("id long, v string, c int");

        Plan plan = land();

        assertThat(reads(plan)).isEqualTo("increment after 20");
        assertThat(plan.mapping().landed().names()).containsExactly("id", "v", "c");
        assertThat(plan.ledgerOptions().hashed()).containsExactly(0, 1, 2);
        assertThat(reads(land())).isEqualTo("increment after 20");
    }

    @Test
    void columnThatComesDuringAPassIsFilledByTheNext() {
        source.fill(1, 20, "old");
        interrupt();
        source.columns = FakeExtract.columns("id long, v string, c int");

        assertThat(List.of(reads(land()), reads(land()))).containsExactly("first load", "backfill");
    }

    @Test
    void appendOnlyTableRebuildsItsLedgerForANewColumn() {
        appendOnly();
        settle(20);
        source.columns = FakeExtract.columns("id long, v string, c int");
        assertRefused(new Purpose.Compare(), "a change of columns to finish");

        Plan plan = land();

        assertThat(plan.base().ledger().blurred()).containsExactly(2);
        assertThat(plan.ledgerOptions().rebuilds() && plan.commitsOnce()).isTrue();
        assertThat(land().ledgerOptions().rebuilds()).isFalse();
    }

    @Test
    void reconcileThatIsSwitchedOnLaterSaysWhatItCannotSee() {
        settle(20);
        reconcileEvery = Duration.ofDays(1);

        Plan plan = land();

        assertThat(reads(plan)).isEqualTo("reconcile");
        assertThat(notes(plan)).contains("before now were not tracked", "compare --repair");
        assertThat(checkpoint.reconciled().blindBefore()).isNotNull();
        land(new Purpose.Repair(false, false));
        assertThat(checkpoint.reconciled().blindBefore()).isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void incrementLoadsHistoryOnlyForATargetThatMarksUpdates(boolean marks) {
        marksUpdates = marks;
        settle(20);

        assertThat(land().ledgerOptions().loadsHistory()).isEqualTo(marks);
    }

    @Test
    void onlyATableThatHasLandedWholeIsCompared() {
        source.fill(1, 20, "old");
        assertRefused(new Purpose.Compare(), "has not landed yet", "landfall run ID");
        interrupt();
        assertRefused(new Purpose.Repair(false, false), "has a load", "landfall run ID");
        land();

        assertThat(reads(plan(new Purpose.Compare()))).isEqualTo("comparison");
    }

    @Test
    void snapshotThatHasNotLandedIsNeitherComparedNorReread() {
        snapshot();

        assertRefused(new Purpose.Compare(), "has not landed yet", "landfall run ID");
        assertRefused(new Purpose.Reread("1", null), "needs a route with a watermarkColumn", "--reconcile");
    }
}
