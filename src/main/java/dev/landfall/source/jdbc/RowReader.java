package dev.landfall.source.jdbc;

import dev.landfall.data.BadRow;
import dev.landfall.data.Batch;
import dev.landfall.data.ColumnType;
import dev.landfall.data.LongVector;
import dev.landfall.data.ReadScope;
import dev.landfall.data.TypeOverride;
import dev.landfall.data.ValueDoesNotFitException;
import dev.landfall.data.ValueWriter;
import dev.landfall.data.Values;
import dev.landfall.data.Vector;
import dev.landfall.data.Watermark;
import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.source.jdbc.dialect.Rows;
import dev.landfall.source.jdbc.dialect.SourceColumn;
import dev.landfall.source.jdbc.dialect.Sql;
import dev.landfall.source.jdbc.dialect.WireFormat;
import dev.landfall.util.Message;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns the rows of one query into batches. Not thread-safe. */
final class RowReader {
    /** A number of a few bytes can spell out to over 100 KiB, so the size of a block would not bound a batch. */
    private static final int BLOCK_WITH_SPELT_NUMBERS = 16;

    private final Relation relation;
    private final ReadScope scope;
    private final WireFormat[] wires;
    private final ValueWriter[] writers;
    private final boolean[] skipped;
    private final int watermark;
    /** Reads the watermark in its own type, for when the column is dropped or lands as another. */
    private final @Nullable ValueWriter rawWatermark;

    /** The watermark column, if its values are marks as they are. */
    private final @Nullable LongVector marks;

    private final long markWithoutColumn;
    private final int largestBlock;

    /** Rows of a table with a change log are {@code neverReread}: no later pass reads them again unchanged. */
    RowReader(Relation relation, ReadScope scope, boolean neverReread) {
        List<Field> fields = relation.fields();
        this.relation = relation;
        this.scope = scope;
        this.wires = fields.stream().map(field -> field.mapping().wire()).toArray(WireFormat[]::new);
        this.writers = fields.stream()
                .map(field -> new ValueWriter(field.target(), scope.maxValueBytes()))
                .toArray(ValueWriter[]::new);
        this.skipped = new boolean[fields.size()];
        for (int index = 0; index < skipped.length; index++) {
            skipped[index] = scope.skipped().contains(fields.get(index).name());
        }
        Field field = relation.watermark();
        this.watermark = field == null ? -1 : fields.indexOf(field);
        boolean readTwice = field != null && (skipped[watermark] || !field.keepsType());
        this.rawWatermark =
                field != null && readTwice ? new ValueWriter(field.mapping().type()) : null;
        boolean holdsMarks =
                field != null && !readTwice && field.target().type().kind() != ColumnType.Kind.DECIMAL;
        this.marks = holdsMarks && writers[watermark].vector() instanceof LongVector column ? column : null;
        this.markWithoutColumn = neverReread ? Long.MIN_VALUE : Batch.UNDATED;
        this.largestBlock = fields.stream().anyMatch(Field::spellsNumbers) ? BLOCK_WITH_SPELT_NUMBERS : Batch.CAPACITY;
    }

    /** One expression per field, in order. */
    String selectList(Dialect dialect, Function<Field, String> reference) {
        StringJoiner list = new StringJoiner(", ");
        for (int index = 0; index < wires.length; index++) {
            Field field = relation.fields().get(index);
            String value = field.mapping().selectOf(reference.apply(field));
            if (skipped[index] && index != watermark) {
                value = "0";
            } else if (wires[index].isLong()) {
                value = dialect.clip(value, scope.maxValueBytes() + 1L);
            }
            list.add(value);
        }
        return list.toString();
    }

    /** Queries the fields of the rows that {@code from} names. */
    Rows open(Session session, Sql from) throws SQLException {
        Dialect dialect = session.dialect();
        List<SourceColumn> columns =
                relation.fields().stream().map(Field::source).toList();
        if (scope.skipped().isEmpty()) {
            // Measuring each value would be a tenth of the server's work.
            OptionalInt longest = relation.hasShortRows() ? OptionalInt.empty() : OptionalInt.of(scope.maxValueBytes());
            Optional<Rows> asStored = dialect.queryAsStored(session.connection(), columns, from, longest);
            if (asStored.isPresent()) {
                return asStored.get();
            }
        }
        Sql select = Sql.of("SELECT " + selectList(dialect, Field::sql));
        return dialect.query(session.connection(), select.plus(from));
    }

    /**
     * With {@code reportsDeletes}, a column after the fields is 1 for a deleted row. Returns the number of rows.
     * On failure they are not closed, since that would drain them; the connection is cut instead.
     */
    long read(Rows rows, boolean reportsDeletes, Consumer<Batch> consumer) throws SQLException {
        Batch batch = new Batch(Arrays.stream(writers).map(ValueWriter::vector).toArray(Vector[]::new));
        long count = 0;
        for (int size; (size = rows.nextBlock(Math.min(largestBlock, Batch.CAPACITY - batch.rows()))) > 0; ) {
            int first = batch.rows();
            Set<Integer> bad = readValues(rows, size, first, count);
            endRows(rows, size, reportsDeletes, batch);
            bad.forEach(row -> batch.setRejected(first + row));
            count += size;
            if (batch.isFull()) {
                consumer.accept(batch);
                batch.clear();
            }
        }
        rows.close();
        consumer.accept(batch);
        return count;
    }

