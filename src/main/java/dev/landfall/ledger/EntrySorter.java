package dev.landfall.ledger;

import dev.landfall.util.TempFolder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Sorts any number of entries in a few megabytes, by spilling sorted runs to disk. Not thread-safe. */
final class EntrySorter {
    private static final int MEMORY_BYTES = 4 * 1024 * 1024;
    private static final int ENTRY_OVERHEAD = 56;
    private static final int MOST_MERGED_AT_ONCE = 64;

    private final TempFolder temp;
    private final BinaryOperator<Entry> combine;
    private final List<Entry> held = new ArrayList<>();
    private final List<EntryFile> runs = new ArrayList<>();
    private long heldBytes;

    /** Entries that come in order, as most tables give them, go straight to this run. */
    private @Nullable EntryWriter ascending;

    /** {@code combine} must not depend on the order of its arguments. */
    EntrySorter(TempFolder temp, BinaryOperator<Entry> combine) {
        this.temp = temp;
        this.combine = combine;
    }

    void add(Entry entry) {
        add(entry.key(), entry.key().length, entry.value(), entry.mark());
    }

    /** The key is the start of an array that the caller may use again. */
    void add(byte[] key, int length, long value, long mark) {
        if (ascending == null) {
            ascending = new EntryWriter(temp.newFile());
        }
        if (ascending.isBefore(key, length)) {
            ascending.write(key, length, value, mark);
            return;
        }
        held.add(new Entry(Arrays.copyOf(key, length), value, mark));
        heldBytes += length + ENTRY_OVERHEAD;
        if (heldBytes >= MEMORY_BYTES) {
            spill();
        }
    }

    /** Takes over a sorted file, and deletes it when done. */
    void add(EntryFile run) {
        runs.add(run);
    }

    /** One sorted file with every entry, or empty if nothing was added. */
    Optional<EntryFile> finish() {
        spill();
        if (ascending != null) {
            runs.add(ascending.finish());
            ascending = null;
        }
        while (runs.size() > 1) {
            runs.add(merge(runs.subList(0, Math.min(runs.size(), MOST_MERGED_AT_ONCE))));
        }
        return runs.isEmpty() ? Optional.empty() : Optional.of(runs.remove(0));
    }

    private EntryFile merge(List<EntryFile> some) {
        EntryFile merged =
                joined(some).orElseGet(() -> EntryMerge.toFile(some, combine, entry -> true, temp.newFile()));
        some.forEach(run -> TempFolder.discard(run.path()));
        some.clear();
        return merged;
    }

    /** Slices of a table in key order need only be put end to end. */
    private Optional<EntryFile> joined(List<EntryFile> some) {
        Path path = temp.newFile();
        EntryWriter writer = new EntryWriter(path);
        for (EntryFile run : some) {
            if (!writer.append(run)) {
                TempFolder.discard(path);
                return Optional.empty();
            }
        }
        return Optional.of(writer.finish());
    }

    private void spill() {
        if (held.isEmpty()) {
            return;
        }

        EntryWriter writer = new EntryWriter(temp.newFile());
        EntryMerge.Combiner combiner = new EntryMerge.Combiner(combine, writer::write);
        KeySort.of(held).forEach(combiner::accept);
        combiner.finish();
        runs.add(writer.finish());
        held.clear();
        heldBytes = 0;
    }
}
