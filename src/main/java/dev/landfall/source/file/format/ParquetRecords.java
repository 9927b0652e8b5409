package dev.landfall.source.file.format;

import static java.util.stream.Collectors.joining;

import dev.landfall.data.ColumnType;
import dev.landfall.data.DuckTypes;
import dev.landfall.util.Failure;
import dev.landfall.util.duckdb.DuckDb;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Parquet file, through DuckDB. Values cross as its exact text, so no calendar or zone of Java's touches them. */
final class ParquetRecords implements Records {
    /** DuckDB hands over this many rows at once, however long they are. */
    private static final int CHUNK_ROWS = 2048;

    private static final long CHUNK_BYTES = 16 << 20;
    private static final String POSITION = "file_row_number";

    private record Field(StatedType stated, Cells.Form form, String select) {}

    private final DuckDb duck;
    private final Path file;
    private final List<String> names = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();
    private final Cells cells = new Cells();
    private final Deque<String> ranges = new ArrayDeque<>();

    /** Arrow's columns of only nulls, which DuckDB calls integers. */
    private final Set<Integer> untyped = new HashSet<>();

    private @Nullable ResultSet rows;

    private ParquetRecords(DuckDb duck, Path file) throws SQLException {
        this.duck = duck;
        this.file = file;
        // Rows are taken in order anyway, and each thread would hold pages of its own.
        duck.execute("SET threads = 1");
        refuseWideDecimals();
        Map<Integer, ChronoUnit> units = duck
                .column("SELECT decode(value) FROM parquet_kv_metadata(%s) WHERE key = 'ARROW:schema'"
                        .formatted(DuckDb.path(file)))
                .stream()
                .findFirst()
                .map(ArrowDurations::in)
                .orElse(Map.of());
        List<String> nulls = duck.column("SELECT name FROM parquet_schema(%s) WHERE logical_type LIKE 'NullType%%'"
                .formatted(DuckDb.path(file)));
        duck.describe(source()).forEach((name, type) -> {
            if (nulls.contains(name)) {
                untyped.add(names.size());
            }
            fields.add(field(DuckDb.identifier(name), type, units.get(names.size())));
            names.add(SourceFile.tidy(name));
        });
        if (names.size() > Limits.COLUMNS) {
            throw Limits.manyColumns(0);
        }
    }

    static ParquetRecords open(Path file) {
        try {
            DuckDb duck = new DuckDb();
            try {
                return new ParquetRecords(duck, file);
            } catch (SQLException | BadFileException e) {
                duck.close();
                throw e instanceof SQLException fault ? explain(fault, file, 0) : (BadFileException) e;
            }
        } catch (SQLException e) {
            throw new Failure("Cannot start DuckDB, which reads Parquet: " + DuckDb.reason(e), e);
        }
    }

    private String source() {
        return " FROM " + DuckDb.readParquet(List.of(file));
    }

    /** DuckDB would give other numbers for them. */
    private void refuseWideDecimals() throws SQLException {
        for (String name : duck.column("SELECT name FROM parquet_schema(%s) WHERE precision > %d"
                .formatted(DuckDb.path(file), ColumnType.MAX_PRECISION))) {
            throw new BadFileException(
                            "Its decimal precision is over 38 digits, which is the most that Fabric has. Write it with fewer, or as text.")
                    .in("'" + name + "'");
        }
    }

    private static Field field(String column, String duckType, @Nullable ChronoUnit unit) {
        ColumnType type = DuckTypes.landing(duckType);
        String asText = column + "::VARCHAR";
        if (unit != null && type.equals(ColumnType.LONG)) {
            return new Field(new StatedType(ColumnType.STRING, unit), Cells.Form.NUMBER, asText);
        }
        StatedType stated = new StatedType(type, null);
        return switch (type.kind()) {
            case BOOLEAN -> new Field(stated, Cells.Form.BOOLEAN, asText);
            case INT, LONG, DECIMAL -> new Field(stated, Cells.Form.NUMBER, asText);
            case FLOAT, DOUBLE ->
                new Field(
                        stated,
                        Cells.Form.FLOATING,
                        "replace(replace(replace(" + column
                                + "::DOUBLE::VARCHAR, 'inf', 'Infinity'), '-nan', 'nan'), 'nan', 'NaN')");
            case BINARY -> new Field(stated, Cells.Form.HEX, "hex(" + column + ")");
            case STRING, DATE, TIMESTAMP ->
                new Field(
                        stated,
                        Cells.Form.TEXT,
                        DuckTypes.isNested(duckType) ? "to_json(" + column + ")::VARCHAR" : asText);
        };
    }

