package dev.landfall.source.rest;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.SourceIdentity;
import dev.landfall.source.PathTemplate;
import dev.landfall.source.SourceContext;
import dev.landfall.source.http.ApiClient;
import dev.landfall.source.http.HttpErrorException;
import dev.landfall.source.http.Links;
import dev.landfall.source.paged.Page;
import dev.landfall.source.paged.PageFiles;
import dev.landfall.source.paged.PageSource;
import dev.landfall.util.Failure;
import dev.landfall.util.RestartException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One route's pages: a chain, or with a parent one chain for each of its rows. */
record Endpoint(RestSource source, RestClient client, SourceContext context) implements PageSource {

    /** The parent's rows may be others by the time that a read is resumed. */
    @Override
    public About about() {
        List<String> selection = List.of(
                client.name(),
                source.path(),
                new TreeMap<>(source.params()).toString(),
                source.parent().orElse(""));
        return new About(
                "REST",
                client.name(),
                source.path(),
                selection,
                SourceIdentity.ofUrl(client.links.settings().url()),
                source.parent().isEmpty(),
                false);
    }

    @Override
    public Chain open(@Nullable String from, List<String> resume, PageFiles files) {
        if (source.parent().isEmpty()) {
            return new RestChain(new PageRequests(source, client, files, Map.of()), firstUrl(from, Map.of()), resume);
        }
        Iterator<List<String>> parents = context.parentRows(source.parentColumns());
        return new Chain() {
            private Chain current = Optional::empty;

            @Override
            public Optional<Page> next() {
                try {
                    Optional<Page> page = current.next();
                    while (page.isEmpty() && parents.hasNext()) {
                        current = ofParent(parents.next(), from, files);
                        page = current.next();
                    }
                    return page;
                } catch (HttpErrorException e) {
                    throw e.status == 404
                            ? new RestartException(
                                    e.getMessage() + " The parent's row may also have gone during the read.", false)
                            : e;
                }
            }
        };
    }

    private Chain ofParent(List<String> row, @Nullable String from, PageFiles files) {
        Map<String, String> values = new HashMap<>();
        Map<String, String> constants = new LinkedHashMap<>();
        for (String column : source.parentColumns()) {
            String value = row.get(values.size());
            values.put(column, value);
            constants.put(PathTemplate.childColumn(source.parent().orElseThrow(), column), value);
        }
        return new RestChain(new PageRequests(source, client, files, constants), firstUrl(from, values), List.of());
    }

    private String firstUrl(@Nullable String from, Map<String, String> parentRow) {
        String url = client.links.settings().url()
                + Links.legal(PathTemplate.fill(
                        source.path(), column -> inPath(column, requireNonNull(parentRow.get(column)))));
        for (Map.Entry<String, String> param : source.params().entrySet()) {
            String value = parentRow.isEmpty()
                    ? param.getValue()
                    : PathTemplate.fill(param.getValue(), column -> requireNonNull(parentRow.get(column)));
            url = Links.withParameter(url, param.getKey(), value);
        }
        return source.paging()
                .sized(
                        from == null || source.watermarkParam() == null
                                ? url
                                : Links.withParameter(url, source.watermarkParam(), from));
    }

    /** No escape keeps these from leading to another path. */
    private static String inPath(String column, String value) {
        if (value.matches("\\.{0,2}")) {
            throw new Failure("A row of the parent has '%s' in %s, which cannot stand in a path. Mend it at the source."
                    .formatted(value, column));
        }
        return ApiClient.escape(value);
    }
}
