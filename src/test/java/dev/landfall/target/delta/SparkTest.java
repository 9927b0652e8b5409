package dev.landfall.target.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.EveryType;
import dev.landfall.support.OnDelta;
import dev.landfall.support.Spark;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Tag("interop")
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class SparkTest extends OnDelta {
    @AutoClose
    private static final Spark SPARK = new Spark();

    /** In the statement, {@code #} is the table. */
    private List<String> spark(String sql) {
        return SPARK.sql(sql.replace("#", "delta.`" + table.folder() + "`"));
    }

    private void assertSparkReadsTheSource() {
        assertThat(spark("SELECT * FROM #")).containsExactlyInAnyOrderElementsOf(db.select("SELECT * FROM t"));
    }

    @Test
    void readsEveryTypeInEveryModeAndWeReadWhatItCompacts() {
        EveryType.create(db);
        project.set("target.max-rows-per-file", 3);
        for (String mode : List.of("writeMode: append", "writeMode: overwrite", "deletionVectors: false")) {
            project.table(mode).execute("reseed", "t", "--yes").ok();
            assertThat(spark("SELECT * FROM #")).containsExactlyInAnyOrderElementsOf(EveryType.ROWS);
        }
        assertThat(
                        spark(
                                "SELECT id FROM # WHERE `at` = '1899-12-31 23:59:59.000001' OR wide = -0.0000000001 OR s = 'é😀'"))
                .containsExactlyInAnyOrder("1", "2", "4");

        // As Fabric has them.
        spark("SET spark.sql.parquet.int96RebaseModeInWrite = CORRECTED");
        spark("SET spark.sql.parquet.datetimeRebaseModeInWrite = CORRECTED");
        spark("SET spark.sql.parquet.compression.codec = zstd");
        spark("OPTIMIZE #");
        assertThat(table.files()).singleElement().asString().contains("zstd");
        db.execute("INSERT INTO t (id) VALUES (5)");
        project.land();
        assertThat(project.execute("compare").ok().out()).contains("5 mirrored");
        assertThat(query("SELECT \"at\" FROM t WHERE id IN (2, 4) ORDER BY id"))
                .containsExactly("0001-01-01 00:00:00", "1899-12-31 23:59:59.000001");
        db.execute("DELETE FROM t WHERE id IN (3, 5)");
        project.land();

        assertThat(spark("SELECT * FROM #"))
                .containsExactlyInAnyOrderElementsOf(EveryType.ROWS.stream()
                        .filter(row -> !row.startsWith("3|"))
                        .toList());
        project.execute("inspect", table.folder().toString()).ok();
    }

    @Test
    void weGoOnAfterItsOptimizeVacuumCheckpointAndLogCleanUp() throws IOException {
        project.land();
        spark("ALTER TABLE # SET TBLPROPERTIES ('delta.checkpointInterval' = '1')");
        spark("OPTIMIZE #");
        spark("VACUUM # RETAIN 0 HOURS");
        ForeignChangesTest.cleanUpLog(table);

        for (int id = 1; id <= 11; id++) {
            db.execute("UPDATE t SET v = 'new' WHERE id = " + id);
            project.land();
        }
        ForeignChangesTest.cleanUpLog(table);

        assertSparkReadsTheSource();
        assertThat(spark("DESCRIBE HISTORY # LIMIT 1").get(0)).contains("Landfall");
        project.execute("inspect", table.folder().toString()).ok();
    }

    @Test
    void eachReadsTheOthersDeletionVectorsAndARepairUndoesItsChanges() {
        project.table("deletionVectors: true").land();
        long first = table.version();
        db.execute("UPDATE t SET v = 'new' WHERE id = 1");
        project.land();
        assertSparkReadsTheSource();

        spark("DELETE FROM # WHERE id IN (2, 12)");
        project.execute("run").fails(1, "DELETE in version", "landfall compare t --repair");
        assertThat(project.execute("compare", "--repair").ok().out()).contains("2 missing");
        assertSparkReadsTheSource();

        spark("RESTORE TABLE # TO VERSION AS OF " + first);
        project.execute("run").fails(1, "RESTORE in version");
        assertThat(project.execute("compare", "--repair").ok().out()).contains("1 different");
        db.execute("DELETE FROM t WHERE id = 3");
        project.land();
        assertSparkReadsTheSource();
    }

    @Test
    void aPartitionedTableWithColumnMappingIsTakenOver() {
        spark(
                "CREATE TABLE # USING delta PARTITIONED BY (part) TBLPROPERTIES ('delta.columnMapping.mode' = 'name') AS SELECT 1 AS `old id`, 'a b' AS part");
        project.execute("run").fails(1, "Landfall did not create", "landfall reseed t --yes");

        project.execute("reseed", "t", "--yes").ok();

        assertSparkReadsTheSource();
        assertThat(spark("SELECT * FROM # VERSION AS OF 0")).containsExactly("1|a b");
        assertThat(project.set("target.retention", "0").execute("maintain").ok().out())
                .contains("vacuumed 1 file");
    }
}
