package dev.landfall.parquet;

import dev.landfall.table.BytesVector;
import dev.landfall.table.ColumnType;
import dev.landfall.table.LongVector;
import dev.landfall.table.Vector;
import java.util.Arrays;
import org.apache.parquet.column.ColumnWriter;
import org.apache.parquet.io.api.Binary;

/** Moves values of one column from vectors into the open row group. */
final class ColumnEncoder {
    private final ColumnType.Kind kind;
    private final ColumnWriter writer;
    private final int definitionLevel;
    private final byte[] decimal;

    ColumnEncoder(ColumnType type, ColumnWriter writer, int definitionLevel) {
        this.kind = type.kind();
        this.writer = writer;
        this.definitionLevel = definitionLevel;
        this.decimal = new byte[ParquetSchema.decimalBytes(type.precision())];
    }

    /** Returns roughly how many bytes the value takes before compression. */
    int write(Vector vector, int row) {
        if (vector.isNull(row)) {
            if (definitionLevel == 0) {
                throw new IllegalArgumentException("NULL in a key column would corrupt the file");
            }
            writer.writeNull(0, 0);
            return 1;
        }
        if (vector instanceof BytesVector bytes) {
            write(bytes.data(), bytes.offset(row), bytes.length(row));
            return bytes.length(row) + Integer.BYTES;
        }
        write(((LongVector) vector).get(row));
        return Long.BYTES;
    }

    private void write(long value) {
        switch (kind) {
            case BOOLEAN -> writer.write(value != 0, 0, definitionLevel);
            case INT, DATE -> writer.write((int) value, 0, definitionLevel);
            case FLOAT -> writer.write(Float.intBitsToFloat((int) value), 0, definitionLevel);
            case DOUBLE -> writer.write(Double.longBitsToDouble(value), 0, definitionLevel);
            case DECIMAL -> {
                for (int i = 0; i < decimal.length; i++) {
                    decimal[decimal.length - 1 - i] = (byte) (value >> (i * Byte.SIZE));
                }
                writer.write(Binary.fromReusedByteArray(decimal), 0, definitionLevel);
            }
            default -> writer.write(value, 0, definitionLevel);
        }
    }

    private void write(byte[] data, int offset, int length) {
        if (kind == ColumnType.Kind.DECIMAL) {
            int padding = decimal.length - length;
            Arrays.fill(decimal, 0, padding, (byte) (data[offset] < 0 ? -1 : 0));
            System.arraycopy(data, offset, decimal, padding, length);
            writer.write(Binary.fromReusedByteArray(decimal), 0, definitionLevel);
        } else {
            writer.write(Binary.fromReusedByteArray(data, offset, length), 0, definitionLevel);
        }
    }
}
