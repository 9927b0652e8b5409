package dev.landfall.ledger;

import dev.landfall.table.Batch;
import dev.landfall.table.Schema;
import dev.landfall.table.Scratch;
import dev.landfall.table.Vector;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Settles which rows count when several files of one pass have the same ones. Of a key's rows the highest score wins,
 * and of equal scores the later file's. Without keys, a row counts as often as the file that has it most often has it.
 */
@SuppressWarnings("ByteBufferBackingArray") // The codec allocates its buffer, so the array starts at zero.
public final class Contest {
    private static final int MOST_MERGED_AT_ONCE = 64;

    /** One file has two different rows with one key and one score. */
    public static final class Tie extends RuntimeException {
        private Tie(String key) {
            super(key, null, false, false);
        }

        public String key() {
            return String.valueOf(getMessage());
        }
    }

    private final Schema schema;
    private final int[] columns;
    private final long highestSound;
    private final Scratch scratch;
    private @Nullable Index winners;

    /** Rows are told apart by the schema's first {@code width} columns. A score above {@code highestSound} yields to later files. */
    public Contest(Schema schema, int width, long highestSound, Scratch scratch) {
        this.highestSound = highestSound;
        this.schema = schema;
        this.columns = IntStream.range(0, width).toArray();
        this.scratch = scratch;
    }

    /** The rows of one file. Not thread-safe. */
    public final class Entrant {
        private final Sorter sorter = new Sorter(scratch, schema.keyed() ? Contest.this::withinFile : Entry::sum);
        private Optional<EntryFile> entries = Optional.empty();
        private long rows;

        /** A row's mark is its score. */
        public void add(Batch batch) {
            // Not kept, since a pass holds an entrant for each of thousands of files.
            KeyCodec codec = new KeyCodec(schema);
            RowHasher hasher = new RowHasher(columns);
            rows += batch.rows();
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
        }
    }

    public Entrant newEntrant() {
        return new Entrant();
    }

    private Entry withinFile(Entry one, Entry other) {
        if (one.mark() == other.mark() && one.value() != other.value()) {
            throw new Tie(KeyCodec.describe(schema, one.key()));
        }
        return one.mark() > other.mark() ? one : other;
    }

    private Entry acrossFiles(Entry earlier, Entry later) {
        boolean earlierWins = schema.keyed()
                ? earlier.mark() > later.mark() && earlier.mark() <= highestSound
                : earlier.value() > later.value();
        return earlierWins ? earlier : later;
    }

    /** {@code entrants} are finished, and in the order of their files. */
    public void decide(List<Entrant> entrants) {
        List<EntryFile> files =
                entrants.stream().flatMap(each -> each.entries.stream()).toList();
        while (files.size() > 1) {
            List<EntryFile> merged = new ArrayList<>();
            for (int from = 0; from < files.size(); from += MOST_MERGED_AT_ONCE) {
                List<EntryFile> some = files.subList(from, Math.min(files.size(), from + MOST_MERGED_AT_ONCE));
                merged.add(Merge.toFile(some, this::acrossFiles, entry -> true, scratch.newFile()));
                some.forEach(file -> Scratch.discard(file.path()));
            }
            files = merged;
        }
        long rows = entrants.stream().mapToLong(each -> each.rows).sum();
        if (!files.isEmpty() && files.get(0).entries() < rows) {
            winners = new Index(files, this::acrossFiles, scratch);
        }
    }

    /** Lets every row be asked about again. */
    public void reset() {
        if (winners != null) {
            winners.forgetMeetings();
        }
    }

    /** Empty if every row wins. */
    public Optional<Referee> newReferee() {
        return Optional.ofNullable(winners).map(Index::cursor).map(Referee::new);
    }

    /** Says which rows win. Each row must be asked about once. Not thread-safe. */
    public final class Referee implements AutoCloseable {
        private final KeyCodec codec = new KeyCodec(schema);
        private final RowHasher hasher = new RowHasher(columns);
        private final Index.Cursor cursor;

        private Referee(Index.Cursor cursor) {
            this.cursor = cursor;
        }

        public boolean wins(Vector[] vectors, int row, long score) {
            if (!schema.keyed()) {
                byte[] identity = hasher.identity(vectors, row, score);
                return cursor.find(identity, identity.length) && cursor.meet() <= cursor.value();
            }
            ByteBuffer key = codec.encode(vectors, row);
            return cursor.find(key.array(), key.position())
                    && cursor.mark() == score
                    && cursor.value() == hasher.hash(vectors, row)
                    && cursor.meet() == 1;
        }

        @Override
        public void close() {
            cursor.close();
        }
    }
}
