package dev.landfall.ledger;

import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import dev.landfall.util.TempFolder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/** The keyed rows that the earlier slices of a read have given, so that a later one gives only newer versions. Not thread-safe. */
@SuppressWarnings("ByteBufferBackingArray") // The codec allocates its buffer, so the array starts at zero.
public final class EarlierRows {
    private static final BinaryOperator<Entry> NEWER = BinaryOperator.maxBy(Comparator.comparingLong(Entry::mark));

    private final Schema schema;
    private final int[] columns;
    private final int parentKeys;
    private final TempFolder temp;
    private final List<LedgerIndex> rows = new ArrayList<>();
    private final List<LedgerIndex> parents = new ArrayList<>();

    /** Rows are told apart by the schema's first {@code width} columns. */
    public EarlierRows(Schema schema, int width, int parentKeys, TempFolder temp) {
        this.schema = schema;
        this.columns = IntStream.range(0, width).toArray();
        this.parentKeys = parentKeys;
        this.temp = temp;
    }

    public void add(DuplicateResolver.FileRows slice) {
        slice.entries().ifPresent(file -> add(file, rows));
        slice.parentEntries().ifPresent(file -> add(file, parents));
    }

    /** Each index stays over twice as large as the next, so there are few, and each entry is merged few times. */
    private void add(EntryFile file, List<LedgerIndex> indexes) {
        List<EntryFile> merged = new ArrayList<>(List.of(file));
        long entries = file.entries();
        while (!indexes.isEmpty() && indexes.get(indexes.size() - 1).entries() <= 2 * entries) {
            EntryFile last = indexes.remove(indexes.size() - 1).file();
            merged.add(last);
            entries += last.entries();
        }
        indexes.add(new LedgerIndex(merged, NEWER, temp));
        merged.forEach(each -> TempFolder.discard(each.path()));
    }

    /** Empty if there are no earlier rows. It throws {@link DuplicateResolver.AmbiguousKeyException}. */
    public Optional<WinningRows> newFilter() {
        return rows.isEmpty() ? Optional.empty() : Optional.of(new Filter());
    }

    private final class Filter implements WinningRows {
        private final KeyCodec codec = new KeyCodec(schema);
        private final KeyCodec parentCodec = new KeyCodec(parentKeys == 0 ? schema : schema.withFirstKeys(parentKeys));
        private final RowHasher hasher = new RowHasher(columns);
        private final List<LedgerIndex.Cursor> rowCursors =
                rows.stream().map(LedgerIndex::cursor).toList();
        private final List<LedgerIndex.Cursor> parentCursors =
                parents.stream().map(LedgerIndex::cursor).toList();

        @Override
        public boolean wins(Vector[] vectors, int row, long score, int rank) {
            for (LedgerIndex.Cursor earlier : parentCursors) {
                ByteBuffer parent = parentCodec.encode(vectors, row);
                if (earlier.find(parent.array(), parent.position()) && earlier.mark() > score) {
                    return false;
                }
            }
            ByteBuffer key = codec.encode(vectors, row);
            for (LedgerIndex.Cursor earlier : rowCursors) {
                if (earlier.find(key.array(), key.position()) && earlier.mark() >= score) {
                    if (earlier.mark() == score && earlier.value() != hasher.hash(vectors, row)) {
                        throw new DuplicateResolver.AmbiguousKeyException(
                                KeyCodec.describe(schema, Arrays.copyOf(key.array(), key.position())));
                    }
                    return false;
                }
            }
            return true;
        }

        @Override
        public void close() {
            rowCursors.forEach(LedgerIndex.Cursor::close);
            parentCursors.forEach(LedgerIndex.Cursor::close);
        }
    }
}
