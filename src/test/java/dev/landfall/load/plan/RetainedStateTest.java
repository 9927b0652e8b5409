package dev.landfall.load.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.data.Origin;
import dev.landfall.data.Watermark;
import dev.landfall.load.Purpose;
import org.junit.jupiter.api.Test;

/** What a changed route keeps of its checkpoint. */
class RetainedStateTest extends OnPlanner {
    @Test
    void changedFilterStopsUntilAReread() {
        settle(20);
        source.selection = "other";

        assertRefused(Purpose.Load.PLAIN, "has changed", "landfall reread ID --from", "landfall reseed ID --yes");
        source.fill(1, 20, "other");
        Plan plan = land(new Purpose.Reread("10", null));

        assertThat(reads(plan)).isEqualTo("reread from 10");
        assertThat(plan.notes()).isEmpty();
        assertThat(plan.base().ledger().segments()).isNotEmpty();
        assertThat(land().pass().kind()).isEqualTo(Pass.Kind.INCREMENT);
    }

    @Test
    void otherWatermarkColumnStartsAnEmptyLedgerWhereTheUserSays() {
        settle(20);
        source.tracking = new Origin.Tracking("other", Watermark.Kind.NUMBER);

        assertRefused(Purpose.Load.PLAIN, "watermarkColumn has changed");
        Plan plan = land(new Purpose.Reread("10", null));

        assertThat(reads(plan)).isEqualTo("reread from 10");
        assertThat(plan.base().ledger().segments()).isEmpty();
    }

    @Test
    void unfinishedLoadStartsAgainWhateverTheRereadSays() {
        source.fill(1, 20, "old");
        interrupt();
        source.selection = "other";

        Plan plan = land(new Purpose.Reread("10", null));

        assertThat(reads(plan)).isEqualTo("recovery");
        assertThat(plan.isResumed()).isFalse();
    }

    @Test
    void snapshotFollowsAnotherFilterUnasked() {
        snapshot();
        land();
        source.selection = "other";

        assertThat(land().findsDeletes()).isTrue();
    }

    @Test
    void snapshotThatGetsAWatermarkIsReadWholeOnce() {
        snapshot();
        land();
        source.track(Watermark.Kind.NUMBER);
        source.fill(1, 20, "old");

        Plan plan = land();

        assertThat(reads(plan)).isEqualTo("recovery");
        assertThat(plan.findsDeletes()).isTrue();
        assertThat(land().pass().kind()).isEqualTo(Pass.Kind.INCREMENT);
    }

    @Test
    void appendOnlyTableCannotChangeItsWatermark() {
        appendOnly();
        settle(20);
        source.tracking = new Origin.Tracking("other", Watermark.Kind.NUMBER);

        assertRefused(
                new Purpose.Reread("10", null), "cannot tell which rows it already has", "landfall reseed ID --yes");
    }

    @Test
    void appendOnlyTableCannotChangeItsFilterDuringALoad() {
        appendOnly();
        interrupt();
        source.selection = "other";

        assertRefused(new Purpose.Reread("10", null), "cannot tell which rows it already has");
    }

    @Test
    void startThatDoesNotFitTheWatermarkIsNamed() {
        startAt = "2025-01-01";

        assertRefused(Purpose.Load.PLAIN, "startAt '2025-01-01' does not fit: the watermark is a number");
    }
}
