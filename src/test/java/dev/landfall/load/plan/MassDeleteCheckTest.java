package dev.landfall.load.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.landfall.util.Failure;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MassDeleteCheckTest {
    @ParameterizedTest
    @CsvSource({"100, 100", "50, 101", "100, 200", "500000, 1000000"})
    void smallTableOrHalfOfALargeOneMayGo(long deletes, long rows) {
        assertThatCode(() -> new MassDeleteCheck(null).check(deletes, () -> rows))
                .doesNotThrowAnyException();
    }

    @ParameterizedTest
    @CsvSource({
        "51, 101, 51 of the table's 101",
        "101, 200, 101 of the table's 200",
        "2000, 2000, '2,000 of the table''s 2,000'"
    })
    void moreThanHalfIsStopped(long deletes, long rows, String counts) {
        assertThatThrownBy(() -> new MassDeleteCheck(null).check(deletes, () -> rows))
                .isInstanceOf(Failure.class)
                .hasMessageContainingAll(
                        "would delete " + counts + " rows", "--allow-mass-delete", "allowMassDelete: true");
    }

    @Test
    void fewDeletesCostNoCount() {
        AtomicInteger counts = new AtomicInteger();

        new MassDeleteCheck(null).check(50, counts::incrementAndGet);

        assertThat(counts).hasValue(0);
    }
}