    /** Conditions that divide the file, so that long rows come a few at a time. */
    private void divide() throws SQLException {
        String size = fields.stream()
                .filter(field -> field.stated.type().kind() == ColumnType.Kind.STRING || field.form == Cells.Form.HEX)
                .map(field -> " + coalesce(strlen(%s), 0)".formatted(field.select))
                .collect(joining());
        // A column of that name would hide the position.
        if (size.isEmpty() || names.stream().anyMatch(POSITION::equalsIgnoreCase)) {
            ranges.add("true");
            return;
        }
        long from = 0;
        for (String heavy : duck.column(
                "SELECT n // %1$d * %1$d || ' ' || max(size) FROM (SELECT %2$s AS n, 0%3$s AS size%4$s) GROUP BY n // %1$d HAVING sum(size) > %5$d ORDER BY n // %1$d"
                        .formatted(CHUNK_ROWS, POSITION, size, source(), CHUNK_BYTES))) {
            long[] chunk =
                    Stream.of(heavy.split(" ")).mapToLong(Long::parseLong).toArray();
            long step = Math.max(1, CHUNK_BYTES / chunk[1]);
            for (long to = chunk[0];
                    from < chunk[0] + CHUNK_ROWS;
                    from = to, to = Math.min(to + step, chunk[0] + CHUNK_ROWS)) {
                if (to > from) {
                    ranges.add("%1$s >= %2$d AND %1$s < %3$d".formatted(POSITION, from, to));
                }
            }
        }
        ranges.add(POSITION + " >= " + from);
    }

    @Override
    public @Nullable Cells next() {
        try {
            if (rows == null) {
                divide();
            }
            while (rows == null || !rows.next()) {
                if (ranges.isEmpty()) {
                    return null;
                } else if (rows != null) {
                    rows.getStatement().close();
                }
                rows = duck.connection()
                        .createStatement()
                        .executeQuery(fields.stream()
                                .map(Field::select)
                                .collect(joining(", ", "SELECT ", source() + " WHERE " + ranges.remove())));
            }
            cells.begin(cells.line + 1);
            for (int column = 0; column < fields.size(); column++) {
                String text = rows.getString(column + 1);
                if (text != null) {
                    cells.add(column, fields.get(column).form, text);
                }
            }
            return cells;
        } catch (SQLException e) {
            throw explain(e, file, cells.line);
        }
    }

    private static BadFileException explain(SQLException error, Path file, long row) {
        String reason = DuckDb.reason(error).replace(file.toString(), "the file");
        if (reason.matches("(?i).*(magic bytes|too small to be|footer length).*")) {
            return new BadFileException("This is not a whole Parquet file. Supply all of it.");
        } else if (reason.startsWith("Out of Memory")) {
            return new BadFileException(
                    row,
                    "Its pages need more than the 400 MiB that reading Parquet may take. Write it with smaller pages or row groups.");
        } else if (reason.contains("compression codec")) {
            return new BadFileException(
                    row,
                    "It uses a codec that cannot be read, such as Hadoop's LZ4 or LZO. Write it with Snappy, ZSTD, gzip, Brotli or LZ4_RAW.");
        }
        // The reason can quote a row.
        return new BadFileException(
                        row, "DuckDB cannot read it, for the reason shown. Write it again, or with other settings.")
                .holding(reason.replaceFirst("^[\\w ]+ Error: ", ""));
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public Optional<StatedType> typeOf(int column) {
        return untyped.contains(column) ? Optional.empty() : Optional.of(fields.get(column).stated);
    }

    @Override
    public void close() throws IOException {
        try {
            duck.close();
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
