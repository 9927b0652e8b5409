package dev.landfall.source.rest;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.source.http.Counts;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The members of an answer that, by their names, say that it is not the last page. They only ever refuse a read. */
final class MoreSigns {
    private static final Pattern MORE = name("has_?more|has_?next(_?page)?|more_?(results|records)?");
    private static final Pattern LAST = name("(is_?)?last(_?page)?|end_?of_?stream");
    private static final Pattern NEXT =
            name("next(_?(page|records|link|url|cursor|offset|token))*(\\.(href|link|after))?");
    private static final Pattern CURSOR =
            name("(after_?|end_?)?cursor|after(_?url)?|continuation(_?token)?|scroll_?id");
    private static final Pattern PAGES = name("total_?pages|page_?count|last_?page");
    private static final Pattern TOTAL =
            name("total(_?(count|items|results|records|elements|entries|size|rows))?|count");

    private @Nullable String more;
    private @Nullable String notLast;
    private @Nullable String next;
    private @Nullable String hint;
    private @Nullable String totalPath;
    private long total;
    private boolean saysLast;

    private static Pattern name(String names) {
        return Pattern.compile("(?i)(.*\\.)?(" + names + ")");
    }

    void note(String path, String text) {
        boolean isFilled = !Envelope.NOTHING.contains(text);
        long number = Counts.parse(text).orElse(-1L);
        if (MORE.matcher(path).matches()) {
            more = isFilled ? path : more;
            saysLast |= !isFilled;
        } else if (LAST.matcher(path).matches() && text.matches("true|false")) {
            notLast = isFilled ? notLast : path;
            saysLast |= isFilled;
        } else if (isFilled && NEXT.matcher(path).matches()) {
            next = requireNonNullElse(next, path);
        } else if ((isFilled && CURSOR.matcher(path).matches())
                || (number > 1 && PAGES.matcher(path).matches())) {
            hint = path;
        } else if (number > total && TOTAL.matcher(path).matches()) {
            total = number;
            totalPath = path;
        }
    }

    /** A flag such as {@code has_more}. Past the end, some APIs still link to a next page or deny that it is the last, but none sets this. */
    Optional<String> flag() {
        return Optional.ofNullable(more);
    }

    Optional<String> flagOrNext() {
        return flag().or(() -> Optional.ofNullable(notLast)).or(() -> Optional.ofNullable(next));
    }

    /** Weaker signs, which mean something only on a first page, here of so many records. */
    Optional<String> hint(long records) {
        return Optional.ofNullable(total > records ? totalPath : hint).filter(any -> !saysLast);
    }
}
