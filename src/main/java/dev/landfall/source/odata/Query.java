package dev.landfall.source.odata;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.source.http.ApiClient;
import dev.landfall.util.Failure;
import dev.landfall.util.Json;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The requests for one entity set, in one company if there are several.
 *
 * @param path the set's address below the service's root
 * @param company what the company column holds
 */
record Query(
        ODataClient client,
        Entity entity,
        String path,
        @Nullable String company,
        List<String> conditions,
        int pageSize,
        JsonFactory parsers) {
    /** The bounds of the limit on one value, in characters. The lower holds the default max-value-bytes in base64. */
    private static final int LEAST_VALUE_LIMIT = 24_000_000;

    private static final int MOST_VALUE_LIMIT = 64 << 20;
    private static final int LONGEST_LIST = 2 << 20;

    /** All rows of a set that is not within a company. */
    static Query of(ODataClient client, Entity entity, int pageSize) {
        return new Query(client, entity, ApiClient.escape(entity.set()), null, List.of(), pageSize, parsers(0));
    }

    /** Jackson holds a whole value before the writer can refuse it, so it needs a limit of its own. */
    private static JsonFactory parsers(int maxValueBytes) {
        long longest = Math.min(Math.max(maxValueBytes * 3L / 2, LEAST_VALUE_LIMIT), MOST_VALUE_LIMIT);
        return JsonFactory.builder()
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxStringLength((int) longest)
                        .build())
                .build();
    }

    String set() {
        return entity.set();
    }

    Query inCompany(String id, String address) {
        return new Query(client, entity, address + "/" + path, id, conditions, pageSize, parsers);
    }

    /** With another address in place of the set's, within the same company. */
    Query at(String address) {
        return new Query(
                client,
                entity,
                path.substring(0, path.lastIndexOf('/') + 1) + address,
                company,
                conditions,
                pageSize,
                parsers);
    }

    Query forValuesOf(int maxValueBytes) {
        return new Query(client, entity, path, company, conditions, pageSize, parsers(maxValueBytes));
    }

    Query where(String condition) {
        List<String> all =
                Stream.concat(conditions.stream(), Stream.of(condition)).toList();
        return new Query(client, entity, path, company, all, pageSize, parsers);
    }

    Query unfiltered() {
        return new Query(client, entity, path, company, List.of(), pageSize, parsers);
    }

    String countUrl() {
        return new Query(client, entity, path + "/$count", company, conditions, pageSize, parsers)
                .url(List.of(), List.of());
    }

    /** {@code options} are system query options such as {@code $top=1}, with their values escaped. */
    String url(List<String> select, List<String> options) {
        List<String> all = new ArrayList<>();
        if (!select.isEmpty()) {
            all.add("$select=" + select.stream().map(ApiClient::escape).collect(joining(",")));
        }
        if (!conditions.isEmpty()) {
            String filter = String.join(") and (", conditions);
            all.add("$filter=" + ApiClient.escape(conditions.size() == 1 ? filter : "(" + filter + ")"));
        }
        all.addAll(options);
        return client.settings.url() + path + (all.isEmpty() ? "" : "?" + String.join("&", all));
    }

    /** The {@code $orderby} option of a read, if it has one. */
    List<String> order(EntitySource.Paging paging) {
        return paging == EntitySource.Paging.LINKS ? List.of() : entity.keyOrder(false);
    }

    Page open(String url, boolean startsTracking) throws IOException {
        // The page size is a wish for one request, so every request repeats it.
        String prefer = "odata.maxpagesize=" + pageSize + (startsTracking ? ",odata.track-changes" : "");
        String accept = entity.v4() ? "application/json;IEEE754Compatible=true" : "application/json";
        return new Page(client, url, Map.of("Accept", accept, "Prefer", prefer), parsers);
    }

    interface PageReader {
        /** Reads a page's rows, and returns whether the next page is wanted. */
        boolean read(Page page) throws IOException;
    }

    /** Follows the service's own links from {@code first}. Returns the last page's delta link. */
    Optional<String> follow(String first, boolean startsTracking, PageReader reader) throws IOException {
        LinkHistory followed = new LinkHistory(entity.set());
        followed.add(first, false);
        String url = first;
        while (true) {
            try (Page page = open(url, startsTracking && url.equals(first))) {
                if (!reader.read(page) || page.nextLink().isEmpty()) {
                    return page.deltaLink();
                }
                url = page.nextLink().get();
                followed.add(url, page.isEmpty());
            }
        }
    }

    Optional<JsonNode> firstRow(List<String> select, List<String> order, Consumer<Instant> clock) {
        return firstRows(select, order, 1, row -> row, clock).stream().findFirst();
    }

    /** Stops at {@code limit} rows, since a service that ignores {@code $top} sends them all. */
    <T> List<T> firstRows(
            List<String> select,
            List<String> order,
            int limit,
            Function<JsonNode, T> convert,
            Consumer<Instant> clock) {
        List<T> rows = new ArrayList<>();
        List<String> options =
                Stream.concat(order.stream(), Stream.of("$top=" + limit)).toList();
        read(url(select, options), page -> {
            clock.accept(page.clock());
            while (page.nextRow()) {
                rows.add(convert.apply(JsonRows.read(Edm.asText(page.json))));
                if (rows.size() == limit) {
                    page.skipRows();
                    return false;
                }
            }
            return true;
        });
        return rows;
    }

    /** Reads a short list whole. */
    List<JsonNode> rows() {
        List<JsonNode> rows = new ArrayList<>();
        LongAdder characters = new LongAdder();
        read(url(List.of(), List.of()), page -> {
            while (page.nextRow()) {
                String row = Json.copy(page.json, LONGEST_LIST - characters.intValue())
                        .orElseThrow(() -> new Failure(
                                "The list '%s' of connection '%s' is over 2 MiB. Check that its url is the service's root."
                                        .formatted(entity.set(), client.settings.name())));
                characters.add(row.length());
                rows.add(JsonRows.read(row));
            }
            return true;
        });
        return rows;
    }

    private void read(String url, PageReader reader) {
        try {
            follow(url, false, reader);
        } catch (IOException e) {
            throw client.broken(e);
        }
    }
}
