package dev.landfall.load;

import static java.util.Objects.requireNonNull;

import dev.landfall.data.Schema;
import dev.landfall.data.Spool;
import dev.landfall.data.Values;
import dev.landfall.data.Vector;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.stream.IntStream;

/** The values of a parent's rows as text, on the temporary disk. */
record ParentRows(Schema schema, Spool spool, List<Spool.Frame> frames) implements Iterable<List<String>> {

    @Override
    public Iterator<List<String>> iterator() {
        Iterator<Spool.Frame> rest = frames.iterator();
        Deque<List<String>> rows = new ArrayDeque<>();
        return new Iterator<>() {
            @Override
            public boolean hasNext() {
                while (rows.isEmpty() && rest.hasNext()) {
                    rows.addAll(read(rest.next()));
                }
                return !rows.isEmpty();
            }

            @Override
            public List<String> next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return rows.remove();
            }
        };
    }

    private List<List<String>> read(Spool.Frame frame) {
        List<Vector> columns = List.of(schema.newVectors());
        try (Spool.Handle handle = spool.open()) {
            handle.read(frame, columns);
        }
        return IntStream.range(0, frame.rows())
                .mapToObj(row -> columns.stream()
                        .map(column -> requireNonNull(Values.string(column, row)))
                        .toList())
                .toList();
    }
}
