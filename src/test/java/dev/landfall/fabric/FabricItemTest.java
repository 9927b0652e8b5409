package dev.landfall.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.data.TableName;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FabricItemTest {
    @ParameterizedTest
    @CsvSource({
        "dbo,  , t,   T,       true",
        "dbo, s, t,   s.t,     true",
        "dbo, s, a.b, s.a.b,   true",
        "dbo, s, t,   s_t,     false",
        "   , s, t,   dbo.s_t, true",
        "   ,  , t,   dbo.s_t, false"
    })
    void knowsATableByItsNameInTheSqlEndpoint(
            String defaultSchema, String schema, String table, String listed, boolean expected) {
        FabricItem item = new FabricItem("MirroredDatabase", "Erp", defaultSchema, null, null);
        assertThat(item.mayList(new TableName(schema, table), listed)).isEqualTo(expected);
    }
}
