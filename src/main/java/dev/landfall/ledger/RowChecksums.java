package dev.landfall.ledger;

import dev.landfall.data.Batch;
import dev.landfall.data.BytesVector;
import dev.landfall.data.LongVector;
import dev.landfall.data.RowSelection;
import dev.landfall.data.Schema;
import dev.landfall.data.Vector;
import dev.landfall.util.Names;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A quick checksum of each row. Their sum describes a table whatever the order of its rows and columns, and a column
 * adds nothing until it has a value. Results are stored, so the arithmetic is part of the state format. Not thread-safe.
 */
public final class RowChecksums {
    /** How many rows there are, and the sum of their checksums. The names of these components are the state format. */
    public record Total(long rows, long sum) {
        public static final Total NONE = new Total(0, 0);

        public Total plus(Total other) {
            return new Total(rows + other.rows, sum + other.sum);
        }

        public Total negated() {
            return new Total(-rows, -sum);
        }
    }

    private final int[] columns;
    private final long[] seeds;
    private final long[] checksums = new long[Batch.CAPACITY];
    private final RowSelection all = new RowSelection();
    private Total total = Total.NONE;

    public RowChecksums(Schema schema) {
        this(schema, IntStream.range(0, schema.columns().size()).boxed().toList());
    }

    public RowChecksums(Schema schema, List<Integer> columns) {
        this.columns = columns.stream().mapToInt(Integer::intValue).toArray();
        this.seeds = columns.stream()
                .map(column -> Names.fold(schema.columns().get(column).name()))
                .mapToLong(RowHasher.XXH3::hashCharsToLong)
                .toArray();
    }

    /** Valid until the next call. */
    public long[] of(Batch batch) {
        all.setFirst(batch.rows());
        return of(batch.columns(), all);
    }

    public void add(Batch batch) {
        all.setFirst(batch.rows());
        add(batch, all);
    }

    public void add(Batch batch, RowSelection chosen) {
        long[] each = of(batch.columns(), chosen);
        long sum = 0;
        for (int index = 0; index < chosen.size(); index++) {
            sum += each[index];
        }
        total = total.plus(new Total(chosen.size(), sum));
    }

    /** Of the rows that have been added. */
    public Total total() {
        return total;
    }

    /** One for each chosen row, in their order. Valid until the next call. */
    public long[] of(Vector[] vectors, RowSelection chosen) {
        int count = chosen.size();
        Arrays.fill(checksums, 0, count, 1);
        for (int index = 0; index < columns.length; index++) {
            if (vectors[columns[index]] instanceof BytesVector bytes) {
                mixIn(bytes, seeds[index], chosen.rows(), count);
            } else {
                mixIn((LongVector) vectors[columns[index]], seeds[index], chosen.rows(), count);
            }
        }
        for (int index = 0; index < count; index++) {
            checksums[index] = mix(checksums[index]);
        }
        return checksums;
    }

    private void mixIn(LongVector values, long seed, int[] rows, int count) {
        for (int index = 0; index < count; index++) {
            checksums[index] += mix(values.get(rows[index]) + seed) & -values.presence(rows[index]);
        }
    }

    private void mixIn(BytesVector values, long seed, int[] rows, int count) {
        for (int index = 0; index < count; index++) {
            int row = rows[index];
            long digest = RowHasher.XXH3.hashBytesToLong(values.data(), values.offset(row), values.length(row));
            checksums[index] += mix(digest + seed) & -values.presence(row);
        }
    }

    /** The finaliser of SplitMix64. */
    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }
}
