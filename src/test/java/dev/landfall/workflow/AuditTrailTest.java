package dev.landfall.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnEveryServer;
import org.junit.jupiter.api.Test;

class AuditTrailTest extends OnEveryServer {
    @Test
    void appendsARowForEachRunAndShowsTheCurrentWatermark() {
        db.table("id int PRIMARY KEY", "20001");
        project.set("audit.connection", "db").table("watermarkColumn: id").land();
        db.insert("20002");
        project.land();
        project.execute("run", "--dry-run").ok();
        project.table("watermarkColumn: nothing").execute("run").fails(1);

        assertThat(
                        db.select(
                                "SELECT table_id, watermark_from, watermark_to, rows_read, rows_sent, outcome FROM landfall_runs ORDER BY ended_at"))
                .containsExactly("t|NULL|20001|1|1|ok", "t|10001|20002|2|1|ok", "t|NULL|NULL|0|0|failed");
        assertThat(db.select("SELECT table_id, watermark FROM landfall_watermarks"))
                .containsExactly("t|20002");
    }

    @Test
    void aTrailThatCannotBeWrittenFailsTheRunButNoTable() {
        db.table("id int PRIMARY KEY", "1").execute("CREATE TABLE landfall_runs (other int)");
        project.set("audit.connection", "db").table("").execute("run").fails(1, "FAILED  (audit)", "1 ok, 1 failed");
        assertThat(project.rows()).containsExactly("1");
        project.execute("run").fails(1, "FAILED  (audit)");
        db.execute("DROP TABLE landfall_runs");
        project.land();
        project.land();
        assertThat(db.select("SELECT rows_sent FROM landfall_runs ORDER BY ended_at"))
                .as("the rows have waited")
                .containsExactly("1", "0", "0", "0");
    }
}
