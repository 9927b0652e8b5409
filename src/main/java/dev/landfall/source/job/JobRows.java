package dev.landfall.source.job;

import dev.landfall.data.BadRow;
import dev.landfall.data.Batch;
import dev.landfall.data.ColumnType;
import dev.landfall.data.ReadScope;
import dev.landfall.data.ValueDoesNotFitException;
import dev.landfall.data.ValueWriter;
import dev.landfall.data.Values;
import dev.landfall.data.Vector;
import dev.landfall.data.Watermark;
import dev.landfall.source.file.format.PlainCsv;
import dev.landfall.util.Failure;
import dev.landfall.util.Message;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a job's rows into batches. Not thread-safe. */
final class JobRows {
    private final JobTable table;
    private final ReadScope scope;
    private final Consumer<Batch> consumer;
    private final List<JobTable.Field> fetched;
    private final ValueWriter[] writers;

    /** Each field's place in a row, or -1. */
    private final int[] places;

    private final boolean[] textKeys;
    private final Batch batch;
    private final int markPlace;
    private final int deletedPlace;
    private final ColumnType markType;
    private final ValueWriter mark;

    JobRows(JobTable table, ReadScope scope, Consumer<Batch> consumer) {
        this.table = table;
        this.scope = scope;
        this.consumer = consumer;
        this.fetched = table.fetched(scope);
        this.writers = table.fields().stream()
                .map(field -> new ValueWriter(field.target(), scope.maxValueBytes()))
                .toArray(ValueWriter[]::new);
        this.places = table.fields().stream().mapToInt(fetched::indexOf).toArray();
        this.textKeys = new boolean[writers.length];
        table.keys()
                .forEach(key -> textKeys[table.fields().indexOf(key)] =
                        key.target().type().equals(ColumnType.STRING));
        this.batch = new Batch(Stream.of(writers).map(ValueWriter::vector).toArray(Vector[]::new));
        this.markPlace = table.watermark() == null ? -1 : fetched.indexOf(table.watermark());
        this.deletedPlace = table.deleted() == null ? -1 : fetched.indexOf(table.deleted());
        this.markType = markPlace < 0 ? ColumnType.LONG : fetched.get(markPlace).own();
        this.mark = new ValueWriter(markType);
    }

    List<String> names() {
        return fetched.stream().map(JobTable.Field::name).toList();
    }

    void add(PlainCsv row) {
        BadRow bad = null;
        for (int column = 0; column < writers.length; column++) {
            try {
                if (places[column] < 0) {
                    writers[column].putNull();
                } else if (textKeys[column]) {
                    // A key cannot be NULL, and M3 has blank parts in many of its keys.
                    writers[column].putString(row.text(places[column]));
                } else {
                    row.put(places[column], writers[column]);
                }
            } catch (ValueDoesNotFitException doesNotFit) {
                bad = bad != null
                        ? bad
                        : BadRow.of(doesNotFit, table.fields().get(column).name(), locate(row), valuesOf(row));
                writers[column].putNull();
            }
        }
        if (bad == null) {
            batch.endRow(markOf(row), isDeleted(row));
        } else {
            scope.badRows().accept(bad);
            batch.endRejectedRow();
        }
        if (batch.isFull()) {
            flush();
        }
    }

    void flush() {
        consumer.accept(batch);
        batch.clear();
    }

    private long markOf(PlainCsv row) {
        if (markPlace < 0) {
            return Batch.UNDATED;
        }
        try {
            mark.vector().clear();
            row.put(markPlace, mark);
            return Watermark.markOf(markType, mark.vector(), 0);
        } catch (ValueDoesNotFitException irregular) {
            return Batch.UNDATED;
        }
    }

    private boolean isDeleted(PlainCsv row) {
        String flag = deletedPlace < 0 ? "" : row.text(deletedPlace);
        return !flag.isEmpty()
                && Values.truth(flag)
                        .orElseThrow(() -> new Failure(
                                Message.format(
                                        "Column '%s' at %s: it is neither true nor false. Name the real flag in deletedFlag.",
                                        fetched.get(deletedPlace).name(), locate(row)),
                                null));
    }

    private Message locate(PlainCsv row) {
        return table.keys().isEmpty()
                ? Message.of("a row")
                : BadRow.keyAmong(
                        valuesOf(row),
                        table.keys().stream().map(JobTable.Field::name).toList());
    }

    private Map<String, @Nullable String> valuesOf(PlainCsv row) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        IntStream.range(0, fetched.size())
                .forEach(place -> values.put(fetched.get(place).name(), row.text(place)));
        values.keySet().removeAll(scope.concealed());
        return values;
    }
}
