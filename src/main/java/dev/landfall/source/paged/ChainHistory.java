package dev.landfall.source.paged;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.landfall.util.Failure;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;

/** Stops a chain of pages that would never end. */
public final class ChainHistory {

    private static final int MOST_EMPTY_PAGES = 10_000;

    private final String remedy;
    private final Set<Long> cursors = new HashSet<>();
    private final Set<Long> pages = new HashSet<>();
    private int emptyPages;

    public ChainHistory(String remedy) {
        this.remedy = remedy;
    }

    public boolean repeats(PageFiles.Fetched page) {
        return !page.isEmpty() && pages.contains(page.digest());
    }

    /** {@code next} asks for the page after it, if there is one. */
    public void add(PageFiles.Fetched page, Optional<String> next) {
        String name = page.document().name();
        if (!page.isEmpty() && !pages.add(page.digest())) {
            throw new Failure("%s has the same records as an earlier one, so the paging does not advance. %s"
                    .formatted(name, remedy));
        }
        if (next.isPresent() && !cursors.add(Hashing.xxh3_64().hashCharsToLong(next.get()))) {
            throw new Failure("%s gives a cursor or link that has come before, so the pages would never end. %s"
                    .formatted(name, remedy));
        }
        emptyPages = page.isEmpty() ? emptyPages + 1 : 0;
        if (emptyPages == MOST_EMPTY_PAGES) {
            throw new Failure(
                    "%s is the 10,000th in a row that is empty and leads to another. %s".formatted(name, remedy));
        }
    }
}
