package dev.landfall.data;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class ValueWriterTest {
    @Test
    void aWideDecimalHasTheSameBytesFromALongAsFromABigDecimal() {
        Random random = new Random(1);
        LongStream edges = LongStream.of(0, 1, -1, 127, 128, -128, -129, Long.MAX_VALUE, Long.MIN_VALUE);
        LongStream.concat(
                        edges,
                        LongStream.generate(() -> random.nextLong() >> random.nextInt(64))
                                .limit(2000))
                .forEach(unscaled -> {
                    for (int scale = 0; scale <= 18; scale++) {
                        ValueWriter writer = new ValueWriter(ColumnType.UNDECLARED_DECIMAL);
                        writer.putDecimal(unscaled, scale);

                        BytesVector bytes = (BytesVector) writer.vector();
                        assertThat(Arrays.copyOfRange(bytes.data(), bytes.offset(0), bytes.offset(0) + bytes.length(0)))
                                .isEqualTo(BigDecimal.valueOf(unscaled, scale)
                                        .setScale(18)
                                        .unscaledValue()
                                        .toByteArray());
                    }
                });
    }
}
