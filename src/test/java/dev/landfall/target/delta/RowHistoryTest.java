package dev.landfall.target.delta;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnDelta;
import dev.landfall.support.Project;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowHistoryTest extends OnDelta {
    private static final String BY_TIME =
            "writeMode: history, watermarkColumn: changed, deletedFlag: gone, reconcileEvery: 1d";

    @BeforeEach
    void create() {
        db.table(
                "id int PRIMARY KEY, v text, note text, changed timestamptz, gone boolean",
                "1, 'a', 'x', '2020-01-01Z', false");
    }

    /** A time of this run, and not of a row, shows as "run". */
    private List<String> versions() {
        return table.rows().stream()
                .map(row -> List.of(row.split("\\|")))
                .sorted(Comparator.comparing((List<String> row) -> row.get(0))
                        .thenComparing(row -> Instant.parse(row.get(5))))
                .map(row -> String.join(" ", row.get(1), row.get(2), day(row.get(5)), day(row.get(6)), row.get(7)))
                .toList();
    }

    private static String day(String time) {
        return time.equals("NULL") ? "-" : time.startsWith("2020") ? time.substring(5, 10) : "run";
    }

    private void change(String assignments) {
        db.execute("UPDATE t SET " + assignments + " WHERE id = 1");
        project.land("--reconcile");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void versionsFollowTheWatermarkThroughADeleteAndAReinsert(boolean vectors) {
        db.insertRange(2, 9, "#, 'other', 'x', '2020-01-01Z', false");
        project.table(BY_TIME + ", historyColumns: [V], deletionVectors: " + vectors)
                .land();
        change("v = 'b', changed = '2020-02-01Z'");
        change("note = 'y', changed = '2020-03-01Z'");
        change("gone = true, changed = '2020-04-01Z'");
        change("gone = false, changed = '2020-05-01Z'");
        change("note = 'z', changed = '2020-06-01Z'");
        db.execute("DELETE FROM t WHERE id = 1");
        project.land("--reconcile");

        assertThat(versions())
                .hasSize(11)
                .startsWith(
                        "a x 01-01 02-01 false",
                        "b y 02-01 04-01 false",
                        "b z 05-01 run false",
                        "other x 01-01 - true");
        assertThat(project.execute("compare").ok().out()).contains("8 mirrored, 0 missing, 0 extra");
        project.execute("inspect", project.zone().toString()).ok();
    }

    @Test
    void aWatermarkThatStandsStillMovesBackOrIsMissingGivesWayToTheRunsStart() {
        db.insertRange(2, 4, "#, 'a', 'x', '2020-01-01Z', false");
        project.table(BY_TIME).land();
        db.execute(
                "UPDATE t SET v = 'b', changed = CASE id WHEN 1 THEN changed WHEN 2 THEN '2019-01-01Z' END WHERE id < 4",
                "UPDATE t SET gone = true, changed = '2020-06-01Z' WHERE id = 4");
        project.land("--reconcile");
        db.execute("UPDATE t SET gone = false, v = 'b', changed = '2020-03-01Z' WHERE id = 4");
        project.land("--reconcile");

        assertThat(versions())
                .containsExactly(
                        "a x 01-01 run false",
                        "b x run - true",
                        "a x 01-01 run false",
                        "b x run - true",
                        "a x 01-01 run false",
                        "b x run - true",
                        "a x 01-01 06-01 false",
                        "b x run - true");
    }

    @Test
    void aWatermarkInTheFutureDoesNotHoldBackLaterVersions() {
        db.execute("UPDATE t SET changed = '9999-12-31 23:59:59.999999Z'");
        project.table(BY_TIME).land();

        change("v = 'b', changed = now()");

        assertThat(query("SELECT v FROM t WHERE _is_current AND year(_valid_from) <= year(now())"))
                .containsExactly("b");
    }

    @Test
    void rowsThatAreSentAgainAndAnEmptyNewColumnOpenNoVersion() {
        db.insert("2, 'b', 'x', '2020-06-01Z', false");
        project.table("writeMode: history, watermarkColumn: changed, overlap: 0, auditColumns: true")
                .land();
        assertThat(project.execute("reread", "t", "--from", "2019-01-01", "--json")
                        .ok()
                        .count("sent"))
                .isOne();
        db.execute("ALTER TABLE t ADD extra int", "UPDATE t SET extra = 7 WHERE id = 2");
        project.land();

        assertThat(query("SELECT id, extra, _is_current, year(_valid_from) = 2020 FROM t ORDER BY id, _valid_from"))
                .containsExactly("1,,true,true", "2,,false,true", "2,7,true,false");
    }

    @Test
    void aDateIsItsMidnightAndFilesKeepHistoryToo() {
        project.set("connections.in.url", "./in")
                .routeOfKind(
                        "file-drop",
                        "t",
                        "connection: in, keys: id, watermarkColumn: day, writeMode: history, settle: 0")
                .write("in/1.csv", "id,v,day\n1,a,2020-01-01")
                .land();
        project.write("in/2.csv", "id,v,day\n1,b,2020-01-05").land();

        assertThat(table.rows())
                .containsExactlyInAnyOrder(
                        "1|a|2020-01-01|2020-01-01T00:00:00Z|2020-01-05T00:00:00Z|false",
                        "1|b|2020-01-05|2020-01-05T00:00:00Z|NULL|true");
    }

    @Test
    void aReseedSaysThatItDiscardsHistoryAndAnEpochMayNot() {
        project.table("writeMode: history").land();
        change("v = 'b'");
        project.table("").execute("run").fails(1, "without its history");
        project.execute("reseed", "t").fails(2, "The history of t is discarded");
        project.table("writeMode: history, types: {gone: string}")
                .execute("run")
                .fails(1, "landfall reseed", "discards any history");
        project.environment.put("SALT", "sixteen-letters-or-more");
        project.table("writeMode: history", Project.step("hash-columns", "columns: [v], salt: '${SALT}'"))
                .execute("run")
                .fails(1, "landfall drop", "discards any history");
        project.table("writeMode: history, reseedEpoch: 1").execute("run").fails(1, "the table keeps history");
        assertThat(versions()).containsExactly("a x run run false", "b x run - true");

        assertThat(project.execute("reseed", "t", "--yes").ok().err()).contains("The history of t is discarded");
        project.land();
        assertThat(versions()).containsExactly("b x run - true");
    }

    @Test
    void whatCannotKeepHistoryIsRefused() {
        project.table("historyColumns: v").execute("run").fails(2, "historyColumns needs writeMode: history");
        project.table("writeMode: history, historyColumns: notes")
                .execute("check")
                .fails(1, "Did you mean 'note'?");
        project.table("writeMode: history", Project.step("rename-columns", "columns: {v: _Valid_To}"))
                .execute("run")
                .fails(1, "adds the column '_Valid_To'");
        project.set("target.type", "mirroring")
                .execute("check", "--offline")
                .fails(2, "history needs a target of type delta");
    }
}
