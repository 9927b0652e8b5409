package dev.landfall.ledger;

import dev.landfall.data.Batch;
import dev.landfall.data.Floor;
import dev.landfall.util.TempFolder;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A table's ledger during one pass. Slices compare their rows with the state that the pass began with, on any
 * thread; commits then fold their entries in, one at a time.
 */
public final class Ledger {
    /** Below this many entries, rewriting the lot is cheaper than keeping several files. */
    private static final long SMALL = 100_000;

    private static final int MOST_SEGMENTS = 24;

    /** Keys that the ledger has as live, and how many of them a complete pass did not see. */
    public record KeyCounts(long live, long vanished) {}

    private final LedgerState initial;
    private final LedgerOptions options;
    private final TempFolder temp;
    private final SegmentCache segments;
    private final BinaryOperator<Entry> override;
    private final EntrySorter uncommitted;
    private final ParentRecords parents;
    private final Set<ByteBuffer> rejectedKeys = ConcurrentHashMap.newKeySet();
    private @Nullable LedgerIndex index;
    private List<Segment> history;
    private List<Segment> recent;
    private RowChecksums.Total content = RowChecksums.Total.NONE;

    public Ledger(LedgerState state, LedgerOptions options, SegmentStore store, TempFolder temp) {
        this.initial = state;
        this.options = options;
        this.temp = temp;
        this.segments = new SegmentCache(store, temp);
        this.override = options.schema().keyed() ? Entry::later : Entry::sum;
        this.uncommitted = newSorter();
        this.parents = new ParentRecords(options, temp);
        this.history = options.rebuilds() ? List.of() : state.history();
        this.recent = options.rebuilds() ? List.of() : state.recent();
    }

    public ChangeDetector newDetector() {
        if (options.replaces()) {
            return new ReplacingChangeDetector(this);
        }
        return options.schema().keyed()
                ? new KeyedChangeDetector(this)
                : new AppendOnlyChangeDetector(this, initial.blurred());
    }

    /** Adds a slice's entries to the next commit. */
    public void include(EntryFile entries) {
        uncommitted.add(entries);
    }

    /**
     * After a pass: hands over a delete for each key that it should have seen and did not, and adds their removal to the next commit.
     * Those are the elements of the records that it met and, if it was {@code complete}, all rows from {@code from} up.
     */
    public KeyCounts findVanished(boolean complete, @Nullable Floor from, Consumer<Batch> deletes) {
        long covered = Floor.lowestMarkCovered(from);
        try (ParentRecords.Lookup met = parents.new Lookup()) {
            return findVanished(
                    entry -> (complete && entry.mark() >= covered) || met.hasRecordOf(entry.key()), deletes);
        }
    }

    private KeyCounts findVanished(Predicate<Entry> wasDue, Consumer<Batch> deletes) {
        KeyCodec codec = new KeyCodec(options.schema());
        Batch batch = new Batch(options.schema().newVectors());
        LongAdder live = new LongAdder();
        LongAdder vanished = new LongAdder();
        index().ifPresent(known -> known.forEach((entry, timesSeen) -> {
            live.add(entry.isLive() ? 1 : 0);
            if (timesSeen > 0
                    || entry.value() == Entry.GONE
                    || !wasDue.test(entry)
                    || rejectedKeys.contains(ByteBuffer.wrap(entry.key()))) {
                return;
            }
            forget(entry.key(), entry.mark());
            if (entry.isLive()) {
                vanished.increment();
                codec.decode(entry.key(), batch.columns());
                batch.endRow(entry.mark(), true);
                if (batch.isFull()) {
                    deletes.accept(batch);
                    batch.clear();
                }
            }
        }));
        deletes.accept(batch);
        return new KeyCounts(live.sum(), vanished.sum());
    }

    /** For a row that cannot land: its key has not vanished. */
    public void spare(Batch batch, int row) {
        ByteBuffer key = new KeyCodec(options.schema()).encode(batch.columns(), row);
        rejectedKeys.add(
                ByteBuffer.allocate(key.position()).put(key.duplicate().flip()).flip());
    }

    void forget(byte[] key, long mark) {
        uncommitted.add(new Entry(key, Entry.GONE, mark));
    }

