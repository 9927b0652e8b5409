package dev.landfall.source.paged;

import dev.landfall.util.Cancellation;
import dev.landfall.util.TempFolder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Takes a chain's pages a slice at a time.  Not thread-safe. */
final class PageBuffer {

    /** These bound the temporary disk, and what a crash repeats. */
    private static final int MOST_RECORDS = 250_000;

    private static final long MOST_BYTES = 256L << 20;
    private static final int MOST_PAGES = 10_000;

    private final PageSource.Chain chain;
    private final Cancellation cancellation;
    private final List<Page> ahead = new ArrayList<>();
    private long records;
    private long bytes;
    private boolean ended;

    PageBuffer(PageSource.Chain chain, Cancellation cancellation) {
        this.chain = chain;
        this.cancellation = cancellation;
    }

    /** The next pages, with at least this many records if there are that many. {@code whileWaiting} runs before each request. */
    List<Page> peek(int wanted, Runnable whileWaiting) {
        while (!ended && records < Math.min(wanted, MOST_RECORDS) && bytes < MOST_BYTES && ahead.size() < MOST_PAGES) {
            cancellation.throwIfCancelled();
            whileWaiting.run();
            chain.next().ifPresentOrElse(this::add, () -> ended = true);
        }
        return List.copyOf(ahead);
    }

    private void add(Page page) {
        if (page.records() == 0) {
            TempFolder.discard(page.file());
        } else {
            ahead.add(page);
            records += page.records();
            bytes += page.file().toFile().length();
        }
    }

    List<Page> take(int wanted, Runnable whileWaiting) {
        List<Page> taken = peek(wanted, whileWaiting);
        ahead.clear();
        records = 0;
        bytes = 0;
        return taken;
    }

    boolean hasEnded() {
        return ended && ahead.isEmpty();
    }

    Optional<byte[]> sourceState() {
        return chain.sourceState();
    }
}
