package dev.landfall.source.rest;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.source.http.Links;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** How an API's next page is asked for. */
sealed interface Paging {

    /** How far a chain has come. {@code records} are counted as the API gave them. */
    record Progress(long pages, long records) {

        static final Progress START = new Progress(0, 0);

        Progress plus(int more) {
            return new Progress(pages + 1, records + more);
        }

        Progress minus(int fewer) {
            return new Progress(pages - 1, records - fewer);
        }
    }

    /** Empty at the end. {@code read} includes the {@code answer}. */
    Optional<String> next(String firstUrl, Answer answer, Progress read, Links links);

    /** Whether that request goes by position, so that a row which comes or goes shifts all after it. */
    boolean counts(String nextUrl, Answer answer, Progress read);

    /** The options that decide which records are reached. It is part of what is stored. */
    List<String> options();

    default String first(String url) {
        return url;
    }

    /** Where an answer has its cursor or link. */
    default Optional<String> nextPath() {
        return Optional.empty();
    }

    /** Whether only an empty page shows the end. */
    default boolean endsAtEmptyPage() {
        return false;
    }

    /** {@code isStated} if the route says so, and does not merely lack the option. */
    record None(boolean isStated) implements Paging {
        @Override
        public List<String> options() {
            return List.of();
        }

        @Override
        public Optional<String> next(String firstUrl, Answer answer, Progress read, Links links) {
            return Optional.empty();
        }

        @Override
        public boolean counts(String nextUrl, Answer answer, Progress read) {
            return false;
        }
    }

    record Cursor(String path, String param) implements Paging {
        @Override
        public List<String> options() {
            return List.of("cursor", path, param);
        }

        @Override
        public Optional<String> next(String firstUrl, Answer answer, Progress read, Links links) {
            return answer.envelope().value(path).map(cursor -> Links.withParameter(firstUrl, param, cursor));
        }

        @Override
        public boolean counts(String nextUrl, Answer answer, Progress read) {
            return LongStream.of(read.records, read.records + 1, read.pages, read.pages + 1)
                    .mapToObj(Long::toString)
                    .anyMatch(answer.envelope().value(path).orElse("")::equals);
        }

        @Override
        public Optional<String> nextPath() {
            return Optional.of(path);
        }
    }

    /** Without a {@code path}, the link is in the header. */
    record Link(Optional<String> nextPath) implements Paging {

        private static final Pattern POSITION =
                Pattern.compile("(?i)[?&][^=&]*(page|offset|skip|start|from)[^=&]*=\\d+(&|$)");
        private static final Pattern SIZE = Pattern.compile("(?i)(?<=[?&])[^=&]*(per_?page|size|limit)[^=&]*=\\d+");

        @Override
        public List<String> options() {
            return List.of("link", nextPath.orElse(""));
        }

        @Override
        public Optional<String> next(String firstUrl, Answer answer, Progress read, Links links) {
            return (nextPath.isPresent() ? nextPath.flatMap(answer.envelope()::value) : answer.linkHeader())
                    .map(link -> links.toStore(
                            links.follow(link, null, answer.response().url())));
        }

        @Override
        public boolean counts(String nextUrl, Answer answer, Progress read) {
            return POSITION.matcher(SIZE.matcher(nextUrl).replaceAll("")).find();
        }
    }

    /** A short page is no end, since an API may give fewer records than it was asked for. */
    sealed interface ByPosition extends Paging {

        String at(String url, Progress read);

        @Override
        default String first(String url) {
            return at(url, Progress.START);
        }

        @Override
        default Optional<String> next(String firstUrl, Answer answer, Progress read, Links links) {
            return answer.page().isEmpty() ? Optional.empty() : Optional.of(at(firstUrl, read));
        }

        @Override
        default boolean counts(String nextUrl, Answer answer, Progress read) {
            return true;
        }

        @Override
        default boolean endsAtEmptyPage() {
            return true;
        }
    }

    /** {@code start} is null where the route does not say. */
    record PageNumber(String param, @Nullable Integer start) implements ByPosition {
        @Override
        public List<String> options() {
            return List.of("page", param, Integer.toString(requireNonNullElse(start, 1)));
        }

        @Override
        public String at(String url, Progress read) {
            return Links.withParameter(url, param, Long.toString(requireNonNullElse(start, 1) + read.pages));
        }
    }

    record Offset(String param, int start) implements ByPosition {
        @Override
        public List<String> options() {
            return List.of("offset", param, Integer.toString(start));
        }

        @Override
        public String at(String url, Progress read) {
            return Links.withParameter(url, param, Long.toString(start + read.records));
        }
    }
}
