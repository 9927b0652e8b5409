package dev.landfall.source.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.source.jdbc.dialect.Grammar;
import dev.landfall.source.jdbc.dialect.Rows;
import dev.landfall.source.jdbc.dialect.Sql;
import dev.landfall.source.jdbc.dialect.WireFormat;
import dev.landfall.support.Project;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What can be checked of SQL Server and Oracle without a server. */
class DialectTest {
    private final Dialect sqlServer = Dialect.of("jdbc:sqlserver:").orElseThrow();

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT a FROM t ORDER BY a                                | |SELECT a FROM t
            SELECT TOP 5 a FROM t ORDER BY a                          | |SELECT TOP 5 a FROM t ORDER BY a
            SELECT a FROM t ORDER BY a OFFSET 2 ROWS                  | |SELECT a FROM t ORDER BY a OFFSET 2 ROWS
            SELECT RANK() OVER (ORDER BY a) r, 'ORDER BY (' s FROM t  | |SELECT RANK() OVER (ORDER BY a) r, 'ORDER BY (' s FROM t
            SELECT a FROM t WITH (NOLOCK)                             | |SELECT a FROM t WITH (NOLOCK)
            ;with [select] (a) as (select top 1 1) select a from [select] order by 1 |with [select] (a) as (select top 1 1)|select a from [select]
            /* ( */ WITH a AS (SELECT 1 x), b AS (SELECT ')' y) SELECT x FROM a |WITH a AS (SELECT 1 x), b AS (SELECT ')' y)|SELECT x FROM a
            """)
    void queryBecomesADerivedTable(String query, String with, String inner) {
        assertThat(Sql.of("SELECT 1 FROM ").plus(sqlServer.asTable(query)).text())
                .isEqualToIgnoringWhitespace(
                        "%s SELECT 1 FROM (%s) landfall_source".formatted(with == null ? "" : with, inner));
    }

    @ParameterizedTest
    @ValueSource(ints = {976, 3960, 4060, 40143, 40166, 40540, 42108, 42109})
    void errorIsTransient(int code) {
        assertThat(sqlServer.classify(new SQLException("", "S0001", code))).contains(Dialect.Fault.TRANSIENT);
    }

    @Test
    void nameIsEscapedAsItsDriverExpects() {
        assertThat(Catalog.pattern("/BIC/A_[\\%", "/", Grammar.ORACLE)).isEqualTo("//BIC//A/_[\\/%");
        assertThat(Catalog.pattern("/a_[\\", "\\", Grammar.TRANSACT)).isEqualTo("/a\\_\\[\\\\");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "jdbc:h2:mem:missing|add ;IFEXISTS=FALSE",
                "jdbc:h2:mem:;IFEXISTS=FALSE;INIT=RUNSCRIPT FROM 'missing.sql'|from the current folder"
            })
    void h2SaysWhyItHasNoDatabase(String url, String remedy, @TempDir Path folder) {
        new Project(folder)
                .set("connections.db.url", url)
                .table("")
                .execute("run")
                .fails(1, remedy);
    }

    /** H2 stands in for Oracle's driver, since both report LOB columns as such. */
    @Test
    void eachLobIsFreedOnceRead() throws SQLException {
        List<String> calls = new ArrayList<>();
        try (Connection connection =
                        (Connection) recording(Connection.class, DriverManager.getConnection("jdbc:h2:mem:"), calls);
                Rows rows = Dialect.of("jdbc:oracle:")
                        .orElseThrow()
                        .query(
                                connection,
                                Sql.of("SELECT CAST('a' AS CLOB), CAST(X'0A' AS BLOB), CAST(NULL AS CLOB)"))) {
            rows.next();
            assertThat(rows.text(0, WireFormat.LONG_TEXT)).isEqualTo("a");
            assertThat(rows.text(1, WireFormat.LONG_BYTES)).isEqualToIgnoringCase("0a");
            assertThat(rows.text(2, WireFormat.LONG_TEXT)).isNull();
            assertThat(calls).containsSubsequence("Clob.free", "Blob.free");
        }
    }

    private static Object recording(Class<?> type, Object target, List<String> calls) {
        return Proxy.newProxyInstance(
                DialectTest.class.getClassLoader(), new Class<?>[] {type}, (proxy, method, arguments) -> {
                    calls.add(type.getSimpleName() + "." + method.getName());
                    Object result = method.invoke(target, arguments);
                    return result != null && method.getReturnType().isInterface()
                            ? recording(method.getReturnType(), result, calls)
                            : result;
                });
    }
}
