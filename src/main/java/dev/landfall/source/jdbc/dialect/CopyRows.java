package dev.landfall.source.jdbc.dialect;

import dev.landfall.table.Times;
import dev.landfall.table.ValueWriter;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteOrder;
import java.sql.Connection;
import java.sql.SQLException;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;

/**
 * Rows through PostgreSQL's binary COPY. The server sends them one message each, so memory holds one row. A cursor
 * would hold a whole fetch, and no fetch size suits a table whose narrow rows are followed by huge ones.
 */
final class CopyRows implements Rows {
    /** The signature and the flags; the length of an extension follows. */
    private static final int HEADER_BYTES = 15;

    private static final long EPOCH_2000_DAY = 10_957;
    private static final long MICROS_PER_SECOND = 1_000_000;
    private static final int NUMERIC_BASE = 10_000;
    private static final int NUMERIC_NEGATIVE = 0x4000;
    private static final int NUMERIC_NAN = 0xC000;
    private static final int NUMERIC_INFINITY = 0xD000;

    private static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private final CopyOut copy;
    private byte[] row = new byte[0];
    private int[] offsets = new int[0];
    private boolean started;

    CopyRows(Connection connection, String query) throws SQLException {
        copy = connection
                .unwrap(PGConnection.class)
                .getCopyAPI()
                .copyOut("COPY (" + query + ") TO STDOUT (FORMAT binary)");
    }

    @Override
    public boolean next() throws SQLException {
        byte[] message = copy.readFromCopy();
        if (message == null) {
            throw new SQLException("The result ended without its trailer", "08006");
        }
        row = message;
        int position = started ? 0 : HEADER_BYTES + Integer.BYTES + intAt(HEADER_BYTES);
        started = true;
        int fields = shortAt(position);
        if (fields < 0) {
            // Only the server's own end of the command proves that the result is complete.
            if (copy.readFromCopy() != null) {
                throw new SQLException("The result goes on after its trailer", "08P01");
            }
            return false;
        }
        if (offsets.length != fields) {
            offsets = new int[fields];
        }
        position += Short.BYTES;
        for (int field = 0; field < fields; field++) {
            offsets[field] = position + Integer.BYTES;
            position = offsets[field] + Math.max(intAt(position), 0);
        }
        return true;
    }

    @Override
    public void read(int column, Wire wire, ValueWriter to) {
        int at = offsets[column];
        int length = intAt(at - Integer.BYTES);
        if (length < 0) {
            to.putNull();
            return;
        }
        switch (wire) {
            case BOOLEAN -> to.putBoolean(row[at] != 0);
            case INTEGER -> to.putLong(integer(at, length));
            case FLOAT -> to.putFloat(Float.intBitsToFloat(intAt(at)));
            case DOUBLE -> to.putDouble(Double.longBitsToDouble(longAt(at)));
            case DECIMAL -> putNumeric(at, to);
            case TEXT, LONG_TEXT -> to.putUtf8(row, at, length);
            case BYTES, LONG_BYTES -> to.putBytes(row, at, length);
            case DATE -> putDate(intAt(at), to);
            case LOCAL_TIME, UTC_TIME -> putTimestamp(longAt(at), wire == Wire.UTC_TIME, to);
        }
    }

    private short shortAt(int at) {
        return (short) SHORTS.get(row, at);
    }

    private int intAt(int at) {
        return (int) INTS.get(row, at);
    }

    private long longAt(int at) {
        return (long) LONGS.get(row, at);
    }

    private long integer(int at, int length) {
        return switch (length) {
            case Short.BYTES -> shortAt(at);
            case Integer.BYTES -> intAt(at);
            default -> longAt(at);
        };
    }

    private static void putDate(int days, ValueWriter to) {
        if (days == Integer.MAX_VALUE || days == Integer.MIN_VALUE) {
            to.putString(days > 0 ? "infinity" : "-infinity");
        } else {
            to.putDate(days + EPOCH_2000_DAY);
        }
    }

    private static void putTimestamp(long micros, boolean zoned, ValueWriter to) {
        if (micros == Long.MAX_VALUE || micros == Long.MIN_VALUE) {
            to.putString(micros > 0 ? "infinity" : "-infinity");
        } else {
            long epochSecond = Math.floorDiv(micros, MICROS_PER_SECOND) + EPOCH_2000_DAY * Times.SECONDS_PER_DAY;
            to.putTimestamp(epochSecond, (int) Math.floorMod(micros, MICROS_PER_SECOND) * 1000, zoned);
        }
    }

    /** Four 16-bit words (digit count, weight of the first digit, sign, scale), then digits in base 10,000. */
    private void putNumeric(int at, ValueWriter to) {
        int digits = Short.toUnsignedInt(shortAt(at));
        int weight = shortAt(at + 2);
        int sign = Short.toUnsignedInt(shortAt(at + 4));
        int scale = shortAt(at + 6);
        if (sign >= NUMERIC_NAN) {
            double infinity = sign == NUMERIC_INFINITY ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
            to.putDouble(sign == NUMERIC_NAN ? Double.NaN : infinity);
            return;
        }
        int signum = sign == NUMERIC_NEGATIVE ? -1 : 1;
        int fractionDigits = (scale + 3) / 4;
        int span = weight + 1 + fractionDigits;
        if (span <= 4) {
            long unscaled = 0;
            for (int index = 0; index < span; index++) {
                unscaled = unscaled * NUMERIC_BASE + (index < digits ? digit(at, index) : 0);
            }
            to.putDecimal(signum * withoutZeros(unscaled, fractionDigits * 4 - scale), scale);
            return;
        }
        BigInteger unscaled = BigInteger.ZERO;
        for (int index = 0; index < digits; index++) {
            unscaled = unscaled.multiply(BigInteger.valueOf(NUMERIC_BASE)).add(BigInteger.valueOf(digit(at, index)));
        }
        BigDecimal value = new BigDecimal(signum < 0 ? unscaled.negate() : unscaled, (digits - weight - 1) * 4);
        to.putDecimal(value.setScale(scale, RoundingMode.UNNECESSARY));
    }

    /** Dividing by a constant is several times as quick. */
    private static long withoutZeros(long value, int zeros) {
        return switch (zeros) {
            case 0 -> value;
            case 1 -> value / 10;
            case 2 -> value / 100;
            default -> value / 1000;
        };
    }

    private int digit(int at, int index) {
        return shortAt(at + 8 + index * Short.BYTES);
    }

    @Override
    public void close() {}
}
