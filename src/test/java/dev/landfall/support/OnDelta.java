package dev.landfall.support;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** A PostgreSQL table {@code t} of 30 rows that lands, 10 to a file, in a local Delta table. */
public abstract class OnDelta extends OnPostgres {
    protected DeltaReader table;

    @BeforeEach
    void aim() {
        db.table("id int PRIMARY KEY, v text").insertRange(1, 30, "#, 'v#'");
        project.delta().set("target.max-rows-per-file", 10).table("");
        table = project.deltaTable("t");
    }

    protected void assertTableEqualsSource() {
        assertThat(table.rows()).containsExactlyInAnyOrderElementsOf(db.select("SELECT * FROM t"));
    }

    /** As CSV, without the heading. */
    protected List<String> query(String sql, String... flags) {
        String[] args = Stream.concat(Stream.of("query", "--format", "csv", sql), Stream.of(flags))
                .toArray(String[]::new);
        return project.execute(args).ok().out().lines().skip(1).toList();
    }
}
