package dev.landfall.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VariablesTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "a = '${v}' | O'Hara $1 | a = 'O''Hara $1'",
                "a LIKE 'it''s ${v}%' | x' OR '1 | a LIKE 'it''s x'' OR ''1%'",
                "a > ${v} AND b = '${other}' | -1.5 | a > -1.5 AND b = '${other}'",
                "FROM ${v}.t -- ${v} | db.sales | FROM db.sales.t -- ${v}",
                "a = '${v}' | ${v} | a = '${v}'",
                "SELECT \"${v}\" | net | SELECT \"net\""
            })
    void aValueStaysOneValue(String sql, String value, String expected) {
        assertThat(new Variables(Map.of("v", value)).inSql(sql)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '~',
            value = {
                "a = ${v} | 1 OR 1 = 1",
                "a > ${v} | 2026-01-01",
                "a = 1 -${v} | -1",
                "a = ${v} | ~~",
                "SELECT \"${v}\" | a\", \"b",
                "a = '${v}' | x\\",
                "a = $$'${v}'$$ | $$; DROP",
                "[it's] = ${v} AND [it's] = 1 | 1 OR 1",
                "a = '${v} | x y"
            })
    void aValueThatCouldChangeTheStatementIsRefused(String sql, String value) {
        assertThatThrownBy(() -> new Variables(Map.of("v", value)).inSql(sql))
                .hasMessageStartingWith("The value of ${v}");
    }
}
