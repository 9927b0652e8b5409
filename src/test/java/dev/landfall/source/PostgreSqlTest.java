package dev.landfall.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Result;
import java.util.stream.Stream;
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
    void keyKeepsItsOrderAndLeavesOutIncludedColumns() {
        db.table("gone int, a int, b int, c int, PRIMARY KEY (c, a) INCLUDE (b)", "0, 1, 2, 3")
                .execute("ALTER TABLE t DROP gone");
        project.table("").land();
        assertThat(project.landed().folder().resolve("_metadata.json"))
                .content()
                .containsIgnoringWhitespaces("[\"c\", \"a\"]");
    }

    @Test
    void exactNameWinsOverAFoldedOneAndAnotherSchemas() {
        db.table("id int PRIMARY KEY", "1")
                .execute(
                        "CREATE TABLE \"T\" (id int PRIMARY KEY); INSERT INTO \"T\" VALUES (2)",
                        "CREATE SCHEMA other; CREATE TABLE other.t (k int PRIMARY KEY); INSERT INTO other.t VALUES (3)");
        project.route("a", "table: t, targetTable: a")
                .route("b", "table: T, targetTable: b")
                .route("c", "table: OTHER.T, targetTable: c")
                .land();
        assertThat(Stream.of("a", "b", "c").flatMap(name -> project.landed(name).rows().stream()))
                .containsExactly("1", "2", "3");
    }

    @Test
    void parentsKeyIsNotTrustedForItsChildren() {
        db.table("id int PRIMARY KEY, changed date", "1, '2020-01-01'", "2, '2025-01-01'")
                .execute("CREATE TABLE child () INHERITS (t)", "INSERT INTO child VALUES (1, '2020-01-02')");
        project.table("watermarkColumn: changed").execute("run").fails(1, "Two rows have the key id=1");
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
