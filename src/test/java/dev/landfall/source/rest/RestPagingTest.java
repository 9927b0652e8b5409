package dev.landfall.source.rest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Result;
import dev.landfall.support.ScriptedService;
import dev.landfall.support.ScriptedService.Asked;
import dev.landfall.support.ScriptedService.Reply;
import java.util.List;
import java.util.Random;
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
            {`data`: {`items`: [{`id`: 1, `v`: `other`}]}, `meta`: {`total`: 4}} § Two rows have the key id=1 and differ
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

    @Test
    void aBusyApiIsAskedAgainWhenItSays() {
        AtomicBoolean busy = new AtomicBoolean(true);
        api.script = asked ->
                busy.getAndSet(false) ? Reply.json("{}").withStatus(429).with("Retry-After", "0") : page(asked);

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
}
