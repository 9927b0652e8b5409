package dev.landfall.parquet;

import dev.landfall.data.Column;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Schema;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.schema.ColumnOrder;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** Maps a schema to the Parquet types that Fabric is known to take. */
final class ParquetSchema {
    private ParquetSchema() {}

    /** Fabric counts nullability as part of a type, so only keys are required, whatever the source says. */
    static MessageType of(Schema schema) {
        List<Type> fields = new ArrayList<>();
        for (Column column : schema.columns()) {
            Repetition repetition = schema.keys().contains(column.name()) ? Repetition.REQUIRED : Repetition.OPTIONAL;
            fields.add(field(column.type(), repetition).named(column.name()));
        }
        return new MessageType("schema", fields);
    }

    /** The fewest bytes of two's complement that hold {@code precision} digits. */
    static int decimalBytes(int precision) {
        return BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1;
    }

    private static Types.PrimitiveBuilder<PrimitiveType> field(ColumnType type, Repetition repetition) {
        return switch (type.kind()) {
            case BOOLEAN -> Types.primitive(PrimitiveTypeName.BOOLEAN, repetition);
            case INT -> Types.primitive(PrimitiveTypeName.INT32, repetition);
            case LONG -> Types.primitive(PrimitiveTypeName.INT64, repetition);
            // The library's default for floats is a newer order, by which older readers such as delta-rs refuse the
            // whole footer.
            case FLOAT -> Types.primitive(PrimitiveTypeName.FLOAT, repetition).columnOrder(ColumnOrder.typeDefined());
            case DOUBLE -> Types.primitive(PrimitiveTypeName.DOUBLE, repetition).columnOrder(ColumnOrder.typeDefined());
            case BINARY -> Types.primitive(PrimitiveTypeName.BINARY, repetition);
            case STRING -> Types.primitive(PrimitiveTypeName.BINARY, repetition).as(LogicalTypeAnnotation.stringType());
            case DATE -> Types.primitive(PrimitiveTypeName.INT32, repetition).as(LogicalTypeAnnotation.dateType());
            // Always marked as UTC: the SQL endpoint and Direct Lake cannot read a timestamp without a zone.
            case TIMESTAMP ->
                Types.primitive(PrimitiveTypeName.INT64, repetition)
                        .as(LogicalTypeAnnotation.timestampType(true, LogicalTypeAnnotation.TimeUnit.MICROS));
            case DECIMAL ->
                Types.primitive(PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY, repetition)
                        .length(decimalBytes(type.precision()))
                        .as(LogicalTypeAnnotation.decimalType(type.scale(), type.precision()));
        };
    }
}
