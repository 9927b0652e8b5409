package dev.landfall.source.file;

import static dev.landfall.support.Project.step;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.OnFolder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NestedJsonTest extends OnFolder {

    private static final String LINES = "explode: lines, keys: id";

    private List<String> sorted() {
        return rows().stream().sorted().toList();
    }

    @Test
    void flattenGivesColumnsThatKeysWatermarksAndTypesCanName() {
        drop("a.jsonl", """
                {`meta`: {`id`: 1, `at`: 1767225600500}, `address`: {`city`: `Oslo`, `geo`: {`lat`: 59.9}}, `tags`: [1, {`a`: 2}]}
                {`meta`: {`id`: 2, `at`: `1767225601000`}, `address`: null, `extra`: {}}
                {`meta`: {`id`: 1, `at`: 5}, `address`: {`city`: `Older`}}""");

        route("flatten: true, keys: meta_id, watermarkColumn: meta_at, types: {meta_at: epoch-millis}")
                .land();

        assertThat(project.landed().columns().keySet())
                .startsWith("meta_id", "meta_at", "address_city", "address_geo_lat", "tags")
                .hasSize(6);
        assertThat(sorted())
                .containsExactly(
                        "1|2026-01-01 00:00:00.5|Oslo|59.9|[1,{\"a\":2}]", "2|2026-01-01 00:00:01|NULL|NULL|NULL");
        project.execute("compare").ok();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', quoteCharacter = '¤', textBlock = """
            {`a`: {`b`: 1}, `a_b`: 2}            § flatten: true, keys: a_b       § Both a.b and a_b would become the column 'a_b'
            [{`a`: {`b_c`: 1}}, {`A_b`: {`c`: 2}}] § flatten: true, keys: a_b_c   § Both a.b_c and A_b.c
            {`id`: 1, `l`: [{`n`: 1}], `l_n`: 2} § explode: l, keys: id           § Both l.n and l_n
            {`id`: 1, `l`: [1], `_index`: 2}     § explode: l, keys: id           § would become the column '_index'
            {`a`: {`b`: 1, `B`: 2}}              § flatten: true, keys: a_b       § has this name twice
            {`id`: 1, `lines`: [1]}              § explode: line, keys: id        § No record has the array line
            {`id`: 1, `l`: [{`n`: 1}]}           § explode: l, keys: l_n          § must also name the record's own key
            {`id`: 1, `l`: [{`n`: 1}]}           § explode: l, keys: id, watermarkColumn: l_n § is part of an element
            {`id`: 1, `l`: [{`n`: 1, `m`: 1}, {`n`: 1, `m`: 2}]} § explode: l, keys: [id, l_n] § have this key and differ
            {`id`: 1767225600000000}             § keys: id, types: {id: epoch-seconds} § Check the unit
            {`id`: 1, `at`: `2026-01-01`}        § keys: id, types: {at: epoch-seconds} § this is not a number
            """)
    void whatWouldLandWronglyIsRefused(String json, String options, String message) {
        drop("a.json", json);

        route(options).execute("run").fails(1, message);
    }

    @Test
    void oneDocumentFeedsAParentAndAChild() {
        drop("a.json", """
                {`orders`: [
                  {`lines`: [{`sku`: `a`, `price`: {`net`: 1}}, {`sku`: `b`}], `id`: 1},
                  {`id`: 2, `lines`: []}, {`id`: 3}, {`id`: 4, `lines`: {`sku`: `lone`}}]}""");
        project.routeOfKind(
                "file-drop", "orders", "recordsPath: orders, keys: id", step("drop-columns", "columns: lines"));

        route("recordsPath: orders, flatten: true, " + LINES).land();

        assertThat(project.landed("orders").rows()).containsExactlyInAnyOrder("1", "2", "3", "4");
        assertThat(project.landed().columns().keySet()).startsWith("lines_sku", "lines_price_net", "id", "_index");
        assertThat(sorted()).containsExactly("a|1|1|0", "b|NULL|1|1", "lone|NULL|4|0");
        project.execute("compare").ok();
    }

    @Test
    void elementsThatAreValuesLandUnderTheArraysNameAndNeedNoKey() {
        drop("a.json", "[{`id`: 1, `in`: {`tags`: [`x`, null, `x`]}}, {`id`: 2, `in`: {`tags`: []}}]");

        route("explode: in.tags, writeMode: append").land();

        assertThat(sorted()).containsExactly("1|NULL|1", "1|x|0", "1|x|2");
    }

    /** Each file has some orders as they were at some time, and arrives in no particular order. */
    @ParameterizedTest
    @CsvSource({"mirroring, id, 1", "delta, id, 2", "mirroring, '[lines_sku, id]', 3", "delta, '[id, lines_sku]', 4"})
    void eachRecordHasTheElementsOfItsLatestVersion(String type, String keys, long seed) {
        Random random = new Random(seed);
        project.set("target.type", type);
        route("explode: lines, watermarkColumn: v, keys: " + keys);
        Map<String, Integer> versions = new HashMap<>();
        Map<String, List<String>> expected = new TreeMap<>();
        List<Integer> unused = IntStream.range(1, 200).boxed().collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(unused, random);
        drop("first.jsonl", "{`id`: `z`, `v`: 0, `lines`: [{`sku`: `a`}]}");
        expected.put("z", List.of("za"));
        for (int run = 0; run < 6; run++) {
            for (int file = random.nextInt(3); file >= 0; file--) {
                StringBuilder text = new StringBuilder();
                for (int order = 0; order < 4; order++) {
                    String id = "o".repeat(1 + random.nextInt(5));
                    int version = unused.remove(0);
                    List<String> skus = Stream.of("a", "b", "c")
                            .filter(any -> random.nextBoolean())
                            .toList();
                    text.append("{`id`: `%s`, `v`: %d, `lines`: [%s]}%n"
                            .formatted(
                                    id,
                                    version,
                                    skus.stream()
                                            .map("{`sku`: `%s`}"::formatted)
                                            .collect(joining(","))));
                    if (versions.merge(id, version, Math::max) == version) {
                        expected.put(id, skus.stream().map(id::concat).toList());
                    }
                }
                drop(run + "-" + file + ".jsonl", text.toString());
            }
            project.land();

            assertThat(project.execute("query", "--json", "SELECT id || lines_sku AS line FROM t")
                            .ok()
                            .json()
                            .findValuesAsText("line"))
                    .containsExactlyInAnyOrderElementsOf(
                            expected.values().stream().flatMap(List::stream).toList());
        }
        project.execute("compare").ok();
    }

    @Test
    void aLaterFileOrAChangedOneTakesAwayLostElementsThoughTheKeyIsHashed() {
        project.environment.put("SALT", "sixteen-or-more-characters");
        drop("a.json", "[{`id`: 1, `lines`: [1, 2, 3]}, {`id`: 2, `lines`: [4, 5]}, {`id`: 3, `lines`: [6]}]");
        route(LINES, step("hash-columns", "columns: id, salt: '${SALT}'")).land();

        drop("b.json", "[{`id`: 1, `lines`: [7, 8]}, {`id`: 3, `lines`: null}]");
        project.land();
        drop("b.json", "[{`id`: 1, `lines`: [7]}]");
        project.land();

        assertThat(rows().stream().map(row -> row.substring(65))).containsExactlyInAnyOrder("7|0", "4|0", "5|1");
    }
}
