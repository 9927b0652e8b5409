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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Parquet file, through DuckDB. Values cross as its exact text, so no calendar or zone of Java's touches them. */
final class ParquetRecords implements Records {
    private record Field(ColumnType type, Cells.Form form, String select) {}

    private final DuckDb duck;
    private final List<String> names = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();
    private final ResultSet rows;
    private final Cells cells = new Cells();

    private ParquetRecords(DuckDb duck, Path file) throws SQLException {
        this.duck = duck;
        String source = " FROM " + DuckDb.readParquet(List.of(file));
        duck.describe(source).forEach((name, type) -> {
            Field field = field(type);
            names.add(SourceFile.tidy(name));
            fields.add(new Field(field.type, field.form, field.select.replace("{}", DuckDb.identifier(name))));
        });
        if (names.size() > Limits.COLUMNS) {
            throw Limits.manyColumns(0);
        }
        rows = duck.connection()
                .createStatement()
                .executeQuery(fields.stream().map(Field::select).collect(joining(", ", "SELECT ", source)));
    }

    static ParquetRecords open(Path file) throws IOException {
        try {
            DuckDb duck = new DuckDb();
            try {
                return new ParquetRecords(duck, file);
            } catch (SQLException | BadFileException e) {
                duck.close();
                throw e instanceof BadFileException bad ? bad : damaged(0);
            }
        } catch (SQLException e) {
            throw new Failure("Cannot start DuckDB, which reads Parquet: " + DuckDb.reason(e), e);
        }
    }

    private static Field field(String duckType) {
        ColumnType type = DuckTypes.landing(duckType);
        String asText = "{}::VARCHAR";
        return switch (type.kind()) {
            case BOOLEAN -> new Field(type, Cells.Form.BOOLEAN, asText);
            case INT, LONG, DECIMAL -> new Field(type, Cells.Form.NUMBER, asText);
            case FLOAT, DOUBLE ->
                new Field(
                        type,
                        Cells.Form.FLOATING,
                        "replace(replace(replace({}::DOUBLE::VARCHAR, 'inf', 'Infinity'), '-nan', 'nan'), 'nan', 'NaN')");
            case BINARY -> new Field(type, Cells.Form.HEX, "hex({})");
            case STRING, DATE, TIMESTAMP ->
                new Field(type, Cells.Form.TEXT, DuckTypes.isNested(duckType) ? "to_json({})::VARCHAR" : asText);
        };
    }

    private static BadFileException damaged(long row) {
        return new BadFileException(row, "This is not a whole Parquet file. Drop it again.");
    }

    @Override
    public @Nullable Cells next() {
        try {
            if (!rows.next()) {
                return null;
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
            throw damaged(cells.line + 1);
        }
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public Optional<ColumnType> typeOf(int column) {
        return Optional.of(fields.get(column).type);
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
