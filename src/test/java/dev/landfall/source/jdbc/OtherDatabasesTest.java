package dev.landfall.source.jdbc;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Project;
import dev.landfall.support.Recipe;
import dev.landfall.support.Unchecked;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** SQLite and HSQLDB, whose drivers Landfall finds only in {@code drivers/}. */
class OtherDatabasesTest {

    @TempDir
    Path folder;

    private Project project;
    private String url;

    private void addDriver(Class<?> driver) {
        Path jar = Path.of(Unchecked.get(
                () -> driver.getProtectionDomain().getCodeSource().getLocation().toURI()));
        Unchecked.get(() -> Files.copy(
                jar, Files.createDirectories(folder.resolve("drivers")).resolve(jar.getFileName())));
    }

    private void connect(String product) {
        boolean isSqlite = product.equals("sqlite");
        addDriver(isSqlite ? org.sqlite.JDBC.class : org.hsqldb.jdbc.JDBCDriver.class);
        url = isSqlite
                ? "jdbc:sqlite:" + folder.resolve("till.db")
                : "jdbc:hsqldb:file:" + folder.resolve("till") + ";shutdown=true;hsqldb.lock_file=false";
        project = new Project(folder).set("connections.db.url", url).set("connections.db.retries", 0);
    }

    private void execute(String... statements) {
        Unchecked.run(() -> {
            try (Connection connection = DriverManager.getConnection(url);
                    Statement statement = connection.createStatement()) {
                for (String sql : statements) {
                    statement.execute(sql);
                }
            }
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"sqlite", "hsqldb"})
    void theUsualTypesLandExactly(String product) {
        connect(product);
        execute(
                "CREATE TABLE t (id INTEGER PRIMARY KEY, a BOOLEAN, b BIGINT, c DOUBLE, d DECIMAL(10,2), e VARCHAR(9), f BLOB, g DATE, h TIMESTAMP, i CLOB)",
                "INSERT INTO t VALUES (1, true, 9007199254740993, 0.5, 12345678.91, 'å😀', X'00ff', '1900-01-01', '2026-03-29 02:30:00.123456', 'long')",
                "INSERT INTO t (id) VALUES (2)");

        project.table("targetTable: t").land();

        assertThat(project.rows())
                .containsExactly(
                        "1|true|9007199254740993|0.5|12345678.91|å😀|00FF|1900-01-01|2026-03-29 02:30:00.123456|long",
                        "2" + "|NULL".repeat(9));
        project.execute("compare").ok();
    }

    @ParameterizedTest
    @CsvSource(quoteCharacter = '`', textBlock = """
            sqlite, mirroring, BIGINT,                   5,                           6
            sqlite, delta,     ``,                       5,                           6
            hsqldb, delta,     TIMESTAMP,                '2025-01-01 00:00:00',       '2025-02-01 00:00:00'
            hsqldb, mirroring, TIMESTAMP WITH TIME ZONE, '2025-01-01 00:00:00+02:00', '2025-01-01 00:00:00-02:00'
            """)
    void aTableIsSlicedAndFollowsItsWatermark(
            String product, String type, String watermark, String first, String later) {
        connect(product);
        execute(
                "CREATE TABLE t (id INTEGER PRIMARY KEY, changed %s)".formatted(watermark),
                IntStream.rangeClosed(1, 25)
                        .mapToObj(id -> "(%d, %s)".formatted(id, first))
                        .collect(joining(", ", "INSERT INTO t VALUES ", "")));
        project.set("target.type", type)
                .set("target.max-rows-per-file", 10)
                .table("targetTable: t, watermarkColumn: changed, overlap: 0, reconcileEvery: 1d");
        assertThat(project.land().count("files")).isEqualTo(3);
        project.land();
        execute("UPDATE t SET changed = %s WHERE id = 2".formatted(later), "DELETE FROM t WHERE id = 1");

        assertThat(project.land().count("sent")).isOne();

        assertThat(project.land("--reconcile").count("deleted")).isOne();
        project.execute("compare").ok();
        project.execute("check").ok();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '`', textBlock = """
            sqlite § INTEGER      § 'abc'       §                    § Column 'v' at key id=1
            sqlite § INTEGER      § 1.5         §                    § does not fit long
            sqlite § DECIMAL(5,1) § 1.25        §                    § 2 after does not fit decimal
            sqlite § DATETIME     § 1767225600  §                    § epoch-seconds
            sqlite § TEXT         § x'4142'     §                    § the value is a blob
            sqlite § TEXT         § CAST(x'41e942' AS TEXT) §        § text that is not UTF-8
            sqlite § GEOMETRY     § 'x'         §                    § has type geometry, which Landfall does not know
            sqlite § DATETIME     § NULL        § watermarkColumn: v § watermarkColumn 'v' has type
            hsqldb § INT ARRAY    § ARRAY[1]    §                    § which Landfall does not know
            """)
    void whatCannotLandAsItIsIsRefused(String product, String type, String value, String options, String message) {
        connect(product);
        execute(
                "CREATE TABLE t (id INTEGER PRIMARY KEY, v %s)".formatted(type),
                "INSERT INTO t VALUES (1, %s)".formatted(value));

        project.table(requireNonNullElse(options, "")).execute("run").fails(1, message);
    }

    @Test
    void aDriverThatIsNotInTheFolderIsAMistakeInTheConfig() {
        new Project(folder)
                .set("connections.db.url", "jdbc:sqlite:./till.db")
                .table("")
                .execute("run")
                .fails(2, "put its driver's jar in drivers/");
    }

    @Test
    void theRecipeLandsEveryTableAndNeverCreatesADatabase() {
        connect("sqlite");
        project = Recipe.write("Another database", folder, Map.of());
        project.execute("run").fails(1);
        assertThat(folder.resolve("till.db")).doesNotExist();
        execute(
                "CREATE TABLE sales (id INTEGER PRIMARY KEY AUTOINCREMENT, item TEXT)",
                "INSERT INTO sales (item) VALUES ('tea')",
                "CREATE TABLE log (n INT)");

        assertThat(project.land().passes().keySet())
                .contains("till.sales", "till.log")
                .noneMatch(id -> id.contains("sqlite"));

        assertThat(project.landed("sales").rows()).containsExactly("1|tea");
    }

    @Test
    void sqlitesOtherSpellingsOfTypesLand() {
        connect("sqlite");
        execute(
                "CREATE TABLE t (id INTEGER PRIMARY KEY, a BOOL, b decimal (5, 1), c TEXT)",
                "INSERT INTO t VALUES (1, 1, 2.5, char(65533))");

        project.table("").land();

        assertThat(project.rows()).containsExactly("1|true|2.5|\uFFFD");
    }
}
