package dev.landfall.source.jdbc.dialect;

import dev.landfall.table.Times;
import dev.landfall.table.ValueWriter;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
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
    private static final int[] POWERS_OF_TEN = {1, 10, 100, 1000};

    private final CopyOut copy;
    private ByteBuffer row = ByteBuffer.allocate(0);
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
        row = ByteBuffer.wrap(message);
        int position = started ? 0 : HEADER_BYTES + Integer.BYTES + row.getInt(HEADER_BYTES);
        started = true;
        int fields = row.getShort(position);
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
            position = offsets[field] + Math.max(row.getInt(position), 0);
        }
        return true;
    }

    @Override
    public void read(int column, Wire wire, ValueWriter to) {
        int at = offsets[column];
        int length = row.getInt(at - Integer.BYTES);
        if (length < 0) {
            to.putNull();
            return;
        }
        switch (wire) {
            case BOOLEAN -> to.putBoolean(row.get(at) != 0);
            case INTEGER -> to.putLong(integer(at, length));
            case FLOAT -> to.putFloat(row.getFloat(at));
            case DOUBLE -> to.putDouble(row.getDouble(at));
            case DECIMAL -> putNumeric(at, to);
            case TEXT, LONG_TEXT -> to.putUtf8(row.array(), at, length);
            case BYTES, LONG_BYTES -> to.putBytes(row.array(), at, length);
            case DATE -> putDate(row.getInt(at), to);
            case LOCAL_TIME, UTC_TIME -> putTimestamp(row.getLong(at), wire == Wire.UTC_TIME, to);
        }
    }

    private long integer(int at, int length) {
        return switch (length) {
            case Short.BYTES -> row.getShort(at);
            case Integer.BYTES -> row.getInt(at);
            default -> row.getLong(at);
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
        int digits = Short.toUnsignedInt(row.getShort(at));
        int weight = row.getShort(at + 2);
        int sign = Short.toUnsignedInt(row.getShort(at + 4));
        int scale = row.getShort(at + 6);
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
            to.putDecimal(signum * unscaled / POWERS_OF_TEN[fractionDigits * 4 - scale], scale);
            return;
        }
        BigInteger unscaled = BigInteger.ZERO;
        for (int index = 0; index < digits; index++) {
            unscaled = unscaled.multiply(BigInteger.valueOf(NUMERIC_BASE)).add(BigInteger.valueOf(digit(at, index)));
        }
        BigDecimal value = new BigDecimal(signum < 0 ? unscaled.negate() : unscaled, (digits - weight - 1) * 4);
        to.putDecimal(value.setScale(scale, RoundingMode.UNNECESSARY));
    }

    private int digit(int at, int index) {
        return row.getShort(at + 8 + index * Short.BYTES);
    }

    @Override
    public void close() {}
}
