package dev.landfall.source.jdbc;

import static java.util.stream.Collectors.joining;

import dev.landfall.data.ColumnType;
import dev.landfall.data.TypeOverride;
import dev.landfall.data.Watermark;
import dev.landfall.source.jdbc.dialect.ColumnMapping;
import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.source.jdbc.dialect.SourceColumn;
import dev.landfall.source.jdbc.dialect.Sql;
import dev.landfall.source.jdbc.dialect.WireFormat;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * A column that can be read.
 *
 * @param sql its quoted name
 * @param target the type that it lands as
 */
record Field(String name, String sql, SourceColumn source, ColumnMapping mapping, TypeOverride target) {
    private static final int MICROSECOND_DIGITS = 6;

    /** Aliased, or ORDER BY could take a column's name for its converted value in the select list. */
    static Sql selectAliased(List<Field> fields, Function<Field, String> value) {
        return Sql.of(IntStream.range(0, fields.size())
                .mapToObj(index -> value.apply(fields.get(index)) + " AS landfall_" + index)
                .collect(joining(", ", "SELECT ", "")));
    }

    Field with(ColumnMapping other) {
        return new Field(name, sql, source, other, target);
    }

    Sql compare(String operator, String value) {
        return Sql.of(sql + " " + operator + " ").plus(mapping.value(value));
    }

    /** Its value in a select list, cut off after {@code length} units if it can be long. */
    String select(Dialect dialect, long length) {
        String value = mapping.selectOf(sql);
        return mapping.wire().isLong() ? dialect.clip(value, length) : value;
    }

    /** Throws {@link IllegalArgumentException} for a value outside the order, such as infinity. */
    Watermark parseWatermark(String text) {
        return Watermark.parse(
                mapping.watermark().orElseThrow(), mapping.wire() == WireFormat.BYTES ? "0x" + text : text);
    }

    String unordered() {
        return mapping.unordered(sql);
    }

    boolean spellsNumbers() {
        return mapping.wire() == WireFormat.DECIMAL && target.type().equals(ColumnType.STRING);
    }

    boolean keepsType() {
        return target.type().equals(mapping.type());
    }

    /** Whether distinct source values are certain to stay distinct. Times lose digits below a microsecond. */
    boolean landsExactly() {
        return keepsType() && !target.type().equals(ColumnType.TIMESTAMP);
    }

    /** Whether values on two sides of a cut stay distinct. Unlike {@link #landsExactly}, it trusts a time's declared digits. */
    boolean keepsEveryDigit() {
        return landsExactly() || (keepsType() && source.scale() <= MICROSECOND_DIGITS);
    }
}
