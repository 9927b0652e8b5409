package dev.landfall.source.rest;

import static dev.landfall.support.Project.step;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Result;
import dev.landfall.support.ScriptedService.Reply;
import dev.landfall.support.Unchecked;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestChangesTest extends OnApi {

    private static final String INCREMENTAL =
            "keys: id, watermarkColumn: at, watermarkParam: since, overlap: 0, " + CURSOR;

    private String lastSince() {
        return api.requests.get(api.requests.size() - 1).option("since");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '¤', textBlock = """
            `2026-01-02T12:00:00+02:00` §                                    § 2026-01-02T09:58:59Z
            `2026-01-02 12:00:00`       §                                    § 2026-01-02T10:58:59
            `2026-01-02`                §                                    § 2025-12-31
            20000                       §                                    § 9999
            1767348000                  § types: {at: epoch-seconds}         § 1767347939
            `2026-01-02T10:00:00Z`      § watermarkFormat: epoch-millis      § 1767347939000
            `2026-01-02T10:00:00Z`      § watermarkFormat: dd.MM.yyyy HH:mm  § 01.01.2026 21:58
            `2026-01-02T10:00:00Z`      § watermarkFormat: yyyy-MM-dd HH:mmX § 2026-01-02 09:58Z
            `2026-01-02T10:00:00Z`      § watermarkFormat: yyyy-MM-dd        § 2025-12-31
            """)
    void theNextRunAsksFromJustBelowTheWatermarkInTheApisOwnForm(String value, String options, String since) {
        items.put(1, "`at`: " + value);
        endpoint(INCREMENTAL + ", " + requireNonNullElse(options, "")).land();
        assertThat(lastSince()).isEmpty();

        assertThat(project.land().count("files")).isZero();

        assertThat(lastSince()).isEqualTo(since);
    }

    @ParameterizedTest
    @ValueSource(strings = {"mirroring", "delta"})
    void changesLandOnceAndDeletesWhenAskedFor(String type) {
        IntStream.rangeClosed(1, 7).forEach(id -> items.put(id, "`at`: `2025-01-0%dT00:00:00Z`".formatted(id)));
        items.put(8, "`at`: `2999-01-01T00:00:00Z`");
        items.put(9, "`at`: null");
        endpoint(INCREMENTAL + ", reconcileEvery: 1d").set("target.type", type).land();
        project.land();
        items.put(2, "`at`: `2025-02-01T00:00:00Z`");
        items.remove(3);

        Result second = project.land();

        assertThat(second.count("sent")).isOne();
        assertThat(second.json().findValuesAsText("watermark")).containsExactly("2025-02-01T00:00:00Z");
        assertThat(project.land("--reconcile").count("deleted")).isOne();
        project.execute("compare").ok();
        assertLandedAll();
    }

    @Test
    void aRowThatIsChangedDuringTheReadLandsAsItsLaterVersion() {
        api.script = asked -> Reply.json(
                asked.option("after").isEmpty()
                        ? "{`data`: {`items`: [{`id`: 1, `at`: 5}, {`id`: 2, `at`: 6}]}, `meta`: {`next`: `n`}}"
                        : "{`data`: {`items`: [{`id`: 1, `at`: 7}]}}");

        endpoint(INCREMENTAL).land();

        assertThat(project.rows()).containsExactlyInAnyOrder("1|7", "2|6");
    }

    @Test
    void startAtIsSentInTheFirstLoadAndOtherParamsStopTheTable() {
        items.put(1, "`at`: `2024-01-01T00:00:00Z`");
        items.put(2, "`at`: `2025-06-01T00:00:00Z`");

        endpoint(INCREMENTAL + ", startAt: 2025-01-01").land();

        assertThat(lastSince()).isEqualTo("2024-12-31T23:59:59Z");
        assertThat(landedIds()).containsExactly(2);
        endpoint(INCREMENTAL + ", startAt: 2025-01-01, params: {status: any}")
                .execute("run")
                .fails(1, "has changed", "reread");
    }

    @Test
    void otherPagingStopsAnIncrementalTable() {
        IntStream.rangeClosed(1, 5).forEach(id -> items.put(id, "`at`: `2025-01-01T00:00:00Z`"));
        endpoint("keys: id, watermarkColumn: at, paging: none").land();

        endpoint(INCREMENTAL).execute("run").fails(1, "paging", "has changed");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mirroring", "delta"})
    void ofOneKeyInTwoCommitsTheNewerVersionStays(String type) {
        project.set("target.type", type).set("target.max-rows-per-file", 2);
        List<String> pages = List.of("1:9 2:1", "3:1 4:1", "4:1 5:1", "6:1 7:1", "1:8 3:2");
        api.script = asked -> {
            int page = asked.number("after", 0);
            return Reply.json("{`data`: {`items`: [%s]}, `meta`: {`next`: %s}}"
                    .formatted(
                            pages.get(page)
                                    .replaceAll("(\\d):(\\d)", "{`id`:$1,`at`:$2}")
                                    .replace(' ', ','),
                            page < 4 ? "`0" + (page + 1) + "`" : "null"));
        };

        endpoint(INCREMENTAL).land();

        assertThat(project.execute("query", "--json", "SELECT \"at\" FROM t ORDER BY id")
                        .ok()
                        .json()
                        .findValuesAsText("at"))
                .containsExactly("9", "1", "2", "1", "1", "1", "1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mirroring", "delta"})
    void aNewParentsChildrenLandHoweverOldTheyAre(String type) {
        add(1, 1);
        project.set("target.type", type)
                .routeOfKind("rest-endpoint", "orders", "path: items, recordsPath: data.items, keys: id, " + CURSOR);
        project.routeOfKind(
                "rest-endpoint",
                "t",
                "path: 'items/{id}/lines', parent: orders, keys: id, watermarkColumn: at, watermarkParam: since, overlap: 0, startAt: 2020-01-01");
        api.script = asked -> !asked.raw().contains("/lines")
                ? page(asked)
                : Reply.json(
                        asked.raw().contains("/1/")
                                ? "[{`id`: 10, `at`: `2025-06-01`}]"
                                : "[{`id`: 20, `at`: `2024-01-01`}, {`id`: 21, `at`: `2019-01-01`}]");
        project.land("t");
        project.land("t");
        add(2, 2);

        project.land("t");

        assertThat(landedIds()).containsExactly(10, 20);
        assertThat(lastSince()).isEqualTo("2019-12-31");
        assertThat(project.land("t").count("files")).isZero();
        project.land("t");
        assertThat(lastSince()).startsWith("2025-05");
        assertThat(project.execute("status", "t").ok().out()).contains("2025-06-01");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '¤', textBlock = """
        `lines`: {`has_more`: true, `data`: [1]} § keys: id, explode: lines.data        § lines.has_more says that the array is cut short
        `item_id`: 1, `item`: [1]                § keys: [id, item_id], explode: item   § 'item_id' belongs to the record
        `lines`: [1]                             § keys: id, explode: line              § No record has an element in line
        """)
    void explodeRefusesWhatWouldLoseElements(String members, String options, String message) {
        items.put(1, members);

        endpoint(options).execute("run").fails(1, message);
    }

    @Test
    void aPageNeedNotHaveTheExplodedArray() {
        add(1, 3);
        items.put(4, "`lines`: [7]");

        endpoint("keys: id, explode: lines, " + CURSOR).land();

        assertThat(landedIds()).containsExactly(4);
    }

    @Test
    void checkTriesTheWatermarkParamWithOnePageEach() {
        IntStream.rangeClosed(1, 9).forEach(id -> items.put(id, "`at`: `2025-01-01T00:00:00Z`"));
        api.script = asked -> asked.option("since").isEmpty()
                ? page(asked)
                : Reply.json("{`message`: `Unknown parameter`}").withStatus(400);

        endpoint(INCREMENTAL).execute("check").fails(1, "Unknown parameter");

        assertThat(api.count("after=")).isZero();
    }

    @Test
    void columnsOfLaterPagesAreAddedAndOneThatAPageLacksIsNotLost() {
        project.set("target.max-rows-per-file", 3);
        IntStream.rangeClosed(1, 18).forEach(id -> items.put(id, "`c%d`: 1".formatted((id - 1) / 3)));

        endpoint("keys: id, " + CURSOR, step("rename-columns", "columns: {c0: first}"))
                .land();
        assertThat(project.landed().columns().keySet()).startsWith("id", "first", "c1", "c2", "c3", "c4", "c5");
        assertLandedAll();

        items.headMap(4).clear();
        assertThat(project.land().out()).doesNotContain("is gone");
        project.execute("compare").ok();
    }

    @Test
    void aTypeWidensUntilItIsCommittedAndIsLockedFromThenOn() {
        IntStream.rangeClosed(1, 4).forEach(id -> items.put(id, "`at`: 1, `n`: 1, `m`: 1"));
        items.put(5, "`at`: 1, `n`: 1.5, `m`: 1");
        endpoint(INCREMENTAL + ", startAt: 0").land();
        assertThat(project.rows()).contains("5|1|1.500000000000000000|1");

        items.put(6, "`at`: 2, `n`: 1, `m`: 1.5");

        project.execute("run").fails(1, "Page 2 of items", "column 'm'", "does not fit long", "reseed");
        project.execute("reseed", "t", "--yes").ok();
        assertLandedAll();
    }

    @Test
    void anApiWithNoRowYetIsGreenAndSaysSo() {
        assertThat(endpoint("keys: id, " + CURSOR).land().pass()).isEqualTo("nothing yet");

        add(1, 2);
        project.land();
        assertLandedAll();
    }

    @Test
    void anIncrementDeletesTheElementsThatItsRecordsHaveLost() {
        items.put(1, "`at`: `2025-01-01T00:00:00Z`, `lines`: [1, 2]");
        items.put(2, "`at`: `2025-01-02T00:00:00Z`, `lines`: [3, 4]");
        items.put(3, "`at`: `2025-01-03T00:00:00Z`, `lines`: [5, 6]");
        items.put(4, "`at`: `2025-01-04T00:00:00Z`, `lines`: [7]");
        endpoint(INCREMENTAL + ", explode: lines", step("drop-columns", "columns: at"))
                .land();
        project.land();
        project.land();
        items.put(1, "`at`: `2025-02-01T00:00:00Z`, `lines`: [2]");
        items.put(2, "`at`: `2025-02-01T00:00:00Z`, `lines`: []");

        assertThat(project.land().count("deleted")).isEqualTo(3);

        assertThat(project.rows()).containsExactlyInAnyOrder("1|2|0", "3|5|0", "3|6|1", "4|7|0");
        project.execute("compare").ok();
    }

    @Test
    void aChildIsAskedForOnceForEachValueOfItsParent() {
        items.putAll(Map.of(
                1, "`code`: `a/b ?`", 2, "`code`: `007`", 3, "`code`: `007`", 4, "`code`: null", 5, "`code`: `z`"));
        project.routeOfKind("rest-endpoint", "orders", "path: items, recordsPath: data.items, keys: id, " + CURSOR);
        project.routeOfKind(
                "rest-endpoint",
                "t",
                "path: 'items/{code}/lines', parent: orders, keys: [orders_code, n], paging: link-header");
        api.script = asked -> !asked.raw().contains("/lines")
                ? page(asked)
                : asked.raw().contains("?")
                        ? Reply.json("[{`n`: 2}]")
                        : Reply.json("[{`n`: 1}]").with("Link", "<?more=y>; rel=next");

        project.land();

        assertThat(api.count("/v2/items/a%2Fb%20%3F/lines")).isEqualTo(2);
        assertThat(project.rows()).containsExactlyInAnyOrder("1|007", "2|007", "1|a/b ?", "2|a/b ?", "1|z", "2|z");
        items.remove(5);
        assertThat(project.land("t").count("deleted")).isEqualTo(2);
        project.execute("compare").ok();
        project.execute("check").ok();
    }

    @Test
    void aParentCanBeOfAnyKindAndItsFaultsFailTheChild() {
        project.set("connections.in.url", "./in").write("in/a.csv", "shop,region\n1,north\n2,south\n");
        project.routeOfKind("file-drop", "shops", "connection: in, keys: shop, settle: 0s");
        api.script = asked -> Reply.json("[{`name`: `in %s`}]".formatted(asked.option("where")));
        String child = "path: sales, params: {where: '{%s}'}, parent: shops, keys: name";

        project.routeOfKind("rest-endpoint", "t", child.formatted("region")).land();
        assertThat(project.rows()).containsExactlyInAnyOrder("in north|north", "in south|south");

        project.write("in/b.csv", "shop,region\n3\n")
                .execute("run", "t")
                .fails(1, "Its parent 'shops' cannot be read", "b.csv");
        project.write("in/b.csv", "shop,region\n")
                .routeOfKind("rest-endpoint", "t", child.formatted("regoin"))
                .execute("run", "t")
                .fails(1, "Did you mean 'region'");
    }

    @Test
    void aRecordThatDoesNotFitIsQuarantinedOnceWhicheverPageItIsOn() {
        IntStream.rangeClosed(1, 5).forEach(id -> items.put(id, "`v`: 1"));
        endpoint("keys: id, onBadRow: quarantine, " + CURSOR).land();
        items.put(4, "`v`: `x`");
        project.land();
        items.remove(1);

        assertThat(project.land().count("rejected")).isOne();

        assertLandedAll();
        assertThat(project.landed("t_rejects").select("SELECT _location FROM landed"))
                .containsExactly("Page 2 of items, line 1");
        project.execute("compare").ok();
    }

    @Test
    void aWindowLeavesTheWatermarkOfAnApiThatCannotBeAskedForOne() {
        add(1, 3);
        endpoint("keys: id, watermarkColumn: id, " + CURSOR).land();
        IntStream.rangeClosed(1, 5).forEach(id -> items.put(id, "`v`: `new`"));

        Result window = project.execute("reread", "t", "--from", "2", "--to", "2", "--json")
                .ok();

        assertThat(window.json().findValuesAsText("watermark")).containsExactly("3");
        assertThat(project.rows()).containsExactly("1|x", "2|new", "3|x");
    }

    @Test
    void whatARecordLostDuringAFirstLoadIsDeletedByTheNextRun() {
        project.set("target.max-rows-per-file", 3);
        IntStream.rangeClosed(1, 6)
                .forEach(id ->
                        items.put(id, "`k`: %d, `at`: `2025-01-0%dT00:00:00Z`, `lines`: [1, 2]".formatted(id, id)));
        items.put(7, "`k`: 1, `at`: `2025-02-01T00:00:00Z`, `lines`: [1]");
        endpoint("keys: k, watermarkColumn: at, explode: lines, " + CURSOR).land();
        items.remove(1);

        assertThat(project.land().count("deleted")).isOne();
        project.execute("compare").ok();
    }

    @Test
    void aStagedFileThatVanishesIsNotTakenForPublished() {
        add(1, 12);
        api.script = asked -> {
            if (asked.option("after").endsWith("9")) {
                project.landed().names().stream()
                        .filter(name -> name.contains("staged"))
                        .findFirst()
                        .ifPresent(name -> Unchecked.run(
                                () -> Files.delete(project.landed().folder().resolve(name))));
            }
            return page(asked);
        };

        endpoint("writeMode: append, " + CURSOR)
                .set("target.max-rows-per-file", 3)
                .execute("run")
                .fails(1, "deleted a file that was staged");
    }
}