    /**
     * Stages what was included since the last call, and returns the state to commit with it. Entries age only at the
     * end of a pass, because slices that a crash leaves unread still need them.
     */
    public LedgerState stage(boolean last) {
        Optional<EntryFile> fresh = uncommitted.finish().map(this::toBeStored).filter(file -> file.entries() > 0);
        long floorMark = Floor.lowestMarkRead(options.nextFloor());
        boolean movesToHistory = last
                && (fresh.stream().anyMatch(file -> file.oldestMark() < floorMark)
                        || recent.stream().anyMatch(segment -> segment.oldestMark() < floorMark));
        if (options.feed() != null && options.schema().keyed()) {
            // A feed never reads a row again, so none is recent.
            history = fresh.map(file -> extend(history, file, true)).orElse(history);
        } else if (movesToHistory) {
            age(concat(segments.files(recent), fresh.stream().toList()), floorMark);
        } else if (fresh.isPresent()) {
            recent = extend(recent, fresh.get(), history.isEmpty());
        }
        List<Integer> blurred = options.rebuilds() ? List.of() : initial.blurred();
        return new LedgerState(history, recent, initial.keepsHistory(), initial.reach(), blurred);
    }

    private EntryFile toBeStored(EntryFile file) {
        return file.unrecorded()
                ? EntryMerge.toFile(List.of(file), override, entry -> entry.value() != Entry.UNRECORDED, temp.newFile())
                : file;
    }

    private void age(List<EntryFile> files, long floorMark) {
        EntryWriter stillRecent = new EntryWriter(temp.newFile());
        EntryWriter old = new EntryWriter(temp.newFile());
        EntryMerge.of(files, override, entry -> {
            if (entry.mark() >= floorMark && entry.value() != Entry.GONE) {
                stillRecent.write(entry);
            } else if (initial.keepsHistory()) {
                old.write(entry);
            }
        });
        recent = segments.stage(stillRecent.finish());
        if (old.entries() > 0) {
            history = extend(history, old.finish(), true);
        }
    }

    /** Adds a file to a list of segments, merged with as many of the newest as keeps the list short and lean. */
    private List<Segment> extend(List<Segment> list, EntryFile file, boolean nothingBelow) {
        int kept = segmentsToKeep(list, file.entries());
        if (kept == list.size()) {
            return concat(list, segments.stage(file));
        }
        boolean dropsGone = kept == 0 && nothingBelow;
        List<EntryFile> newest = concat(segments.files(list.subList(kept, list.size())), List.of(file));
        EntryFile merged =
                EntryMerge.toFile(newest, override, entry -> !dropsGone || entry.value() != Entry.GONE, temp.newFile());
        return concat(list.subList(0, kept), segments.stage(merged));
    }

    private synchronized int segmentsToKeep(List<Segment> list, long added) {
        long stored = list.stream().mapToLong(Segment::entries).sum();
        boolean mostlyStale = index != null && options.loadsHistory() && stored > 2 * index.entries();
        if (stored + added <= SMALL || mostlyStale) {
            return 0;
        }
        if (list.size() < MOST_SEGMENTS) {
            return list.size();
        }
        // A segment is rewritten only with others that add up to half its size, so each entry is rewritten rarely.
        int kept = list.size() - 1;
        long merging = added + list.get(kept).entries();
        while (kept > 0 && list.get(kept - 1).entries() <= 2 * merging) {
            merging += list.get(--kept).entries();
        }
        return kept;
    }

    synchronized Optional<LedgerIndex> index() {
        List<Segment> loaded = options.loadsHistory() ? initial.segments() : initial.recent();
        if (index == null && !loaded.isEmpty()) {
            List<EntryFile> files = segments.files(loaded);
            index = new LedgerIndex(initial.blurred().isEmpty() ? files : withoutColumns(files), override, temp);
        }
        return Optional.ofNullable(index);
    }

    private List<EntryFile> withoutColumns(List<EntryFile> files) {
        EntrySorter sorter = newSorter();
        EntryMerge.of(files, override, entry -> {
            byte[] key = RowHasher.withoutColumns(entry.key(), initial.blurred());
            sorter.add(new Entry(key, entry.value(), entry.mark()));
        });
        return sorter.finish().stream().toList();
    }

    synchronized void addContent(RowChecksums.Total more) {
        content = content.plus(more);
    }

    /** Of a pass that replaces its table: the rows that it has read. */
    public synchronized RowChecksums.Total content() {
        return content;
    }

    ParentRecords parents() {
        return parents;
    }

    LedgerOptions options() {
        return options;
    }

    /** For the entries of one pass, in which a key can occur only once. */
    EntrySorter newSorter() {
        if (!options.schema().keyed()) {
            return new EntrySorter(temp, Entry::sum);
        }
        return new EntrySorter(temp, (one, other) -> {
            throw KeyedChangeDetector.duplicate(options.schema(), one.key(), options.distinctKeys());
        });
    }

    long oldestRecordedMark() {
        return initial.keepsHistory() ? Long.MIN_VALUE : Floor.lowestMarkRead(options.nextFloor());
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
