package dev.landfall.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.data.Batch;
import dev.landfall.data.BytesVector;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Extract;
import dev.landfall.data.LongVector;
import dev.landfall.data.ReadScope;
import dev.landfall.data.Schema;
import dev.landfall.data.Spool;
import dev.landfall.data.Vector;
import dev.landfall.ledger.KeySet;
import dev.landfall.ledger.RowChecksums;
import dev.landfall.util.TempFolder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Gives rows without a key one: their checksum, and a number that tells equal rows apart. Numbering needs all the
 * checksums first, so the rows wait on the temporary disk.
 */
public final class SyntheticKey extends ForwardingExtract {
    public static final Column COLUMN = new Column("_row_key", ColumnType.STRING);
    private static final Schema CHECKSUM =
            new Schema(List.of(new Column("checksum", ColumnType.LONG)), List.of("checksum"));

    private final TempFolder temp;

    public SyntheticKey(Extract inner, TempFolder temp) {
        super(inner);
        this.temp = temp;
    }

    @Override
    public Schema schema() {
        return new Schema(inner.schema().plus(List.of(COLUMN)).columns(), List.of(COLUMN.name()));
    }

    @Override
    ReadScope inward(ReadScope scope) {
        return scope;
    }

    @Override
    BatchTransform newTransform() {
        return BatchTransform.NONE;
    }

    @Override
    public Slices slice(ReadScope scope) {
        Slices source = inner.slice(scope);
        Slice whole = Slice.whole(consumer -> {
            try (Spool.Handle spool = new Spool(temp).open()) {
                List<Spool.Frame> frames = new ArrayList<>();
                KeySet checksums = spool(source, spool, frames, consumer);
                number(spool, frames, checksums, consumer);
            }
        });
        return new Slices(List.of(whole), false, source.estimatedRows());
    }

    /** The consumer gets empty batches meanwhile, at which it can stop the pass. */
    private KeySet spool(Slices source, Spool.Handle spool, List<Spool.Frame> frames, Consumer<Batch> consumer) {
        KeySet.Builder all = new KeySet.Builder(CHECKSUM, 0, temp);
        RowChecksums checksums = new RowChecksums(inner.schema());
        Batch empty = new Batch(schema().newVectors());
        source.readAll(batch -> {
            consumer.accept(empty);
            Vector[] sums = asColumn(checksums.of(batch), batch.rows());
            IntStream.range(0, batch.rows()).forEach(row -> all.add(sums, row, 0, 0));
            frames.add(spool.write(batch));
        });
        return all.build();
    }

    private void number(Spool.Handle spool, List<Spool.Frame> frames, KeySet all, Consumer<Batch> consumer) {
        RowChecksums checksums = new RowChecksums(inner.schema());
        Batch batch = new Batch(schema().newVectors());
        int width = batch.columns().length - 1;
        try (KeySet.Lookup lookup = all.newLookup(CHECKSUM)) {
            for (Spool.Frame frame : frames) {
                batch.clear();
                spool.read(frame, List.of(batch.columns()).subList(0, width));
                IntStream.range(0, frame.rows()).forEach(row -> batch.endRow(Batch.UNDATED, false));
                long[] each = checksums.of(batch);
                Vector[] sums = asColumn(each, batch.rows());
                for (int row = 0; row < batch.rows(); row++) {
                    lookup.find(sums, row);
                    String key = HexFormat.of().toHexDigits(each[row]) + "-" + lookup.count();
                    ((BytesVector) batch.columns()[width]).add(key.getBytes(UTF_8));
                }
                consumer.accept(batch);
            }
        }
    }

    private static Vector[] asColumn(long[] values, int count) {
        LongVector column = new LongVector();
        Arrays.stream(values, 0, count).forEach(column::add);
        return new Vector[] {column};
    }
}
