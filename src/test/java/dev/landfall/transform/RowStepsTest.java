package dev.landfall.transform;

import static dev.landfall.support.Project.step;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnPostgres;
import dev.landfall.support.Result;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RowStepsTest extends OnPostgres {

    private static final String INCREMENTAL = "watermarkColumn: changed, overlap: 0";
    private static final String POSITIVE = step("filter-rows", "where: 'net > 0'");

    @BeforeEach
    void createTable() {
        db.table(
                "id int PRIMARY KEY, net numeric(10,2), changed timestamptz",
                "1, 10, '2020-01-01'",
                "2, -5, '2021-01-01'",
                "3, NULL, '2022-01-01'",
                "4, 8, '2023-01-01'");
    }

    private List<String> ids() {
        return project.rows().stream().map(row -> row.split("\\|")[0]).sorted().toList();
    }

    private void ownRoute(String steps) {
        project.write("sources/own.yaml", "- route: {from: {uri: 'direct:row', steps: [%s]}}".formatted(steps));
    }

    @ParameterizedTest
    @ValueSource(strings = {"mirroring", "delta"})
    void aRowThatStopsPassingIsDeletedAndOneThatStartsLands(String type) {
        project.set("target.type", type).table(INCREMENTAL, POSITIVE);
        assertThat(project.land().count("sent")).isEqualTo(2);
        project.land();
        db.execute("UPDATE t SET net = -net, changed = now() WHERE id < 3", "INSERT INTO t VALUES (5, -1, now())");

        Result second = project.land();

        assertThat(second.count("deleted")).isOne();
        assertThat(project.execute("query", "SELECT string_agg(id::VARCHAR, '+' ORDER BY id) FROM t")
                        .ok()
                        .out())
                .contains("2+4");
        project.execute("compare").ok();
    }

    @Test
    void newRowsThatDoNotPassAreNoMassDelete() {
        db.insertRange(10, 130, "#, 1, '2024-01-01'");
        project.table(INCREMENTAL, POSITIVE).land();
        db.insertRange(1000, 1500, "#, -1, now()");

        assertThat(project.land().count("files")).isZero();
    }

    @Test
    void changingAStepOfAnIncrementalTableReadsItsOldRowsAgain() {
        project.table(INCREMENTAL + ", backfill: false").land();
        project.land();

        assertThat(project.table(INCREMENTAL + ", backfill: false", POSITIVE)
                        .land()
                        .out())
                .contains("row steps have changed");
        assertThat(ids()).containsExactly("1", "4");

        for (String rate : List.of("2", "3")) {
            project.table(
                            INCREMENTAL + ", backfill: false",
                            step("add-columns", "columns: {gross: 'net * %s'}".formatted(rate)))
                    .land();
            assertThat(project.rows())
                    .contains("2|-5.00|2021-01-01 00:00:00|-%d.00".formatted(5 * Integer.parseInt(rate)));
        }
        assertThat(project.land().pass()).isEqualTo("increment");
        project.execute("compare").ok();
    }

    @Test
    void aFilterDoesNotMakeAFullPassDeleteRowsThatTheSourceHasPurged() {
        project.table(INCREMENTAL, POSITIVE).land();
        db.execute("DELETE FROM t WHERE id = 1");

        project.table(INCREMENTAL, step("filter-rows", "where: 'net >= 0'")).land();
        assertThat(ids()).containsExactly("1", "4");

        project.land("--reconcile");
        assertThat(ids()).containsExactly("4");
    }

    @Test
    void anAppendOnlyTableLeavesRowsOutAndStopsWhenItsStepsChange() {
        project.table("writeMode: append", POSITIVE).land();
        assertThat(ids()).containsExactly("1", "4");

        project.table("writeMode: append").execute("run").fails(1, "row steps have changed", "reseed");
    }

    @Test
    void landedFilesTakeNewStepsByARepair() {
        project.set("connections.in.url", "./in").write("in/a.csv", "id,net\n1,5\n2,-5\n");
        String options = "connection: in, keys: id, settle: 0s";
        project.routeOfKind("file-drop", "t", options).land();

        project.routeOfKind("file-drop", "t", options, POSITIVE)
                .execute("run")
                .fails(1, "row steps have changed", "--repair");
        project.execute("compare", "t", "--repair").ok();

        assertThat(ids()).containsExactly("1");
        project.land();
    }

    @Test
    void everyTypeCrossesDuckDbUnchanged() {
        db.table(
                "id int PRIMARY KEY, a boolean, b bigint, c real, d float8, e numeric(38,9), f numeric(4,1), g text, h bytea, i date, j timestamp",
                "1, true, -9223372036854775808, 1.1, 'NaN', -12345678901234567890123456789.123456789, 1.5, 'å😀', '\\x00ff', '0001-01-01', '1582-10-10 01:02:03.456789'",
                "2" + ", NULL".repeat(10));
        String copies = "abcdefghij"
                .chars()
                .mapToObj(name -> "%1$c2: %1$c".formatted(name))
                .collect(joining(", "));

        project.table("", step("add-columns", "columns: {%s}".formatted(copies)))
                .land();

        assertThat(project.rows()).hasSize(2).allSatisfy(row -> {
            List<String> values = List.of(row.split("\\|"));
            assertThat(values.subList(11, 21)).isEqualTo(values.subList(1, 11));
        });
    }

    @Test
    void anExpressionUsesEarlierOnesAndAColumnThatIsDroppedLater() {
        project.set("variables.unit", "it's")
                .table(
                        "",
                        step(
                                "add-columns",
                                "columns: {gross: net * 1.25, label: \"gross || '${unit}'\", list: '[id, 2]', one: '1 -- constant'}"),
                        step("drop-columns", "columns: [net, changed]"))
                .land();

        assertThat(project.rows()).startsWith("1|12.5000|12.5000it's|[1,2]|1").contains("3|NULL|NULL|[3,2]|1");
    }

    @Test
    void manyBatchesKeepEachResultWithItsRow() {
        db.insertRange(10, 5000, "#, # % 7, NULL");
        project.table(
                        "",
                        POSITIVE,
                        step("add-columns", "columns: {twice: id * 2}"),
                        step("drop-columns", "columns: [net, changed]"))
                .land();

        assertMirrorHas("SELECT id, id * 2 FROM t WHERE net > 0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '`', textBlock = """
            filter-rows § where: nett > 0                        § "nett" not found
            filter-rows § where: net                             § gives a decimal(10,2)
            filter-rows § where: 'net > avg(net) OVER ()'        § cannot be computed from one row
            add-columns § columns: {n: 'count(*)'}               § cannot be computed from one row
            add-columns § columns: {n: 'unnest([1, 2])'}         § cannot be computed from one row
            add-columns § columns: {n: "(FROM 'rates.csv')"}     § cannot be computed from one row
            add-columns § columns: {NET: '1'}                    § cannot add 'NET', which the table already has
            add-columns § columns: {n: "'infinity'::TIMESTAMP"}  § does not fit timestamp
            add-columns § columns: {n: "('x' || net)::INT"}      § Could not convert string 'x10.00'
            """)
    void aStepThatCannotWorkLandsNothing(String kind, String parameters, String message) {
        project.table("", step(kind, parameters)).execute("run").fails(1, kind, message);

        assertThat(project.landed().files()).isEmpty();
    }

    @Test
    void aFailureDoesNotShowTheValueOfADroppedColumn() {
        Result run = project.table(
                        "",
                        step("add-columns", "columns: {n: \"('x' || net)::INT\"}"),
                        step("drop-columns", "columns: net"))
                .execute("run");

        assertThat(run.fails(1, "add-columns failed").all()).doesNotContain("10.00");
    }

    @Test
    void eachRowChangesAddsAndSkipsAndItsRouteCountsAsPartOfTheStep() {
        String steps = """
                {filter: {simple: "${body[id]} == %d", steps: [{setHeader: {name: LandfallSkip, constant: true}}]}},
                {script: {simple: "${body.put('tag', 'row ${body[id]}')}"}}""";
        ownRoute(steps.formatted(2));
        project.table(
                        INCREMENTAL,
                        step("each-row", "to: 'direct:row', columns: {tag: string}"),
                        step("drop-columns", "columns: changed"))
                .land();
        assertThat(project.rows()).containsExactly("1|10.00|row 1", "3|NULL|row 3", "4|8.00|row 4");
        assertThat(project.land().pass()).isEqualTo("increment");

        ownRoute(steps.formatted(1));
        project.land();

        assertThat(ids()).containsExactly("2", "3", "4");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '`', textBlock = """
            {setBody: {constant: x}}                                  § must leave the row's map in the body
            {script: {simple: "${body.put('id', '9')}"}}              § changed the key 'id'
            {script: {simple: "${body.put('tag', 'x')}"}}             § added or removed a member
            {script: {simple: "${body.put('net', '1.234')}"}}         § gave 'net' a value that does not fit decimal(10,2)
            {throwException: {exceptionType: java.lang.IllegalStateException, message: No luck}} § direct:row failed: No luck.
            """)
    void aRouteThatWouldAlterARowInSilenceFailsTheTable(String steps, String message) {
        ownRoute(steps);

        project.table("", step("each-row", "to: 'direct:row'")).execute("run").fails(1, message);
    }

    @Test
    void aRouteThatDoesNotExistIsAMistakeInTheConfig() {
        project.table("", step("each-row", "to: 'direct:row'"))
                .execute("run")
                .fails(2, "sources/t.yaml", "add a route whose from has that uri");
    }
}
