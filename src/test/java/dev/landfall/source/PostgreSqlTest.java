package dev.landfall.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Result;
import org.junit.jupiter.api.Test;

/** What only PostgreSQL has. */
class PostgreSqlTest extends OnPostgres {
    @Test
    void rowLevelSecurityIsPointedOut() {
        db.table("id int PRIMARY KEY", "1").execute("CREATE ROLE filtered LOGIN", "GRANT SELECT ON t TO filtered");
        assertThat(project.set("connections.db.username", "filtered")
                        .table("")
                        .land()
                        .out())
                .doesNotContain("Row-level security");
        db.execute("ALTER TABLE t ENABLE ROW LEVEL SECURITY");
        assertThat(project.execute("check").ok().out()).contains("Row-level security applies");
    }

    @Test
    void partitionedTableIsDiscoveredOnceAndLandsWhole() {
        db.execute(
                        "CREATE TABLE t (id int PRIMARY KEY) PARTITION BY RANGE (id)",
                        "CREATE TABLE low PARTITION OF t FOR VALUES FROM (0) TO (5)",
                        "CREATE TABLE rest PARTITION OF t DEFAULT")
                .insert("1", "9");
        Result found = project.execute("discover", "db").ok();
        assertThat(found.err()).contains("Found 1 table.");
        project.write("sources/found.yaml", found.out()).land();
        assertMirrorHas("SELECT * FROM t");
        assertThat(project.execute("discover", "db").ok().err()).contains("would then land twice");
    }
}
