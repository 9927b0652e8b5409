package dev.landfall.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KeySortTest {
    @Test
    void agreesWithComparingKeys() {
        Random random = new Random(1);
        for (int round = 0; round < 200; round++) {
            int shared = random.nextInt(4);
            List<Entry> entries = IntStream.rangeClosed(0, random.nextInt(300))
                    .mapToObj(index -> {
                        byte[] key = new byte[shared + random.nextInt(10)];
                        IntStream.range(shared, key.length).forEach(at -> key[at] = (byte) (random.nextInt(3) - 1));
                        return new Entry(key, index, 0);
                    })
                    .toList();

            assertThat(KeySort.of(entries))
                    .isEqualTo(entries.stream().sorted(Entry.BY_KEY).toList());
        }
    }
}
