package dev.landfall.transform;

import static dev.landfall.util.duckdb.DuckDb.identifier;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.data.Batch;
import dev.landfall.data.BytesVector;
import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.DuckTypes;
import dev.landfall.data.LongVector;
import dev.landfall.data.RowSelection;
import dev.landfall.data.ValueDoesNotFitException;
import dev.landfall.data.ValueWriter;
import dev.landfall.data.Values;
import dev.landfall.data.Vector;
import dev.landfall.util.Failure;
import dev.landfall.util.Message;
import dev.landfall.util.duckdb.DuckDb;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.function.Function;
import java.util.stream.Stream;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBDataChunkWriter;
import org.duckdb.DuckDBFunctions;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBPreparedStatement;
import org.duckdb.DuckDBReadableVector;
import org.duckdb.DuckDBTableFunction;
import org.duckdb.DuckDBTableFunctionBindInfo;
import org.duckdb.DuckDBTableFunctionBuilder;
import org.duckdb.DuckDBTableFunctionCallInfo;
import org.duckdb.DuckDBTableFunctionInitInfo;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Has DuckDB compute some expressions for each row of a batch, which it reads through a table function. Dates and times cross as
 * numbers, which no calendar can alter. Not thread-safe.
 */
final class BatchQuery implements AutoCloseable {

    static final String ROWS = "landfall_batch";

    private final RowExpressions expressions;
    private final Function<String, Message> quoting;
    private final DuckDb duck;
    private final DuckDBPreparedStatement statement;
    private final ValueWriter[] results;
    private final RowSelection live = new RowSelection();
    private Vector[] columns = new Vector[0];
    private boolean handedOver;

    /** {@code quoting} words a reason that may show a row's values. */
    BatchQuery(RowExpressions expressions, Function<String, Message> quoting) {
        this.expressions = expressions;
        this.quoting = quoting;
        this.results = expressions.results().stream()
                .map(column -> new ValueWriter(column.type()))
                .toArray(ValueWriter[]::new);
        try {
            this.duck = newDuckDb();
            try (DuckDBTableFunctionBuilder function = DuckDBFunctions.tableFunction()) {
                function.withName(ROWS).withFunction(new Rows()).register(duck.connection());
            }
            this.statement =
                    duck.connection().prepareStatement(expressions.select()).unwrap(DuckDBPreparedStatement.class);
        } catch (SQLException e) {
            throw explain(e);
        }
    }

    /** A file that an expression read could change with nothing to show it, and leave the landed rows stale. */
    static DuckDb newDuckDb() throws SQLException {
        DuckDb duck = new DuckDb();
        duck.execute("SET threads = 1; SET enable_external_access = false");
        return duck;
    }

    /** Selects a column from {@link #ROWS}, under its own name and type. */
    static String input(int index, Column column) {
        String crossing = "c" + index;
        String value = switch (column.type().kind()) {
            case DATE -> "DATE '1970-01-01' + " + crossing + "::INTEGER";
            case TIMESTAMP -> "make_timestamp(" + crossing + ")";
            case BINARY -> "unhex(" + crossing + ")";
            default -> crossing + "::" + DuckTypes.of(column.type());
        };
        return value + " AS " + identifier(column.name());
    }

    static String output(String value, ColumnType type) {
        return switch (type.kind()) {
            case DATE -> value + " - DATE '1970-01-01'";
            // Infinity has no epoch, and must not pass for NULL.
            case TIMESTAMP ->
                "CASE WHEN isinf(%1$s) THEN %2$d ELSE epoch_us(%1$s) END".formatted(value, Long.MAX_VALUE);
            case BINARY -> "hex(" + value + ")";
            case BOOLEAN, INT -> value + "::BIGINT";
            default -> value;
        };
    }

    /** One vector for each expression, valid until the next call. A delete is not evaluated, and gets NULL. */
    Vector[] evaluate(Batch batch) {
        Stream.of(results).forEach(result -> result.vector().clear());
        columns = batch.columns();
        live.choose(batch.rows(), row -> !batch.isDeleted(row));
        handedOver = false;
        int done = 0;
        try (DuckDBChunkedResult result = statement.query()) {
            while (result.nextChunk()) {
                for (int column = 0; column < results.length; column++) {
                    take(result.chunk().vector(column), column, done);
                }
                done += (int) result.chunk().rowCount();
            }
        } catch (SQLException | DuckDBFunctions.FunctionException | IllegalStateException e) {
            throw explain(e);
        }
        if (done != live.size()) {
            throw new Failure("%s gave %d results for %d rows. Each expression must give one value for a row."
                    .formatted(expressions.step(), done, live.size()));
        }
        Stream.of(results).forEach(result -> padTo(result, batch.rows()));
        return Stream.of(results).map(ValueWriter::vector).toArray(Vector[]::new);
    }

