package dev.landfall.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class PurposeTest {
    static Stream<Arguments> purposes() {
        return Stream.of(
                arguments(Purpose.Load.PLAIN, "writes reads reaches"),
                arguments(new Purpose.Load(true, false), "writes reads reaches deletes"),
                arguments(new Purpose.Load(false, true), "writes reads reaches waits"),
                arguments(new Purpose.Scheduled(), "writes reads reaches"),
                arguments(new Purpose.Reconcile(true, true), "writes reads reaches reconciles deletes waits"),
                arguments(new Purpose.Reread("7", null), "writes reads reaches rereads"),
                arguments(new Purpose.Reseed(), "writes reads reaches"),
                arguments(new Purpose.DryRun(Purpose.Load.PLAIN), "reads reaches"),
                arguments(new Purpose.DryRun(new Purpose.Reconcile(true, true)), "reads reaches reconciles deletes"),
                arguments(new Purpose.Compare(), "reads reaches compares"),
                arguments(new Purpose.Repair(false, false), "writes reads reaches compares"),
                arguments(new Purpose.Repair(true, false), "writes reads reaches compares deletes"),
                arguments(new Purpose.Check(true), "reaches"),
                arguments(new Purpose.Check(false), ""));
    }

    @ParameterizedTest
    @MethodSource("purposes")
    void eachPurposeDoesThisAndNoMore(Purpose purpose, String expected) {
        Map<String, Boolean> does = Map.of(
                "writes",
                purpose.writes(),
                "reads",
                purpose.readsRows(),
                "reaches",
                purpose.reachesTarget(),
                "compares",
                purpose.compares(),
                "reconciles",
                purpose.reconciles(),
                "rereads",
                "7".equals(purpose.rereadFrom()),
                "deletes",
                purpose.allowsMassDelete(),
                "waits",
                purpose.waits());

        assertThat(does.keySet())
                .filteredOn(does::get)
                .containsExactlyInAnyOrder(expected.isEmpty() ? new String[0] : expected.split(" "));
    }
}
