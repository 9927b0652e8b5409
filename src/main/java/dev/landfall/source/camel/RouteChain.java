package dev.landfall.source.camel;

import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import dev.landfall.data.RouteAddress;
import dev.landfall.data.RouteCaller;
import dev.landfall.source.paged.ChainHistory;
import dev.landfall.source.paged.Page;
import dev.landfall.source.paged.PageFiles;
import dev.landfall.source.paged.PageSource;
import dev.landfall.util.Failure;
import dev.landfall.util.Message;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Calls the user's route for one page after another. */
final class RouteChain implements PageSource.Chain {

    private static final String FROM = "LandfallFrom";
    private static final String CURSOR = "LandfallCursor";
    private static final String NEXT_CURSOR = "LandfallNextCursor";
    private static final String END = "LandfallEnd";

    private final RouteAddress route;
    private final RouteCaller routes;
    private final @Nullable String from;
    private final PageFiles files;
    private final ChainHistory history =
            new ChainHistory("Check how the route uses %s and sets %s.".formatted(CURSOR, NEXT_CURSOR));
    private @Nullable String cursor;
    private long pages;
    private boolean ended;

    RouteChain(RouteAddress route, RouteCaller routes, @Nullable String from, List<String> resume, PageFiles files) {
        this.route = route;
        this.routes = routes;
        this.from = from;
        this.files = files;
        this.cursor = resume.stream().findFirst().filter(not(String::isEmpty)).orElse(null);
    }

    @Override
    public Optional<Page> next() {
        if (ended) {
            return Optional.empty();
        }
        RouteCaller.Answer answer = call();
        String name = "Page %d of direct:%s".formatted(++pages, route.name());
        ended = answer.isSet(END);
        Optional<String> next = answer.header(NEXT_CURSOR).filter(any -> !ended);
        if (!ended && next.isEmpty()) {
            throw new Failure(
                    "%s has neither the header %s nor %s: true, so it may not be the last. Set one in the route."
                            .formatted(name, NEXT_CURSOR, END));
        }
        Path file = files.temp().newFile();
        Charset encoding = PageBodies.write(answer, file, name, files.dialect());
        PageFiles.Fetched page = files.encodedAs(encoding).read(name, file, Map.of());
        history.add(page, next);
        // After the last page there is nothing to go on from, so that one is asked for again.
        cursor = next.orElse(cursor);
        return Optional.of(page.followedBy(List.of(requireNonNullElse(cursor, ""))));
    }

    private RouteCaller.Answer call() {
        Map<String, Object> headers = new HashMap<>();
        Optional.ofNullable(from).ifPresent(value -> headers.put(FROM, value));
        Optional.ofNullable(cursor).ifPresent(value -> headers.put(CURSOR, value));
        try {
            return routes.call(route, null, headers, reason -> Message.reason(reason, files.showsValues()));
        } catch (Failure e) {
            if (pages > 0 || cursor == null || e.isTransient()) {
                throw e;
            }
            // The cursor of an earlier run may have expired.
            cursor = null;
            return call();
        }
    }
}