    private void take(DuckDBReadableVector from, int column, int firstRow) {
        ValueWriter to = results[column];
        Column result = expressions.results().get(column);
        try {
            for (int at = 0; at < from.rowCount() && firstRow + at < live.size(); at++) {
                padTo(to, live.rows()[firstRow + at]);
                if (from.isNull(at)) {
                    to.putNull();
                } else {
                    take(from, at, result.type(), to);
                }
            }
        } catch (ValueDoesNotFitException e) {
            throw new Failure(
                    "%s computed a value for '%s' that does not fit %s. Mend its SQL."
                            .formatted(expressions.step(), result.name(), result.type()),
                    e);
        }
    }

    private static void take(DuckDBReadableVector from, int at, ColumnType type, ValueWriter to) {
        switch (type.kind()) {
            case BOOLEAN, INT, LONG -> to.putLong(from.getLong(at));
            case FLOAT -> to.putFloat(from.getFloat(at));
            case DOUBLE -> to.putDouble(from.getDouble(at));
            case DECIMAL -> to.putDecimal(from.getBigDecimal(at));
            case STRING -> to.putString(from.getString(at));
            case BINARY -> ((BytesVector) to.vector()).add(HexFormat.of().parseHex(from.getString(at)));
            case DATE -> to.putDate(from.getLong(at));
            case TIMESTAMP ->
                to.putTimestamp(
                        Math.floorDiv(from.getLong(at), 1_000_000),
                        Math.floorMod(from.getLong(at), 1_000_000) * 1000,
                        false);
        }
    }

    private static void padTo(ValueWriter result, int rows) {
        while (result.vector().size() < rows) {
            result.putNull();
        }
    }

    private Failure explain(Exception error) {
        return new Failure(
                Message.format(
                        "%s failed in DuckDB: %s Mend its SQL, perhaps with TRY_CAST.",
                        expressions.step(), quoting.apply(DuckDb.reason(error))),
                error);
    }

    @Override
    public void close() {
        try (duck) {
            statement.close();
        } catch (SQLException e) {
            throw explain(e);
        }
    }

    /** The rows of the batch that are not deletes. A batch is smaller than DuckDB's chunk. */
    private final class Rows implements DuckDBTableFunction<Void, Void, Void> {

        @Override
        public @Nullable Void bind(DuckDBTableFunctionBindInfo info) throws SQLException {
            // A table needs a column, even if no expression uses one.
            info.addResultColumn("landfall_row", DuckDBColumnType.BOOLEAN);
            for (int index : expressions.inputs()) {
                try (DuckDBLogicalType type = crossingAs(expressions.source().type(index))) {
                    info.addResultColumn("c" + index, type);
                }
            }
            return null;
        }

        private static DuckDBLogicalType crossingAs(ColumnType type) throws SQLException {
            return switch (type.kind()) {
                case BOOLEAN, INT, LONG, DATE, TIMESTAMP -> DuckDBLogicalType.of(DuckDBColumnType.BIGINT);
                case FLOAT -> DuckDBLogicalType.of(DuckDBColumnType.FLOAT);
                case DOUBLE -> DuckDBLogicalType.of(DuckDBColumnType.DOUBLE);
                case DECIMAL -> DuckDBLogicalType.decimal(type.precision(), type.scale());
                case STRING, BINARY -> DuckDBLogicalType.of(DuckDBColumnType.VARCHAR);
            };
        }

        @Override
        public @Nullable Void init(DuckDBTableFunctionInitInfo info) {
            return null;
        }

        @Override
        public long apply(DuckDBTableFunctionCallInfo info, DuckDBDataChunkWriter out) {
            if (handedOver) {
                return 0;
            }
            handedOver = true;
            for (int input = 0; input < expressions.inputs().size(); input++) {
                int index = expressions.inputs().get(input);
                give(columns[index], expressions.source().type(index), out.vector(input + 1L));
            }
            return live.size();
        }

        private void give(Vector from, ColumnType type, DuckDBWritableVector to) {
            if (type.kind() == ColumnType.Kind.STRING || type.kind() == ColumnType.Kind.BINARY) {
                to.setStringUtf8Batch(0, texts((BytesVector) from, type));
                return;
            }
            for (int at = 0; at < live.size(); at++) {
                int row = live.rows()[at];
                if (from.isNull(row)) {
                    to.setNull(at);
                    continue;
                }
                switch (type.kind()) {
                    case DECIMAL -> to.setBigDecimal(at, Values.decimal(type, from, row));
                    case FLOAT -> to.setFloat(at, Float.intBitsToFloat((int) ((LongVector) from).get(row)));
                    case DOUBLE -> to.setDouble(at, Double.longBitsToDouble(((LongVector) from).get(row)));
                    default -> to.setLong(at, ((LongVector) from).get(row));
                }
            }
        }

        private byte[][] texts(BytesVector from, ColumnType type) {
            byte[][] texts = new byte[live.size()][];
            for (int at = 0; at < texts.length; at++) {
                int row = live.rows()[at];
                if (!from.isNull(row)) {
                    byte[] value =
                            Arrays.copyOfRange(from.data(), from.offset(row), from.offset(row) + from.length(row));
                    texts[at] = type.kind() == ColumnType.Kind.BINARY
                            ? HexFormat.of().formatHex(value).getBytes(UTF_8)
                            : value;
                }
            }
            return texts;
        }
    }
}
