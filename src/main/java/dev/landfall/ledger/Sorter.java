package dev.landfall.ledger;

import dev.landfall.table.Scratch;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;

/** Sorts any number of entries in a few megabytes, by spilling sorted runs to disk. Not thread-safe. */
final class Sorter {
    private static final int MEMORY_BYTES = 4 * 1024 * 1024;
    private static final int ENTRY_OVERHEAD = 56;
    private static final int MOST_MERGED_AT_ONCE = 64;

    private final Scratch scratch;
    private final BinaryOperator<Entry> combine;
    private final List<Entry> held = new ArrayList<>();
    private final List<EntryFile> runs = new ArrayList<>();
    private long heldBytes;

    /** {@code combine} must not depend on the order of its arguments. */
    Sorter(Scratch scratch, BinaryOperator<Entry> combine) {
        this.scratch = scratch;
        this.combine = combine;
    }

    void add(Entry entry) {
        held.add(entry);
        heldBytes += entry.key().length + ENTRY_OVERHEAD;
        if (heldBytes >= MEMORY_BYTES) {
            spill();
        }
    }

    /** Takes over a sorted file, and deletes it when done. */
    void add(EntryFile run) {
        runs.add(run);
    }

    /** One sorted file with every entry that passes {@code keep}, or empty if nothing was added. */
    Optional<EntryFile> finish(Predicate<Entry> keep) {
        spill();
        while (runs.size() > MOST_MERGED_AT_ONCE) {
            runs.add(merge(runs.subList(0, MOST_MERGED_AT_ONCE), entry -> true));
        }
        return runs.isEmpty() ? Optional.empty() : Optional.of(merge(runs, keep));
    }

    private EntryFile merge(List<EntryFile> some, Predicate<Entry> keep) {
        EntryFile merged = Merge.toFile(some, combine, keep, scratch.newFile());
        some.forEach(run -> Scratch.discard(run.path()));
        some.clear();
        return merged;
    }

    private void spill() {
        if (held.isEmpty()) {
            return;
        }
        held.sort(Entry.BY_KEY);
        try (EntryWriter writer = new EntryWriter(scratch.newFile())) {
            Merge.Combiner combiner = new Merge.Combiner(combine, writer::write);
            held.forEach(combiner::accept);
            combiner.finish();
            runs.add(writer.finish());
        }
        held.clear();
        heldBytes = 0;
    }
}
