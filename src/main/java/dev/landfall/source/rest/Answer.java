package dev.landfall.source.rest;

import dev.landfall.source.http.Counts;
import dev.landfall.source.paged.PageFiles;
import dev.landfall.util.http.Response;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A page, with all else that came with it. The response's body has been read. */
record Answer(String url, Response response, Envelope envelope, PageFiles.Fetched page) {

    private static final Pattern NEXT =
            Pattern.compile("(?i)<([^>]*)>[^<]*?;\\s*rel\\s*=\\s*(?:next\\b|\"(?:[^\"]*\\s)?next[\\s\"])");

    Optional<String> linkHeader() {
        return response.headers("Link")
                .flatMap(header -> NEXT.matcher(header).results())
                .map(found -> found.group(1))
                .findFirst();
    }

    Optional<String> totalHeaderAbove(long records) {
        return Stream.of("X-Total-Count", "X-Total")
                .filter(name -> response.header(name)
                        .flatMap(Counts::parse)
                        .filter(total -> total > records)
                        .isPresent())
                .findFirst();
    }

    String name() {
        return page.document().name();
    }
}
