package dev.landfall.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Project;
import dev.landfall.support.Server;
import dev.landfall.support.TestDatabase;
import java.nio.file.Path;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;

/** What only SQL Server has. The database needs snapshot isolation and Change Tracking switched on. */
@EnabledIfEnvironmentVariable(named = "LANDFALL_TEST_SQLSERVER_URL", matches = ".+")
class SqlServerTest {
    @AutoClose
    private final TestDatabase db = Server.SQLSERVER.newDatabase();

    @TempDir
    Path folder;

    @Test
    void changeTrackingLandsRealDeletesAndRecoversFromTruncate() {
        db.table("id INT PRIMARY KEY, v INT", "1, 1", "2, 2", "3, 3").execute("ALTER TABLE t ENABLE CHANGE_TRACKING");
        Project project = new Project(folder, db).table("changeTracking: true");
        project.land();
        db.execute("DELETE FROM t WHERE id = 1", "UPDATE t SET v = 9 WHERE id = 2");
        assertThat(project.land().count("read")).isEqualTo(2);
        assertThat(project.rows()).containsExactlyInAnyOrder("2|9", "3|3");
        db.insert("5, 5").execute("TRUNCATE TABLE t").insert("4, 4");
        project.land();
        assertThat(project.rows()).containsExactly("4|4");
    }

    @Test
    void rowversionWaitsForAnOpenTransaction() {
        db.table("id INT PRIMARY KEY, version ROWVERSION");
        Project project = new Project(folder, db)
                .table("watermarkColumn: version", Project.step("drop-columns", "columns: [version]"));
        try (TestDatabase slow = db.begin()) {
            slow.execute("INSERT INTO t (id) VALUES (1)");
            db.execute("INSERT INTO t (id) VALUES (2)");
            project.land();
            project.land();
            slow.commit();
        }
        project.land();
        assertThat(project.rows()).containsExactly("2", "1");
    }

    @Test
    void datetimeTicksEqualThemselves() {
        db.table(
                "id INT PRIMARY KEY, changed DATETIME", "1, '2025-01-01T00:00:00.003'", "2, '2025-01-01T00:00:00.007'");
        Project project = new Project(folder, db)
                .set("target.max-rows-per-file", 1)
                .table("watermarkColumn: changed, splitColumn: changed");
        assertThat(project.land().count("sent")).isEqualTo(2);
    }
}
