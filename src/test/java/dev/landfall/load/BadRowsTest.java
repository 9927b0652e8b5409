package dev.landfall.load;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.support.OnEveryServer;
import dev.landfall.support.Project;
import dev.landfall.support.Result;
import dev.landfall.support.Webhook;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows of a database that cannot land. */
class BadRowsTest extends OnEveryServer {

    private static final String QUARANTINE = "onBadRow: quarantine, types: {v: int}, ";

    private List<String> select(String sql) {
        return project.execute("query", "--json", sql)
                .ok()
                .json()
                .valueStream()
                .map(row -> row.valueStream().map(JsonNode::asText).collect(joining("|")))
                .toList();
    }

    @Test
    void oneFailureNamesThoseOfAllSlices() {
        db.table("id int PRIMARY KEY, v varchar(9)")
                .insertRange(1, 30, "#, '#'")
                .execute("UPDATE t SET v = 'x' WHERE id IN (12, 13, 29)");

        project.set("target.max-rows-per-file", 10)
                .table("types: {v: int}, parallelism: 1")
                .execute("run")
                .fails(
                        1,
                        "3 rows cannot land.",
                        "=12: the text is not a valid int",
                        "=13; key",
                        "=29.",
                        "onBadRow: quarantine");

        assertThat(project.rows()).hasSize(10);
        db.execute("UPDATE t SET v = 'x'");
        assertThat(project.execute("run").fails(1, "At least 20 rows").all().split("key "))
                .hasSize(21);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mirroring", "delta"})
    void aRejectedUpdateKeepsTheLandedVersionUntilItIsMended(String type) {
        db.table("id int PRIMARY KEY, v varchar(9)", "1, '1'", "2, '2'", "3, 'never'");
        project.set("target.type", type).table("targetTable: t, " + QUARANTINE);
        assertThat(project.execute("run").ok().out()).contains("3 read, 2 sent", "1 rejected", "See t_rejects");

        db.execute("UPDATE t SET v = 'two' WHERE id = 2");
        project.land();
        Result again = project.land();

        assertThat(List.of(again.count("rejected"), again.count("files"), again.count("unchanged")))
                .containsExactly(2L, 0L, 1L);
        assertThat(select("FROM t ORDER BY id")).containsExactly("1|1", "2|2");
        assertThat(
                        select(
                                "SELECT lower(_location), lower(_column), lower(_record) FROM t_rejects ORDER BY _rejected_at_utc"))
                .containsExactly(
                        "key id=3|v|{\"id\":\"3\",\"v\":\"never\"}", "key id=2|v|{\"id\":\"2\",\"v\":\"two\"}");
        assertThat(project.execute("compare").ok().out()).contains("0 missing, 0 extra, 0 different", "2 rejected");
        project.execute("compare", "--repair").ok();
        assertThat(project.execute("status", "--json")
                        .ok()
                        .json()
                        .at("/0/rejects")
                        .asInt())
                .isEqualTo(2);
        project.execute("inspect", project.zone().toString()).ok();

        db.execute("UPDATE t SET v = '7'");
        project.land();
        assertThat(select("FROM t ORDER BY id")).containsExactly("1|7", "2|7", "3|7");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mirroring | writeMode: append, watermarkColumn: id
            mirroring | writeMode: overwrite
            delta     | writeMode: overwrite
            """)
    void equalRowsWithoutAKeyAreEachRejectedOnce(String type, String mode) {
        db.table("id int, v varchar(9)", "1, '1'", "2, 'x'", "2, 'x'", "3, '3'");
        project.set("target.type", type)
                .table("targetTable: t, " + QUARANTINE + mode)
                .land();
        project.land();
        project.execute("reseed", "t", "--yes").ok();

        assertThat(select("SELECT v FROM t ORDER BY id")).containsExactly("1", "3");
        assertThat(select("SELECT count(*) FROM t_rejects")).containsExactly("2");
        project.execute("compare").ok();
    }

    @Test
    void pastTheLimitNothingIsStoredHoweverOftenItRuns() {
        db.table("id int PRIMARY KEY, v varchar(9)").insertRange(1, 3, "#, 'x'").insert("4, '4'");
        project.table("targetTable: t, maxBadRows: 2, " + QUARANTINE);

        project.execute("run").fails(1, "More than 2 new rows", "maxBadRows");
        project.execute("run").fails(1, "More than 2 new rows");
        assertThat(project.table("targetTable: t, " + QUARANTINE)
                        .execute("run", "--dry-run")
                        .ok()
                        .out())
                .contains("3 rejected", "A run puts them in t_rejects");

        assertThat(project.landed("t_rejects").names()).isEmpty();
        project.land();
        assertThat(project.table("targetTable: t, maxBadRows: 0, " + QUARANTINE)
                        .land()
                        .count("rejected"))
                .isEqualTo(3);
    }

    @Test
    void hiddenColumnsStayOutAndAHashedKeyIsStillSpared() {
        db.table(
                "id varchar(20) PRIMARY KEY, v varchar(20), note varchar(20), n int",
                "'secret-key', '1', 'secret-note', 5");
        project.table(
                "targetTable: t, " + QUARANTINE,
                Project.step("hash-columns", "columns: [id, v], salt: '${SALT}'"),
                Project.step("drop-columns", "columns: note"),
                Project.step("filter-rows", "where: 'v IS NOT NULL'"));
        project.environment.put("SALT", "sixteen-characters");
        project.land();
        db.execute("UPDATE t SET v = 'secret-value'");

        assertThat(project.land().all()).doesNotContain("secret");

        assertThat(project.rows()).hasSize(1);
        assertThat(select("SELECT lower(_location), lower(_record) FROM t_rejects"))
                .containsExactly("key id=(hidden)|{\"n\":\"5\"}");
        assertThat(project.everythingStored()).doesNotContain("secret");
    }

    @Test
    void aRowWithoutAKeyIsRejectedAndTeamsIsToldOnce() {
        db.table("id int, v varchar(9)", "1, '1'", "NULL, '2'");
        try (Webhook teams = new Webhook()) {
            project.set("teams.webhook-url", teams.url())
                    .table("targetTable: t, keys: id, " + QUARANTINE)
                    .land();
            project.land();

            assertThat(project.rows()).containsExactly("1|1");
            assertThat(teams.cards).hasSize(1);
            assertThat(teams.text(0)).contains("1 row could not land");
        }
    }

    @Test
    void theRejectsNeverGoToAnotherRoutesTable() {
        db.table("id int PRIMARY KEY, v varchar(9)", "1, 'x'");
        project.route("other", "table: t, targetTable: t_rejects").land();

        project.table("targetTable: t, " + QUARANTINE).execute("run").fails(2, "would both land in t_rejects");

        project.route("other", "table: t, targetTable: t_rejects, enabled: false")
                .execute("run")
                .fails(1, "which another route has landed");
        project.execute("drop", "t", "--yes").ok();
        assertThat(project.landed("t_rejects").rows()).containsExactly("1|x");
    }

    @Test
    void aNewColumnDoesNotRepeatARejectedRow() {
        db.table("id int PRIMARY KEY, v varchar(9)", "1, '1'", "2, 'never'");
        project.table("targetTable: t, " + QUARANTINE).land();

        db.execute("ALTER TABLE t ADD note varchar(9)");
        project.land();

        assertThat(select("SELECT count(*) FROM t_rejects")).containsExactly("1");
    }
}
