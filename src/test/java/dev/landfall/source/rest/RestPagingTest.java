package dev.landfall.source.rest;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Result;
import dev.landfall.support.ScriptedService;
import dev.landfall.support.ScriptedService.Asked;
import dev.landfall.support.ScriptedService.Reply;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestPagingTest extends OnApi {

    private static final String PAGE = "paging: {type: page, param: page}";
    private static final String OFFSET = "paging: {type: offset, param: offset, sizeParam: limit, size: 50}";
    private static final String NEXT_LINK = "paging: {type: next-link, path: '@odata.nextLink'}";
    private static final String LINK_HEADER = "paging: link-header";

    @BeforeEach
    void fill() {
        add(1, 10);
    }

    /** Runs {@code change} once, just before the first request that has this text. */
    private void before(String text, Runnable change) {
        AtomicBoolean done = new AtomicBoolean();
        api.script = asked -> {
            if (asked.raw().matches(".*(" + text + ").*") && !done.getAndSet(true)) {
                change.run();
            }
            return page(asked);
        };
    }

    @ParameterizedTest
    @ValueSource(strings = {CURSOR, PAGE, OFFSET, NEXT_LINK, LINK_HEADER})
    void everyKindOfPagingLandsAllRowsAndFollowsChanges(String paging) {
        endpoint("keys: id, " + paging).execute("check").ok();
        project.land();
        assertLandedAll();
        assertThat(project.land().count("files")).isZero();
        items.remove(5);
        items.put(10, "`v`: `y`");

        Result changed = project.land();

        assertThat(List.of(changed.count("sent"), changed.count("deleted"))).containsExactly(1L, 1L);
        assertLandedAll();
        project.execute("compare").ok();
    }

    @Test
    void aFirstLoadAsksForEachPageOfACursorOnce() {
        endpoint("keys: id, params: {status: 'a&b c'}, " + CURSOR).land();

        assertThat(api.requests)
                .hasSize(4)
                .allMatch(asked ->
                        asked.option("status").equals("a&b c") && asked.raw().startsWith("/v2/items?"));
    }

    @ParameterizedTest
    @ValueSource(strings = {PAGE, OFFSET, NEXT_LINK, LINK_HEADER})
    void aDeleteDuringTheReadHidesNoOtherRow(String paging) {
        endpoint("keys: id, " + paging).land();
        before("page=3|offset=6", () -> items.remove(2));

        assertThat(project.land().count("deleted")).isZero();

        assertThat(landedIds()).hasSize(10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"keys: id", "writeMode: overwrite", "writeMode: append"})
    void anInsertDuringTheReadLandsNoRowTwice(String mode) {
        items.remove(1);
        before("offset=6", () -> add(1, 1));

        endpoint(mode + ", " + OFFSET).land();

        assertThat(landedIds()).doesNotHaveDuplicates().contains(2, 3, 4, 5, 6, 7, 8, 9, 10);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", ", totalPath: meta.total"})
    void aRecordThatJumpsAheadOfTheReadIsNotDeleted(String total) {
        endpoint("keys: id, paging: {type: offset%s}".formatted(total))
                .set("connections.db.retries", 1)
                .land();
        List<Integer> order = new CopyOnWriteArrayList<>(items.keySet());
        api.script = asked -> {
            int offset = asked.number("offset", 0);
            if (offset == 6 && order.get(0) == 1) {
                Collections.rotate(order, 1);
            }
            return pageOf(order.stream().skip(offset).limit(3).toList(), "`meta`: {`total`: 10}");
        };

        assertThat(project.land().count("deleted")).isZero();
        assertLandedAll();
    }

    private static Reply pageOf(List<Integer> ids, String members) {
        return Reply.json("{`data`: {`items`: [%s]}, %s}"
                .formatted(ids.stream().map("{`id`: %d, `v`: `x`}"::formatted).collect(joining(",")), members));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', textBlock = """
        type: offset                                        § shares a key with the next page
        type: offset, recheck: false, totalPath: meta.total § have 8 records, but the API counts 9
        """)
    void aRepeatedRecordDoesNotMakeUpForAMissingOne(String paging, String message) {
        List<Integer> tied = List.of(1, 2, 3, 3, 5, 6, 7, 8, 9);
        api.script = asked ->
                pageOf(tied.stream().skip(asked.number("offset", 0)).limit(3).toList(), "`meta`: {`total`: 9}");

        endpoint("keys: id, paging: {%s}".formatted(paging)).execute("run").fails(1, message);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '¤', textBlock = """
        `total`: 9                      §                                             § total says that there are more
        `isLast`: false                 §                                             § isLast says
        `page`: {`totalPages`: 3}       §                                             § page.totalPages says
        `after_cursor`: `a`             § paging: {type: cursor, path: c, param: c}   § after_cursor says
        `key`: {`id`: 3}                § paging: {type: cursor, path: key, param: c} § no single value at key
        `link`: [{`url`: `items?p=2`}]  § paging: {type: next-link, path: link.url}   § no single value at link.url
        `v`: 1                          § paging: {type: cursor, path: data.items.di, param: c} § no single value at data.items.di
        """)
    void aFirstPageIsNotTakenForTheOnlyOne(String members, String paging, String message) {
        api.script = asked -> pageOf(List.of(1, 2, 3), members);

        endpoint("keys: id, " + requireNonNullElse(paging, "")).execute("run").fails(1, message);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "`count`: 3, `totalPages`: 1, `last`: true",
                "`has_more`: false, `cursor`: `a`",
                "`code`: `410`, `message`: `Done`"
            })
    void aPageThatIsTheOnlyOneNeedsNoPaging(String members) {
        api.script = asked -> pageOf(List.of(1, 2, 3), members);

        assertThat(endpoint("keys: id").land().count("sent")).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '¤', textBlock = """
        {`code`: 429, `data`: {`items`: []}}                      § reports an error: code: 429
        {`message`: `Slow down`, `data`: {`items`: null}}         § reports an error: message: Slow down
        {`data`: {`errors`: [`quota`], `items`: []}}              § reports an error: errors
        {`data`: {`items`: []}, `has_more`: true}                 § has_more says that there are more
        """)
    void anEmptyPageIsNotTheEndIfItSaysOtherwise(String body, String message) {
        api.script = asked -> asked.number("offset", 0) < 6 ? page(asked) : Reply.json(body);

        endpoint("keys: id, " + OFFSET).execute("run").fails(1, message);
    }

    @Test
    void theTotalOfAnEmptyPageDoesNotLowerTheOthers() {
        api.script = asked -> asked.number("offset", 0) < 6 ? page(asked) : pageOf(List.of(), "`meta`: {`total`: 0}");

        endpoint("keys: id, paging: {type: offset, totalPath: meta.total}")
                .execute("run")
                .fails(1, "have 6 records, but the API counts 10");
    }

    @Test
    void theLastRecordCanBeTheCursor() {
        api.script = asked -> pageOf(
                items.tailMap(asked.number("starting_after", 0), false).keySet().stream()
                        .limit(4)
                        .toList(),
                "`object`: `list`");

        endpoint("keys: id, paging: {type: cursor, path: 'data.items[*].id', param: starting_after}")
                .land();

        assertLandedAll();
    }

    @Test
    void offsetsCanCountFromOne() {
        api.script = asked -> page(new Asked("/?offset=" + (asked.number("offset", 0) - 1), asked.header(), ""));

        endpoint("writeMode: append, paging: {type: offset, start: 1}").land();

        assertLandedAll();
    }

    @Test
    void partialContentIsHeldAgainstItsRange() {
        api.script = asked -> page(asked).withStatus(206).with("Content-Range", "0-2/10");
        endpoint("keys: id, paging: none").execute("run").fails(1, "have 3 records, but the API counts 10");

        endpoint("keys: id, " + OFFSET).land();
        assertLandedAll();
    }

    @Test
    void aResumedReadStartsAgainIfItsPageSizeHasChanged() {
        add(11, 30);
        project.set("target.max-rows-per-file", 6);
        String paging = "keys: id, paging: {type: page, sizeParam: size, size: %d}";
        api.script = asked -> {
            int size = asked.number("size", 0);
            int page = Math.max(1, asked.number("page", 1));
            return size == 3 && page == 6
                    ? Reply.json("{}").withStatus(500)
                    : pageOf(
                            items.keySet().stream()
                                    .skip((page - 1L) * size)
                                    .limit(size)
                                    .toList(),
                            "`v`: 1");
        };
        endpoint(paging.formatted(3)).execute("run").fails(1, "answered 500");

        endpoint(paging.formatted(10)).land();

        assertLandedAll();
    }

    @Test
    void aLinkThatRepeatsTheTokenIsNotStored() {
        project.set("connections.db.auth.type", "bearer")
                .set("connections.db.auth.token", "the-secret-token")
                .set("target.max-rows-per-file", 3);
        api.script = asked -> asked.number("offset", 0) == 9
                ? Reply.json("{}").withStatus(500)
                : page(asked)
                        .with(
                                "Link",
                                "<items?t=the-secret-token&offset=%d>; rel=next"
                                        .formatted(asked.number("offset", 0) + 3));

        endpoint("keys: id, " + LINK_HEADER).execute("run").fails(1, "answered 500");

        assertThat(landedIds()).isNotEmpty();
        assertThat(project.everythingStored()).doesNotContain("the-secret-token");
        api.script = this::page;
        project.land();
        assertLandedAll();
    }

    @Test
    void aShiftOfOverAPageStartsTheReadAgain() {
        before("offset=6", () -> items.headMap(5).clear());

        endpoint("keys: id, " + OFFSET).land();

        assertLandedAll();
    }

    @Test
    void anApiWithNoFixedOrderIsRefused() {
        Random random = new Random(1);
        api.script = asked -> Reply.json("{`data`: {`items`: [%s]}}"
                .formatted(
                        asked.number("offset", 0) > 8
                                ? ""
                                : random.ints(0, 1000)
                                        .limit(3)
                                        .mapToObj("{`id`: %d}"::formatted)
                                        .collect(joining(","))));
        endpoint("keys: id, " + OFFSET).execute("run").fails(1, "had other records when it was asked for again");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '¤', textBlock = """
            {`data`: {`items`: [{`id`: 1}, {`id`: 2}, {`id`: 3}]}, `meta`: {`next`: `n`}} § has the same records as an earlier one
            {`data`: {`items`: [{`id`: 4}]}, `meta`: {`next`: `c +&3`}}     § would never end
            {`data`: {`items`: []}, `meta`: {`total`: 10}}                  § have 3 records, but the API counts 10
            {`data`: {`items`: []}, `errors`: [{`message`: `Quota`}]}       § reports an error: errors: [{"message":"Quota"}]
            {`data`: {`items`: []}, `success`: false}                       § reports an error
            {`message`: `Please sign in`}                                   § nothing at recordsPath

            {`data`: {`items`: [{`id`: 4}                                   § is not whole JSON
            <html><body>Sign in</body></html>                               § If it is a login page
            ¤¤                                                              § is not whole JSON
            {`data`: {`items`: [{`id`: 1, `v`: `other`}]}, `meta`: {`total`: 3}} § Two rows have the key id=1 and differ
            {`data`: {`items`: [{`v`: `x`}]}, `meta`: {`total`: 4}}         § The key has no value
            """)
    void aBadSecondPageIsNeverTheEnd(String body, String message) {
        endpoint("keys: id, paging: {type: cursor, path: meta.next, param: after, totalPath: meta.total}")
                .land();
        api.script = asked -> asked.option("after").isEmpty() ? page(asked) : Reply.json(body);

        project.execute("run").fails(1, message);

        assertLandedAll();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', textBlock = """
            keys: id                                                   § meta.next says that there are more
            keys: id, paging: {type: cursor, path: next, param: after} § meta.next says that there are more
            keys: id, paging: {type: page, param: p}                   § the paging does not advance
            keys: id, paging: {type: page, totalPath: total}           § has no number at total
            """)
    void pagingThatDoesNotFitTheApiFails(String options, String message) {
        endpoint(options).execute("run").fails(1, message);
    }

    @Test
    void aFlagEndsPagesWhoseLastOneStillHasACursor() {
        String paging = "keys: id, paging: {type: cursor, path: next, param: after, morePath: %s}";
        api.script = asked -> Reply.json("{`data`: {`items`: [{`id`: %d}]}, `next`: `c`, `go_on`: %b, `always`: true}"
                .formatted(asked.option("after").length(), asked.option("after").isEmpty()));

        endpoint(paging.formatted("go_on")).land();

        assertThat(project.rows()).containsExactly("0", "1");
        endpoint(paging.formatted("goon")).execute("run").fails(1, "no true or false at goon");
        endpoint(paging.formatted("always").replace("path: next", "path: none"))
                .execute("run")
                .fails(1, "always says that there are more");
    }

    @Test
    void anObjectIsARecordOnlyIfTheRouteSaysSo() {
        project.routeOfKind("rest-endpoint", "t", "path: items, writeMode: overwrite")
                .execute("run")
                .fails(1, "recordsPath: data.items");

        api.script = asked -> Reply.json("{`id`: 1, `status`: `error`, `next`: `week`}");
        project.routeOfKind("rest-endpoint", "t", "path: items, recordsPath: $, keys: id")
                .land();
        assertThat(project.rows()).containsExactly("1|error|week");
        api.script = asked -> Reply.json("{`id`: 1, `error`: `Rate limited`}");
        project.execute("run").fails(1, "reports an error", "name it in types");
    }

    @Test
    void pagesThatCountFromZeroAreNoticed() {
        api.script = asked -> page(new Asked("/?offset=" + 3 * asked.number("page", 0), asked.header(), ""));

        endpoint("keys: id, " + PAGE).execute("run").fails(1, "paging.start");

        endpoint("keys: id, paging: {type: page, start: 0}").land();
        assertLandedAll();
    }

    @Test
    void aRefusalPastTheLastPageIsTheEndOnlyIfTheTotalAgrees() {
        api.script = asked -> asked.number("page", 1) > 4 ? Reply.json("{}").withStatus(404) : page(asked);

        endpoint("keys: id, " + PAGE).execute("run").fails(1, "need not mean the end", "totalPath");

        endpoint("keys: id, paging: {type: page, totalPath: meta.total}").land();
        assertLandedAll();
    }

    @Test
    void credentialsDoNotFollowALinkOrARedirectToAnotherHost() {
        try (ScriptedService other = new ScriptedService()) {
            project.set("connections.db.auth.type", "bearer").set("connections.db.auth.token", "the-secret-token");
            api.script = asked -> page(asked).with("Link", "<%s/v2/items>; rel=next".formatted(other.origin()));
            endpoint("keys: id, " + LINK_HEADER).execute("run").fails(1, "a link to another host");

            api.script = asked -> Reply.json("").withStatus(302).with("Location", other.origin() + "/v2/items");
            project.execute("run").fails(1, "login page");

            assertThat(api.requests)
                    .allMatch(asked -> asked.header().apply("Authorization").equals("Bearer the-secret-token"));
            assertThat(other.requests).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {429, 403})
    void aBusyApiIsAskedAgainWhenItSays(int status) {
        AtomicBoolean busy = new AtomicBoolean(true);
        api.script = asked ->
                busy.getAndSet(false) ? Reply.json("{}").withStatus(status).with("Retry-After", "0") : page(asked);

        endpoint("keys: id, " + CURSOR).set("connections.db.retries", 1).land();

        assertLandedAll();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '§',
            value = {CURSOR + "§mirroring", OFFSET + "§delta", LINK_HEADER + "§mirroring"})
    void aLoadThatBreaksOffGoesOnFromItsLastCommit(String paging, String type) {
        add(11, 30);
        project.set("target.type", type)
                .set("target.max-rows-per-file", 6)
                .set("connections.db.query.api_key", "the-secret-key");
        api.script = asked ->
                asked.raw().matches(".*(%2621|offset=21).*") ? Reply.json("{}").withStatus(500) : page(asked);
        endpoint("keys: id, " + paging).execute("run").fails(1, "answered 500");
        assertThat(landedIds()).hasSize(18);
        assertThat(project.everythingStored()).doesNotContain("the-secret-key");
        api.script = this::page;
        api.requests.clear();

        project.land();

        assertThat(api.requests.get(0).raw())
                .containsAnyOf("%2618", "offset=15")
                .contains("api_key=the-secret-key");
        assertLandedAll();
    }

    @Test
    void aResumedReadStartsAgainIfItsRowsHaveMoved() {
        add(11, 30);
        project.set("target.max-rows-per-file", 6);
        api.script = asked -> asked.number("offset", 0) == 21 ? Reply.json("{}").withStatus(500) : page(asked);
        endpoint("keys: id, " + OFFSET).execute("run").fails(1);
        items.headMap(10).clear();
        api.script = this::page;

        project.land();

        assertLandedAll();
    }

    @Test
    void oneKeyForTwoRowsIsNoticedAcrossCommits() {
        project.set("target.max-rows-per-file", 3);
        IntStream.rangeClosed(1, 10).forEach(id -> items.put(id, "`k`: " + (id == 10 ? 1 : id)));

        endpoint("keys: k, " + CURSOR).execute("run").fails(1, "Two rows have the key k=1 and differ");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', textBlock = """
            path: items                                          § Add keys
            keys: id                                             § needs a path
            keys: id, path: 'https://example.com/items'          § write what follows the connection's url
            keys: id, path: 'a/{id}'                             § needs a parent
            keys: id, path: a, parent: t                         § must use one of its columns
            keys: id, path: 'a/{id}', parent: t                  § is its own parent
            keys: id, path: 'a/{id}', parent: u                  § parent names 'u'
            keys: id, path: a, paging: {type: cursor, path: n}   § needs param
            keys: id, path: a, paging: {type: pages}             § next-link
            keys: id, path: a, paging: {type: page, size: 5}     § go together
            keys: id, path: a, watermarkParam: since             § needs a watermarkColumn
            """)
    void aMistakeInTheRouteIsFoundBeforeAnyRequest(String options, String message) {
        project.routeOfKind("rest-endpoint", "t", options).execute("run").fails(2, message);

        assertThat(api.requests).isEmpty();
    }

    @Test
    void signsOfMoreYieldToWhatTheRouteNames() {
        api.script = asked -> pageOf(List.of(1), "`paging`: {`cursors`: {`after`: `a`}}");
        endpoint("keys: id, paging: {type: next-link, path: paging.next}").land();

        api.script = asked -> pageOf(
                asked.number("offset", 0) == 0 ? List.of(1, 2) : List.of(),
                "`isLastPage`: " + (asked.number("offset", 0) == 0));
        endpoint("keys: id, " + OFFSET).land();

        assertThat(landedIds()).containsExactly(1, 2);
    }

    @Test
    void twoVersionsOfAKeyAreNoRepeat() {
        List<String> versions = List.of("{`id`: 1, `at`: 1}", "{`id`: 1, `at`: 2}");
        api.script = asked -> Reply.json("{`data`: {`items`: [%s]}, `n`: 2}"
                .formatted(versions.stream()
                        .skip(asked.number("offset", 0))
                        .findFirst()
                        .orElse("")));

        endpoint("keys: id, watermarkColumn: at, paging: {type: offset, totalPath: n}")
                .land();

        assertThat(project.rows()).containsExactly("1|2");
    }

    @Test
    void aRefusalPastTheLastPageDoesNotSpareTheCount() {
        List<Integer> tied = List.of(1, 2, 3, 3, 5, 6);
        api.script = asked -> asked.number("offset", 0) == 6
                ? Reply.json("{}").withStatus(404)
                : pageOf(tied.stream().skip(asked.number("offset", 0)).limit(3).toList(), "`n`: 6");

        endpoint("keys: id, paging: {type: offset, recheck: false, totalPath: n}")
                .execute("run")
                .fails(1, "have 5 records, but the API counts 6");
    }
}
