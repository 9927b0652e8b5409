package dev.landfall.source.rest;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.support.Project;
import dev.landfall.support.ScriptedService;
import dev.landfall.support.ScriptedService.Asked;
import dev.landfall.support.ScriptedService.Reply;
import java.nio.file.Path;
import java.util.List;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A scripted REST API as the connection {@code db}. It serves {@link #items} three at a time, by whichever paging a request uses. */
abstract class OnApi {

    static final String CURSOR = "paging: {type: cursor, path: meta.next, param: after}";
    static final String PAGE = "paging: {type: page, param: page}";
    static final String OFFSET = "paging: {type: offset, param: offset, sizeParam: limit, size: 50}";
    static final String NEXT_LINK = "paging: {type: next-link, path: '@odata.nextLink'}";
    static final String LINK_HEADER = "paging: link-header";

    @AutoClose
    final ScriptedService api = new ScriptedService();

    /** Each record's members besides its id. */
    final NavigableMap<Integer, String> items = new ConcurrentSkipListMap<>();

    Project project;

    @BeforeEach
    void connect(@TempDir Path folder) {
        project = new Project(folder)
                .set("connections.db.type", "rest")
                .set("connections.db.url", api.origin() + "/v2")
                .set("connections.db.retries", 0);
        api.script = this::page;
    }

    void add(int first, int last) {
        IntStream.rangeClosed(first, last).forEach(id -> items.put(id, "`v`: `x`"));
    }

    Reply page(Asked asked) {
        int after = asked.option("after").isEmpty()
                ? 0
                : Integer.parseInt(asked.option("after").substring("c +&".length()));
        int skip = asked.number("offset", 3 * Math.max(0, asked.number("page", 1) - 1));
        List<Integer> rest =
                items.tailMap(after, false).keySet().stream().skip(skip).toList();
        List<Integer> ids = rest.subList(0, Math.min(3, rest.size()));
        boolean more = rest.size() > ids.size();
        String cursor = more ? "`c +&%d`".formatted(ids.get(2)) : "null";
        String link = "items?offset=" + (skip + 3);
        Reply reply = Reply.json("{`data`: {`items`: [%s]}, `meta`: {`next`: %s, `total`: %d}, `@odata.nextLink`: %s}"
                .formatted(
                        ids.stream()
                                .map(id -> "{`id`: %d, %s}".formatted(id, items.get(id)))
                                .collect(joining(", ")),
                        cursor,
                        items.size(),
                        more ? "`" + link + "`" : "null"));
        return more ? reply.with("Link", "<items>; rel=\"first\", <%s>; rel=\"next\"".formatted(link)) : reply;
    }

    static Reply pageOf(List<Integer> ids, String members) {
        return Reply.json("{`data`: {`items`: [%s]}, %s}"
                .formatted(ids.stream().map("{`id`: %d, `v`: `x`}"::formatted).collect(joining(",")), members));
    }

    Project endpoint(String parameters, String... steps) {
        return project.routeOfKind("rest-endpoint", "t", "path: items, recordsPath: data.items, " + parameters, steps);
    }

    List<Integer> landedIds() {
        return project.execute("query", "--json", "SELECT id FROM t ORDER BY id").ok().json().findValues("id").stream()
                .map(JsonNode::asInt)
                .toList();
    }

    void assertLandedAll() {
        assertThat(landedIds()).containsExactlyElementsOf(items.keySet());
    }
}
