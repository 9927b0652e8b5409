package dev.landfall.source.rest;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.ScriptedService.Reply;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which answers end the data, and which only look as if they did. */
class RestLastPageTest extends OnApi {

    @BeforeEach
    void fill() {
        add(1, 10);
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
    void partialContentIsHeldAgainstItsRange() {
        api.script = asked -> page(asked).withStatus(206).with("Content-Range", "0-2/10");
        endpoint("keys: id, paging: none").execute("run").fails(1, "have 3 records, but the API counts 10");

        endpoint("keys: id, " + OFFSET).land();
        assertLandedAll();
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
    void aRefusalPastTheLastPageIsTheEndOnlyIfTheTotalAgrees() {
        api.script = asked -> asked.number("page", 1) > 4 ? Reply.json("{}").withStatus(404) : page(asked);

        endpoint("keys: id, " + PAGE).execute("run").fails(1, "need not mean the end", "totalPath");

        endpoint("keys: id, paging: {type: page, totalPath: meta.total}").land();
        assertLandedAll();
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
