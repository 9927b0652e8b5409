package dev.landfall.target.query;

import static dev.landfall.util.duckdb.DuckDb.identifier;
import static java.util.stream.Collectors.joining;

import dev.landfall.data.Batch;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.LongVector;
import dev.landfall.data.Schema;
import dev.landfall.data.ValueWriter;
import dev.landfall.data.Vector;
import dev.landfall.util.duckdb.DuckDb;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Turns a DuckDB query into batches. Dates and times cross as numbers, which no calendar can alter. */
public final class DuckRows {
    private DuckRows() {}

    public static void read(DuckDb duck, String select, Schema schema, Consumer<Batch> consumer) throws SQLException {
        Set<String> present = duck.describe(select).keySet();
        String columns = schema.columns().stream()
                .map(column -> present.contains(column.name()) ? selected(column) : "NULL")
                .collect(joining(", "));
        ValueWriter[] writers = schema.columns().stream()
                .map(column -> new ValueWriter(column.type()))
                .toArray(ValueWriter[]::new);
        Batch batch = new Batch(Stream.of(writers).map(ValueWriter::vector).toArray(Vector[]::new));
        try (Statement statement = duck.connection().createStatement();
                ResultSet rows = statement.executeQuery("SELECT " + columns + " FROM (" + select + ")")) {
            while (rows.next()) {
                for (int index = 0; index < writers.length; index++) {
                    put(rows, index + 1, schema.type(index), writers[index]);
                }
                batch.endRow(Batch.UNDATED, false);
                if (batch.isFull()) {
                    consumer.accept(batch);
                    batch.clear();
                }
            }
        }
        consumer.accept(batch);
    }

    private static String selected(Column column) {
        String name = identifier(column.name());
        return switch (column.type().kind()) {
            case DATE -> name + " - DATE '1970-01-01'";
            case TIMESTAMP -> "epoch_us(" + name + ")";
            default -> name;
        };
    }

    private static void put(ResultSet rows, int position, ColumnType type, ValueWriter to) throws SQLException {
        Object value = type.kind() == ColumnType.Kind.BINARY ? rows.getBytes(position) : rows.getObject(position);
        if (value == null) {
            to.putNull();
            return;
        }
        switch (type.kind()) {
            case BOOLEAN -> to.putBoolean((Boolean) value);
            case INT, LONG, DATE, TIMESTAMP -> ((LongVector) to.vector()).add(((Number) value).longValue());
            case FLOAT -> to.putFloat((Float) value);
            case DOUBLE -> to.putDouble((Double) value);
            case DECIMAL -> to.putDecimal((BigDecimal) value);
            case STRING -> to.putString((String) value);
            case BINARY -> to.putBytes((byte[]) value, 0, ((byte[]) value).length);
        }
    }
}
