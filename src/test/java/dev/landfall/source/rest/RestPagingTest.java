package dev.landfall.source.rest;

import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Result;
import dev.landfall.support.ScriptedService;
import dev.landfall.support.ScriptedService.Asked;
import dev.landfall.support.ScriptedService.Reply;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RestPagingTest extends OnApi {

    @BeforeEach
    void fill() {
        add(1, 10);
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
