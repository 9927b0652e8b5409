package dev.landfall.source.rest;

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

    static Optional<Bookmark> of(List<String> stored) {
        return Optional.of(stored)
                .filter(parts -> parts.size() >= 3)
                .map(parts -> new Bookmark(
                        parts.get(0),
                        new Paging.Progress(Long.parseLong(parts.get(1)), Long.parseLong(parts.get(2))),
                        parts.stream().skip(3).mapToLong(Long::parseLong).findFirst()));
    }

    List<String> toList() {
        return Stream.concat(
                        Stream.of(url),
                        LongStream.concat(LongStream.of(before.pages(), before.records()), mustHave.stream())
                                .mapToObj(Long::toString))
                .toList();
    }

    boolean holds(Answer answer) {
        return mustHave.stream()
                .allMatch(last -> LongStream.of(answer.page().fingerprints()).anyMatch(each -> each == last));
    }
}
