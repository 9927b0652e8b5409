package dev.landfall.source.file;

import dev.landfall.data.BadRow;
import dev.landfall.data.BadRowHandler;
import dev.landfall.source.file.format.BadFileException;
import dev.landfall.storage.folder.ListedFile;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** The records of one file that cannot land. Unless the route quarantines them, they make it a bad file. Not thread-safe. */
final class BadLines {

    /** They wait until the file is known to be whole, but not in any number. */
    private static final int MOST_WAITING = 1000;

    private final FilePass pass;
    private final ListedFile file;
    private final BadRowHandler handler;
    private final List<BadFileException> waiting = new ArrayList<>();
    private final LongStream.Builder numbers = LongStream.builder();

    BadLines(FilePass pass, ListedFile file, BadRowHandler handler) {
        this.pass = pass;
        this.file = file;
        this.handler = handler;
    }

    /** {@code number} counts the file's records from 1. */
    void add(long number, BadFileException fault) {
        numbers.add(number);
        waiting.add(fault);
        if (waiting.size() == BadRow.MOST_REPORTED) {
            requireNone();
        } else if (waiting.size() == MOST_WAITING) {
            handOver();
        }
    }

    void requireNone() {
        if (!waiting.isEmpty() && !pass.source().dialect().quarantines()) {
            throw BadFileException.all(waiting);
        }
    }

    /** Returns their numbers. The last line of a file that is still being written is no bad row. */
    long[] finish() {
        if (!waiting.isEmpty() && pass.folder().store().hasStayed(file)) {
            handOver();
        }
        return numbers.build().toArray();
    }

    private void handOver() {
        waiting.forEach(fault ->
                handler.accept(fault.asBadRow(file.name(), pass.source().showsValues())));
        waiting.clear();
    }
}
