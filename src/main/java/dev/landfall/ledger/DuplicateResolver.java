package dev.landfall.ledger;

import dev.landfall.data.Batch;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import dev.landfall.util.TempFolder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides which rows count when several files of one pass have the same ones. Of a key's rows the highest score wins,
 * and of equal scores the later file's. Without keys, a row counts as often as the file that has it most often has it.
 */
@SuppressWarnings("ByteBufferBackingArray") // The codec allocates its buffer, so the array starts at zero.
public final class DuplicateResolver {
    private static final int MOST_MERGED_AT_ONCE = 64;

    /** One file has two different rows with one key and one score. */
    public static final class AmbiguousKeyException extends RuntimeException {
        AmbiguousKeyException(String key) {
            super(key, null, false, false);
        }

        public String key() {
            return String.valueOf(getMessage());
        }
    }

    private final Schema schema;
    private final int[] columns;
    private final long highestValidScore;
    private final TempFolder temp;
    private final @Nullable Schema parentKey;
    private @Nullable LedgerIndex winners;

    /** Of each record that has elements, the version that counts: its score, with its file's rank as the value. */
    private @Nullable LedgerIndex latestParents;

    /** Rows are told apart by the schema's first {@code width} columns. A score above {@code highestValidScore} yields to later files. */
    public DuplicateResolver(Schema schema, int width, int parentKeys, long highestValidScore, TempFolder temp) {
        this.parentKey = parentKeys == 0 ? null : schema.withFirstKeys(parentKeys);
        this.highestValidScore = highestValidScore;
        this.schema = schema;
        this.columns = IntStream.range(0, width).toArray();
        this.temp = temp;
    }

    /** The rows of one file. Not thread-safe. */
    public final class FileRows {
        private final EntrySorter sorter =
                new EntrySorter(temp, schema.keyed() ? DuplicateResolver.this::withinFile : Entry::sum);
        private Optional<EntryFile> entries = Optional.empty();
        private final EntrySorter parents =
                new EntrySorter(temp, BinaryOperator.maxBy(Comparator.comparingLong(Entry::mark)));
        private Optional<EntryFile> parentEntries = Optional.empty();
        private final int rank;
        private long rows;

        private FileRows(int rank) {
            this.rank = rank;
        }

        /** A row's mark is its score. */
        public void add(Batch batch) {
            // Not kept, since a pass holds one of these for each of thousands of files.
            KeyCodec codec = new KeyCodec(schema);
            RowHasher hasher = new RowHasher(columns);
            rows += batch.rows();
            if (parentKey != null) {
                KeyCodec parentCodec = new KeyCodec(parentKey);
                for (int row = 0; row < batch.rows(); row++) {
                    ByteBuffer key = parentCodec.encode(batch.columns(), row);
                    parents.add(key.array(), key.position(), rank, batch.mark(row));
                }
            }
            if (schema.keyed()) {
                long[] hashes = hasher.hashes(batch);
                for (int row = 0; row < batch.rows(); row++) {
                    ByteBuffer key = codec.encode(batch.columns(), row);
                    sorter.add(key.array(), key.position(), hashes[row], batch.mark(row));
                }
            } else {
                for (int row = 0; row < batch.rows(); row++) {
                    long score = batch.mark(row);
                    sorter.add(new Entry(hasher.identity(batch.columns(), row, score), 1, score));
                }
            }
        }

        public void finish() {
            entries = sorter.finish();
            parentEntries = parents.finish();
        }

        Optional<EntryFile> entries() {
            return entries;
        }

        Optional<EntryFile> parentEntries() {
            return parentEntries;
        }
    }

    public FileRows newFileRows(int rank) {
        return new FileRows(rank);
    }

    private Entry withinFile(Entry one, Entry other) {
        if (one.mark() == other.mark() && one.value() != other.value()) {
            throw new AmbiguousKeyException(KeyCodec.describe(schema, one.key()));
        }
        return one.mark() > other.mark() ? one : other;
    }

    private Entry acrossFiles(Entry earlier, Entry later) {
        boolean earlierWins = schema.keyed()
                ? earlier.mark() > later.mark() && earlier.mark() <= highestValidScore
                : earlier.value() > later.value();
        return earlierWins ? earlier : later;
    }

    /** {@code rowsByFile} are finished, and in the order of their files. */
    public void decide(List<FileRows> rowsByFile) {
        List<EntryFile> all =
                merge(rowsByFile.stream().flatMap(each -> each.entries.stream()).toList());
        long rows = rowsByFile.stream().mapToLong(each -> each.rows).sum();
        if (!all.isEmpty() && (all.get(0).entries() < rows || parentKey != null)) {
            winners = new LedgerIndex(all, this::acrossFiles, temp);
        }
        if (parentKey != null) {
            latestParents = new LedgerIndex(
                    merge(rowsByFile.stream()
                            .flatMap(each -> each.parentEntries.stream())
                            .toList()),
                    this::acrossFiles,
                    temp);
        }
    }

    /** Into one file, if there is any. */
    private List<EntryFile> merge(List<EntryFile> inOrder) {
        List<EntryFile> files = inOrder;
        while (files.size() > 1) {
            List<EntryFile> merged = new ArrayList<>();
            for (int from = 0; from < files.size(); from += MOST_MERGED_AT_ONCE) {
                List<EntryFile> some = files.subList(from, Math.min(files.size(), from + MOST_MERGED_AT_ONCE));
                merged.add(EntryMerge.toFile(some, this::acrossFiles, entry -> true, temp.newFile()));
                some.forEach(file -> TempFolder.discard(file.path()));
            }
            files = merged;
        }
        return files;
    }

    /** Lets every row be asked about again. */
    public void reset() {
        if (winners != null) {
            winners.clearSeenCounts();
        }
    }

    /** Empty if every row wins. */
    public Optional<WinningRows> newRowFilter() {
        return Optional.ofNullable(winners).map(LedgerIndex::cursor).map(RowFilter::new);
    }

    private final class RowFilter implements WinningRows {
        private final KeyCodec codec = new KeyCodec(schema);
        private final RowHasher hasher = new RowHasher(columns);
        private final LedgerIndex.Cursor cursor;
        private final @Nullable KeyCodec parentCodec = parentKey == null ? null : new KeyCodec(parentKey);
        private final LedgerIndex.@Nullable Cursor parents = latestParents == null ? null : latestParents.cursor();

        private RowFilter(LedgerIndex.Cursor cursor) {
            this.cursor = cursor;
        }

        @Override
        public boolean wins(Vector[] vectors, int row, long score, int rank) {
            if (!schema.keyed()) {
                byte[] identity = hasher.identity(vectors, row, score);
                return cursor.find(identity, identity.length) && cursor.markSeen() <= cursor.value();
            }
            ByteBuffer key = codec.encode(vectors, row);
            if (parents != null && parentCodec != null) {
                // A record's elements all come from one version of it.
                ByteBuffer parent = parentCodec.encode(vectors, row);
                return parents.find(parent.array(), parent.position())
                        && parents.mark() == score
                        && parents.value() == rank
                        && cursor.find(key.array(), key.position())
                        && cursor.markSeen() == 1;
            }
            return cursor.find(key.array(), key.position())
                    && cursor.mark() == score
                    && cursor.value() == hasher.hash(vectors, row)
                    && cursor.markSeen() == 1;
        }

        @Override
        public void close() {
            try (parents) {
                cursor.close();
            }
        }
    }
}
