package dev.landfall.data;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Columns in order, and the names of the key columns. A table with no keys is append-only. */
public record Schema(List<Column> columns, List<String> keys) {

    public Schema {
        columns = List.copyOf(columns);
        keys = List.copyOf(keys);
    }

    public boolean keyed() {
        return !keys.isEmpty();
    }

    public List<String> names() {
        return columns.stream().map(Column::name).toList();
    }

    public int indexOf(String name) {
        for (int index = 0; index < columns.size(); index++) {
            if (columns.get(index).name().equals(name)) {
                return index;
            }
        }
        return -1;
    }

    public ColumnType type(int index) {
        return columns.get(index).type();
    }

    public int[] keyIndexes() {
        return keys.stream().mapToInt(this::indexOf).toArray();
    }

    public Schema withFirstKeys(int count) {
        return new Schema(columns, keys.subList(0, count));
    }

    public Schema onlyKeys() {
        return new Schema(Arrays.stream(keyIndexes()).mapToObj(columns::get).toList(), keys);
    }

    /** With more columns at its end. */
    public Schema plus(List<Column> more) {
        return new Schema(Stream.concat(columns.stream(), more.stream()).toList(), keys);
    }

    public Vector[] newVectors() {
        return columns.stream().map(column -> Vector.of(column.type())).toArray(Vector[]::new);
    }

    /** The key of one row as users write it, such as {@code id=7, region=EU}. */
    public String describeKey(Vector[] vectors, int row) {
        return Arrays.stream(keyIndexes())
                .mapToObj(key -> columns.get(key).name() + "=" + Values.display(type(key), vectors[key], row))
                .collect(joining(", "));
    }
}
