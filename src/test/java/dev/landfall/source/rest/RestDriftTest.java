package dev.landfall.source.rest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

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

/** Records that move between pages, during a read or before it is resumed. */
class RestDriftTest extends OnApi {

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
    void oneKeyForTwoRowsIsNoticedAcrossCommits() {
        project.set("target.max-rows-per-file", 3);
        IntStream.rangeClosed(1, 10).forEach(id -> items.put(id, "`k`: " + (id == 10 ? 1 : id)));

        endpoint("keys: k, " + CURSOR).execute("run").fails(1, "Two rows have the key k=1 and differ");
    }
}
