package dev.landfall.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NamesTest {

    @ParameterizedTest
    @CsvSource({
        "watermarkColum, watermarkColumn",
        "keyz, keys",
        "tabel, table",
        "water, watermarkColumn",
        "ab,",
        "primaryKey,",
        "splitRows,",
        "dateColumn,"
    })
    void onlyANearNameIsOffered(String typed, String offered) {
        assertThat(Names.nearest(typed, List.of("watermarkColumn", "keys", "table", "id", "splitColumn"))
                        .orElse(null))
                .isEqualTo(offered);
    }
}
