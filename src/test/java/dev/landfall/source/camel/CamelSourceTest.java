package dev.landfall.source.camel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Project;
import dev.landfall.support.Result;
import dev.landfall.support.ScriptedService;
import dev.landfall.util.Json;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CamelSourceTest extends OnPostgres {

    private static final String END = "{setHeader: {name: LandfallEnd, constant: true}}";

    /** Three rows after the cursor, and the last of them as the next one. */
    private static final String FROM_DATABASE = """
            {to: {uri: "sql:SELECT * FROM t WHERE id > coalesce(CAST(:#cursor AS int), 0) ORDER BY id LIMIT 3", parameters: {dataSource: "#connections.db"}}},
            {choice: {when: [{simple: "${body.size()} == 0", steps: [%s]}],
                      otherwise: {steps: [{setHeader: {name: LandfallNextCursor, simple: "${body[last][id]}"}}]}}}""".formatted(END);

    private Project source(String parameters, String steps) {
        project.write(
                "sources/own.yaml",
                "- route: {from: {uri: 'direct:page', steps: [{setHeader: {name: cursor, simple: '${header.LandfallCursor}'}}, %s]}}"
                        .formatted(steps));
        return project.write(
                "sources/t.yaml",
                "- route: {id: t, from: {uri: 'kamelet:camel-source', parameters: {fetch: 'direct:page', %s}, steps: [to: 'direct:land']}}"
                        .formatted(parameters));
    }

    private static String body(String text) {
        return "{setBody: {constant: %s}}".formatted(Json.text(text));
    }

    @Test
    void fractionsOfASecondAndEarlyDatesLandExactly() {
        db.table("id int, at time, d date", "1, '10:11:12.345678', '1582-10-10'", "2, '00:00', '0001-01-01'");
        source("keys: id", FROM_DATABASE).land();
        assertThat(project.rows()).containsExactlyInAnyOrder("1|10:11:12.345678|1582-10-10", "2|00:00:00|0001-01-01");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "SELECT *, 2 AS n, 3 AS n|have one name",
                "SELECT id, make_timestamp(1582, 10, 10, 0, 0, 0)|before 1583"
            })
    void whatJdbcWouldLoseIsRefused(String select, String cause) {
        db.table("id int", "1");
        source("keys: id", FROM_DATABASE.replace("SELECT *", select))
                .execute("run")
                .fails(1, cause);
    }

    @Test
    void aListOfMapsLandsExactlyAndDeletesOnlyIfAsked() {
        db.table("id int PRIMARY KEY, n numeric(20,2), d date, at timestamp, note text")
                .insertRange(1, 7, "#, 123456789012345678.25, '2026-03-29', '2026-03-29 02:30:00.123456', 'å'");
        source("keys: id, types: {n: 'decimal(20,2)'}", FROM_DATABASE)
                .execute("check")
                .ok();
        project.land();
        assertMirrorHas("SELECT * FROM t");
        project.execute("compare").ok();
        db.execute("DELETE FROM t WHERE id = 2");

        assertThat(project.land().count("deleted")).isZero();

        project.land("--reconcile");
        assertMirrorHas("SELECT * FROM t");
    }

    @Test
    void theCursorIsCommittedWithTheRows() {
        db.table("id int PRIMARY KEY, n text").insertRange(1, 12, "#, 'x'");
        db.execute("CREATE TABLE asked (after text)", "CREATE TABLE broken AS SELECT 9 AS after");
        String logged = """
                {to: {uri: "sql:INSERT INTO asked SELECT CAST(:#cursor AS text) FROM broken WHERE 1 / (after - coalesce(CAST(:#cursor AS int), 0)) < 9",
                      parameters: {dataSource: "#connections.db"}}},""";
        source("keys: id", logged + FROM_DATABASE)
                .delta()
                .set("target.max-rows-per-file", 3)
                .execute("run")
                .fails(1, "direct:page failed", "division by zero");
        assertThat(project.deltaTable("t").rows()).hasSize(9);
        db.execute("UPDATE broken SET after = -1", "DELETE FROM asked");

        project.land();

        assertThat(db.select("SELECT after FROM asked")).startsWith("9", "12");
        assertThat(project.deltaTable("t").rows()).hasSize(12);
    }

    @Test
    void theRouteGetsTheWatermarkAndAChangeToItStopsTheTable() {
        String steps =
                "{setBody: {simple: \"id,at,since\\\\n1,2026-01-02T10:00:00Z,from ${header.LandfallFrom}\"}}, " + END;
        String options = "keys: id, format: csv, watermarkColumn: at, overlap: 0, watermarkFormat: 'yyyy-MM-dd HH:mm'";
        source(options, steps).land();

        project.land();

        assertThat(project.rows()).containsExactly("1|2026-01-02 10:00:00|from 2026-01-01 21:58");
        source(options, steps.replace("from", "since")).execute("run").fails(1, "has changed", "reread");
    }

    @Test
    void aRouteThatDoesNotSayWhetherMoreFollowsFails() {
        source("keys: id", body("[{\"id\": 1}]"))
                .execute("run")
                .fails(1, "neither the header LandfallNextCursor nor LandfallEnd");
        source("keys: id", body("[{\"id\": 1}]") + ", {setHeader: {name: LandfallNextCursor, constant: a}}")
                .execute("run")
                .fails(1, "does not advance");
        source("keys: id", body("[]") + ", {setHeader: {name: LandfallNextCursor, constant: a}}")
                .execute("run")
                .fails(1, "would never end");
        source("keys: id", END).execute("run").fails(1, "Page 1 of direct:page is missing");
        source("keys: id", body("<html>") + ", " + END).execute("run").fails(1, "Page 1 of direct:page", "login page");
        source("writeMode: overwrite, format: csv", body("<!DOCTYPE html>\n<p>Sign in") + ", " + END)
                .execute("run")
                .fails(1, "login page");
    }

    @Test
    void textKeepsItsLettersWhateverItsEncoding() {
        String page = body("id,city\n1,Łódź");
        source("keys: id, format: csv, encoding: windows-1252", page + ", " + END)
                .land();
        assertThat(project.rows()).containsExactly("1|Łódź");

        source(
                        "keys: id, format: csv",
                        page
                                + ", {convertBodyTo: {type: 'byte[]', charset: ISO-8859-2}}, {setHeader: {name: Content-Type, constant: 'text/csv; charset=ISO-8859-2'}}, "
                                + END)
                .land();
        assertThat(project.rows()).containsExactly("1|Łódź");
    }

    @Test
    void anHttpErrorDoesNotShowTheUrl() {
        try (ScriptedService api = new ScriptedService()) {
            api.script = asked -> ScriptedService.Reply.json("{}").withStatus(403);

            Result run = source("keys: id", "{to: '%s/x?key=hush'}, %s".formatted(api.origin(), END))
                    .execute("run");

            assertThat(run.fails(1, "an HTTP call answered 403").all()).doesNotContain("hush");
        }
    }

    @Test
    void aRouteMayHaveTheNameOfOneOfLandfallsOwnButNotOfAnother() {
        source("keys: id", "{to: 'direct:run'}, " + END);
        project.write(
                        "sources/more.yaml",
                        "- route: {from: {uri: 'direct:run', steps: [%s]}}".formatted(body("{\"id\": 1}")))
                .land();
        assertThat(project.rows()).containsExactly("1");

        project.write("sources/more.yaml", "- route: {from: {uri: 'direct:page', steps: [%s]}}".formatted(END))
                .execute("run")
                .fails(2, "Another route starts from direct:page");
    }
}
