package dev.landfall.source.rest;

import dev.landfall.data.Origin;
import dev.landfall.util.Secret;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * Where a chain goes on after a crash. It is stored with each commit.
 *
 * @param before how far the chain had come ahead of {@code url}
 * @param mustHave the fingerprint of the last record that was committed, if {@code url} goes by position
 */
record Bookmark(String url, Paging.Progress before, OptionalLong mustHave) {

    /** The page is asked for again, since only its own records show whether those after it have moved. */
    static Bookmark within(Answer answer, Paging.Progress before) {
        return new Bookmark(
                answer.url(),
                before,
                LongStream.of(answer.page().fingerprints()).reduce((earlier, later) -> later));
    }

    /** Empty if the chain now starts with another request, since its pages may then be cut elsewhere. */
    static Optional<Bookmark> of(List<String> stored, String firstUrl) {
        return Optional.of(stored)
                .filter(parts -> parts.size() >= 4 && parts.get(0).equals(Origin.digest(List.of(firstUrl))))
                .map(parts -> new Bookmark(
                        parts.get(1),
                        new Paging.Progress(Long.parseLong(parts.get(2)), Long.parseLong(parts.get(3))),
                        parts.stream().skip(4).mapToLong(Long::parseLong).findFirst()));
    }

    /** A link that repeats a secret is not stored, so such a read starts again. */
    List<String> toList(String firstUrl) {
        if (!Secret.redact(url).equals(url)) {
            return List.of("");
        }
        return Stream.concat(
                        Stream.of(Origin.digest(List.of(firstUrl)), url),
                        LongStream.concat(LongStream.of(before.pages(), before.records()), mustHave.stream())
                                .mapToObj(Long::toString))
                .toList();
    }

    boolean holds(Answer answer) {
        return mustHave.stream()
                .allMatch(last -> LongStream.of(answer.page().fingerprints()).anyMatch(each -> each == last));
    }
}