    /** Returns which of the block's rows cannot land. */
    private Set<Integer> readValues(Rows rows, int size, int inBatch, long inSlice) throws SQLException {
        int column = 0;
        try {
            for (; column < writers.length; column++) {
                if (skipped[column]) {
                    for (int row = 0; row < size; row++) {
                        writers[column].putNull();
                    }
                } else {
                    rows.readBlock(column, wires[column], writers[column]);
                }
            }
            return Set.of();
        } catch (ValueDoesNotFitException doesNotFit) {
            Map<Integer, Map<Integer, BadValue>> bad = finishBlock(rows, size, inBatch, column, doesNotFit);
            bad.forEach(
                    (row, badValues) -> scope.badRows().accept(describe(inBatch + row, inSlice + row + 1, badValues)));
            return bad.keySet();
        }
    }

    /** A value that does not fit, with its text if that can be had. */
    private record BadValue(
            ValueDoesNotFitException cause, @Nullable String text) {}

    /** Goes on a value at a time from the first that does not fit. Each such becomes NULL, and is returned by its row and column. */
    private Map<Integer, Map<Integer, BadValue>> finishBlock(
            Rows rows, int size, int inBatch, int firstColumn, ValueDoesNotFitException first) throws SQLException {
        Map<Integer, Map<Integer, BadValue>> bad = new TreeMap<>();
        ValueDoesNotFitException cause = first;
        for (int column = firstColumn; column < writers.length; column++) {
            for (int row = writers[column].vector().size() - inBatch; row < size; row++) {
                rows.pointAt(row);
                cause = cause != null ? cause : tryReading(rows, column);
                if (cause != null) {
                    bad.computeIfAbsent(row, any -> new TreeMap<>())
                            .put(column, new BadValue(cause, asText(rows, column)));
                    writers[column].putNull();
                    cause = null;
                }
            }
        }
        return bad;
    }

    private @Nullable ValueDoesNotFitException tryReading(Rows rows, int column) throws SQLException {
        try {
            if (skipped[column]) {
                writers[column].putNull();
            } else {
                rows.read(column, wires[column], writers[column]);
            }
            return null;
        } catch (ValueDoesNotFitException e) {
            return e;
        }
    }

    /** A value that was streamed cannot be read twice. */
    private @Nullable String asText(Rows rows, int column) {
        try {
            ValueWriter text = new ValueWriter(TypeOverride.exactly(ColumnType.STRING), scope.maxValueBytes());
            rows.read(column, wires[column], text);
            return Values.string(text.vector(), 0);
        } catch (ValueDoesNotFitException | SQLException e) {
            return "(unreadable)";
        }
    }

    private void endRows(Rows rows, int size, boolean reportsDeletes, Batch batch) throws SQLException {
        if (marks != null && !reportsDeletes) {
            batch.endRows(size, marks);
            return;
        }
        for (int row = 0; row < size; row++) {
            rows.pointAt(row);
            boolean deleted = reportsDeletes && "1".equals(rows.text(writers.length, WireFormat.INTEGER));
            batch.endRow(mark(rows, batch.rows()), deleted);
        }
    }

    private long mark(Rows rows, int row) throws SQLException {
        if (watermark < 0) {
            return markWithoutColumn;
        }
        ColumnType type = relation.fields().get(watermark).mapping().type();
        if (rawWatermark == null) {
            return Watermark.markOf(type, writers[watermark].vector(), row);
        }
        try {
            rawWatermark.vector().clear();
            rows.read(watermark, wires[watermark], rawWatermark);
            return Watermark.markOf(type, rawWatermark.vector(), 0);
        } catch (ValueDoesNotFitException irregular) {
            return Batch.UNDATED;
        }
    }

    private BadRow describe(int row, long number, Map<Integer, BadValue> badValues) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        for (int column = 0; column < writers.length; column++) {
            Field field = relation.fields().get(column);
            if (!scope.concealed().contains(field.name())) {
                BadValue badValue = badValues.get(column);
                values.put(
                        field.name(),
                        badValue != null
                                ? badValue.text
                                : Values.text(field.target().type(), writers[column].vector(), row));
            }
        }
        Map.Entry<Integer, BadValue> first = badValues.entrySet().iterator().next();
        Message location = relation.keys().isEmpty()
                ? Message.of("row " + number + " of its slice")
                : BadRow.keyAmong(values, relation.keyNames());
        return BadRow.of(
                first.getValue().cause, relation.fields().get(first.getKey()).name(), location, values);
    }
}
