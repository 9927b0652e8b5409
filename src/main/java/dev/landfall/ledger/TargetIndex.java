package dev.landfall.ledger;

import static java.util.stream.Collectors.toMap;

import dev.landfall.data.Batch;
import dev.landfall.data.Schema;
import dev.landfall.data.Watermark;
import dev.landfall.util.TempFolder;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the mirror holds, as a ledger of its own: one hash per key, or one count per row. It lives on disk. */
@SuppressWarnings("ByteBufferBackingArray") // The codec allocates its buffer, so the array starts at zero.
public final class TargetIndex {
    /** No row has this hash, so a key that the mirror has twice differs from any source row. */
    private static final long REPEATED = Entry.UNRECORDED;

    public enum Match {
        SAME,
        /** Append-only: the mirror has the row, but fewer times. */
        DIFFERENT,
        /** Keyed: the mirror has the key twice, which no change at the source explains. */
        REPEATED,
        ABSENT
    }

    /** One row by its key and a digest of each value. It is enough to name the columns in which another differs. */
    @SuppressWarnings("ArrayRecordComponent") // Only keys are compared.
    public record RowDigest(ByteBuffer key, byte[] values) {}

    private final Schema schema;
    private final int[] compared;
    private final LedgerIndex index;
    private final Consumer<Consumer<Batch>> mirror;
    private final RowChecksums.Total content;

    /**
     * Reads the mirror.
     *
     * @param mirror hands every row, in the landed schema, to the consumer that it is given
     * @param markColumn where the rows' marks come from; without it they are as low as can be
     */
    public TargetIndex(
            Schema schema,
            List<Integer> compared,
            OptionalInt markColumn,
            Consumer<Consumer<Batch>> mirror,
            TempFolder temp) {
        this.schema = schema;
        this.compared = compared.stream().mapToInt(Integer::intValue).toArray();
        this.mirror = mirror;
        int marks = markColumn.orElse(-1);
        boolean keyed = schema.keyed();
        BinaryOperator<Entry> combine = keyed ? (one, other) -> new Entry(one.key(), REPEATED, one.mark()) : Entry::sum;
        EntrySorter sorter = new EntrySorter(temp, combine);
        Reader reader = new Reader();
        RowChecksums checksums = new RowChecksums(schema, compared);
        mirror.accept(batch -> {
            long[] hashes = keyed ? reader.hasher.hashes(batch) : new long[0];
            for (int row = 0; row < batch.rows(); row++) {
                long mark =
                        marks < 0 ? Long.MIN_VALUE : Watermark.markOf(schema.type(marks), batch.columns()[marks], row);
                sorter.add(new Entry(reader.key(batch, row), keyed ? hashes[row] : 1, mark));
            }
            checksums.add(batch);
        });
        this.content = checksums.total();

        this.index = new LedgerIndex(sorter.finish().stream().toList(), combine, temp);
    }

    public long rows() {
        return content.rows();
    }

    /** Of the compared columns. */
    public RowChecksums.Total content() {
        return content;
    }

    public Reader newReader() {
        return new Reader();
    }

    /** Looks up the rows of one slice. Not thread-safe. */
    public final class Reader implements AutoCloseable {
        private final KeyCodec codec = new KeyCodec(schema);
        private final RowHasher hasher = new RowHasher(compared);
        private LedgerIndex.@Nullable Cursor cursor;

        public Match match(Batch batch, int row) {
            if (cursor == null) {
                cursor = index.cursor();
            }
            byte[] key = key(batch, row);
            if (!cursor.find(key, key.length)) {
                return Match.ABSENT;
            }
            int timesSeen = cursor.markSeen();
            if (!schema.keyed()) {
                return timesSeen <= cursor.value() ? Match.SAME : Match.DIFFERENT;
            } else if (cursor.value() == REPEATED) {
                return Match.REPEATED;
            }
            return cursor.value() == hasher.hash(batch.columns(), row) ? Match.SAME : Match.DIFFERENT;
        }

        public RowDigest digest(Batch batch, int row) {
            return new RowDigest(ByteBuffer.wrap(key(batch, row)), hasher.identity(batch.columns(), row, 0));
        }

        private byte[] key(Batch batch, int row) {
            if (!schema.keyed()) {
                return hasher.identity(batch.columns(), row, 0);
            }
            ByteBuffer key = codec.encode(batch.columns(), row);
            return Arrays.copyOf(key.array(), key.position());
        }

        @Override
        public void close() {
            if (cursor != null) {
                cursor.close();
            }
        }
    }

    /** Append-only: how many rows of the mirror, from this mark up, no source row has matched. */
    public long surplus(long lowestMark) {
        LongAdder surplus = new LongAdder();
        index.forEach((entry, timesSeen) ->
                surplus.add(entry.mark() < lowestMark ? 0 : Math.max(0, entry.value() - timesSeen)));
        return surplus.sum();
    }

    /** Is told of a key that only the mirror has. */
    public interface ExtraKeyHandler {
        /**
         * Returns whether the ledger must forget the key.
         *
         * @param key one row, with the mirror's mark and NULL in all but the key
         * @param mark the mark it was sent with, if the ledger has it as live
         */
        boolean accept(Batch key, OptionalLong mark);
    }

    /** Keyed: visits every key that no source row has matched. */
    public void forEachExtraKey(Ledger ledger, ExtraKeyHandler handler) {
        KeyCodec codec = new KeyCodec(schema);
        Batch one = new Batch(schema.newVectors());
        try (LedgerIndex.Cursor sent = ledger.index().map(LedgerIndex::cursor).orElse(null)) {
            index.forEach((entry, timesSeen) -> {
                if (timesSeen > 0) {
                    return;
                }
                boolean live = sent != null && sent.find(entry.key(), entry.key().length) && Entry.isLive(sent.value());
                OptionalLong mark = sent != null && live ? OptionalLong.of(sent.mark()) : OptionalLong.empty();
                one.clear();
                codec.decode(entry.key(), one.columns());
                one.endRow(entry.mark(), true);
                if (handler.accept(one, mark) && mark.isPresent()) {
                    ledger.forget(entry.key(), mark.getAsLong());
                }
            });
        }
    }

    /** Reads the mirror again, and gives for each digest the columns in which the mirror's row differs. */
    public List<List<String>> differingColumns(List<RowDigest> digests) {
        Map<ByteBuffer, Set<Integer>> found = new HashMap<>();
        Map<ByteBuffer, RowDigest> wanted = digests.stream().collect(toMap(digest -> digest.key, digest -> digest));
        Reader reader = new Reader();
        if (!digests.isEmpty()) {
            mirror.accept(batch -> {
                for (int row = 0; row < batch.rows(); row++) {
                    RowDigest source = wanted.get(ByteBuffer.wrap(reader.key(batch, row)));
                    if (source != null) {
                        byte[] landed = reader.hasher.identity(batch.columns(), row, 0);
                        found.computeIfAbsent(source.key, any -> new TreeSet<>())
                                .addAll(RowHasher.differingColumns(source.values, landed));
                    }
                }
            });
        }
        return digests.stream()
                .map(digest -> found.getOrDefault(digest.key, Set.of()).stream()
                        .map(schema.names()::get)
                        .toList())
                .toList();
    }
}
