package dev.landfall.source.rest;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.Origin;
import dev.landfall.data.SourceIdentity;
import dev.landfall.source.PathTemplate;
import dev.landfall.source.SourceContext;
import dev.landfall.source.http.ApiClient;
import dev.landfall.source.http.Links;
import dev.landfall.source.paged.PageFiles;
import dev.landfall.source.paged.PageSource;
import dev.landfall.util.Failure;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One route's pages: a chain, or with a parent one chain for each of its rows. */
record Endpoint(RestSource source, RestClient client, SourceContext context, boolean isIncremental)
        implements PageSource {

    /** The parent's rows may be others by the time that a read is resumed. */
    @Override
    public About about() {
        List<String> selection = List.of(
                client.name(),
                source.path(),
                new TreeMap<>(source.params()).toString(),
                source.parent().orElse(""),
                Origin.digest(source.paging().paging().options()));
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
    public Chain open(Wanted wanted, PageFiles files) {
        if (source.parent().isEmpty()) {
            return new RestChain(
                    new PageRequests(source, client, files, Map.of()),
                    firstUrl(wanted.from(), Map.of()),
                    wanted.resume(),
                    wanted.findsDeletes());
        }
        // A hash of a short value gives it away.
        boolean remembers = isIncremental
                && source.parentColumns().stream().map(this::childColumn).noneMatch(wanted.concealed()::contains);
        return new ChildChains(
                context.parentRows(source.parentColumns()),
                remembers ? new KnownParents(context.sourceState()) : null,
                (row, isNew) -> ofParent(row, isNew ? wanted.start() : wanted.from(), wanted.findsDeletes(), files));
    }

    private String childColumn(String parentColumn) {
        return PathTemplate.childColumn(source.parent().orElseThrow(), parentColumn);
    }

    private Chain ofParent(List<String> row, @Nullable String from, boolean findsDeletes, PageFiles files) {
        Map<String, String> values = new HashMap<>();
        Map<String, String> constants = new LinkedHashMap<>();
        for (String column : source.parentColumns()) {
            String value = row.get(values.size());
            values.put(column, value);
            constants.put(childColumn(column), value);
        }
        return new RestChain(
                new PageRequests(source, client, files, constants), firstUrl(from, values), List.of(), findsDeletes);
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
