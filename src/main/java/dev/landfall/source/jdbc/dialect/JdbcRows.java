package dev.landfall.source.jdbc.dialect;

import dev.landfall.data.ValueWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Rows through the driver's typed getters. */
sealed class JdbcRows implements Rows permits CursorRows, MariaDbRows, GenericRows {
    private static final int CHUNK = 2048;

    final ResultSet result;

    private final Statement statement;

    private final char[] chunk = new char[CHUNK];
    private @Nullable BitSet lobs;

    JdbcRows(PreparedStatement statement) throws SQLException {
        this.statement = statement;
        this.result = statement.executeQuery();
    }

    static PreparedStatement prepare(Connection connection, Sql sql, int fetchSize) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql.text());
        statement.setFetchSize(fetchSize);
        for (int index = 0; index < sql.parameters().size(); index++) {
            sql.parameters().get(index).bind(statement, index + 1);
        }
        return statement;
    }

    @Override
    public boolean next() throws SQLException {
        return result.next();
    }

    @Override
    public void read(int column, WireFormat wire, ValueWriter to) throws SQLException {
        try {
            if (!put(column + 1, wire, to)) {
                to.putNull();
            }
        } catch (IOException e) {
            throw new SQLException(e.getMessage(), "08006", e);
        }
    }

    /** False for NULL. */
    private boolean put(int position, WireFormat wire, ValueWriter to) throws SQLException, IOException {
        switch (wire) {
            case BOOLEAN -> {
                boolean value = result.getBoolean(position);
                if (result.wasNull()) {
                    return false;
                }
                to.putBoolean(value);
            }
            case INTEGER -> {
                long value = result.getLong(position);
                if (result.wasNull()) {
                    return false;
                }
                to.putLong(value);
            }
            case FLOAT -> {
                float value = result.getFloat(position);
                if (result.wasNull()) {
                    return false;
                }
                to.putFloat(value);
            }
            case DOUBLE -> {
                double value = result.getDouble(position);
                if (result.wasNull()) {
                    return false;
                }
                to.putDouble(value);
            }
            default -> {
                return putObject(position, wire, to);
            }
        }
        return true;
    }

    private boolean putObject(int position, WireFormat wire, ValueWriter to) throws SQLException, IOException {
        Object value = switch (wire) {
            case DECIMAL -> result.getBigDecimal(position);
            case BYTES -> result.getBytes(position);
            case LONG_TEXT -> isLob(position) ? clob(position, to) : longText(result.getCharacterStream(position), to);
            case LONG_BYTES -> isLob(position) ? blob(position, to) : longBytes(result.getBinaryStream(position), to);
            case DATE -> result.getObject(position, LocalDate.class);
            case LOCAL_TIME, UTC_TIME -> result.getObject(position, LocalDateTime.class);
            default -> result.getString(position);
        };
        if (value instanceof String text) {
            to.putString(text);
        } else if (value instanceof BigDecimal number) {
            to.putDecimal(number);
        } else if (value instanceof LocalDateTime time) {
            to.putTimestamp(time.toEpochSecond(ZoneOffset.UTC), time.getNano(), wire == WireFormat.UTC_TIME);
        } else if (value instanceof LocalDate date) {
            to.putDate(date.toEpochDay());
        } else if (value instanceof byte[] bytes) {
            to.putBytes(bytes, 0, bytes.length);
        }
        return value != null;
    }

    private boolean isLob(int position) throws SQLException {
        if (lobs == null) {
            ResultSetMetaData metadata = result.getMetaData();
            lobs = new BitSet();
            for (int each = 1; each <= metadata.getColumnCount(); each++) {
                int type = metadata.getColumnType(each);
                lobs.set(each, type == Types.CLOB || type == Types.NCLOB || type == Types.BLOB);
            }
        }
        return lobs.get(position);
    }

    /** Oracle keeps a LOB that an expression gave in its temporary space until it is freed. */
    private @Nullable String clob(int position, ValueWriter to) throws SQLException, IOException {
        Clob lob = result.getClob(position);
        if (lob == null) {
            return null;
        }
        String text = longText(lob.getCharacterStream(), to);
        lob.free();
        return text;
    }

    private byte @Nullable [] blob(int position, ValueWriter to) throws SQLException, IOException {
        Blob lob = result.getBlob(position);
        if (lob == null) {
            return null;
        }
        byte[] bytes = longBytes(lob.getBinaryStream(), to);
        lob.free();
        return bytes;
    }

    private @Nullable String longText(@Nullable Reader in, ValueWriter to) throws IOException {
        try (in) {
            if (in == null) {
                return null;
            }
            StringBuilder text = new StringBuilder();
            for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
                to.checkLength(text.append(chunk, 0, count).length());
            }
            return text.toString();
        }
    }

    private static byte @Nullable [] longBytes(@Nullable InputStream in, ValueWriter to) throws IOException {
        try (in) {
            return in == null ? null : in.readNBytes((int) Math.min(to.maxValueBytes() + 1L, Integer.MAX_VALUE));
        }
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }
}
