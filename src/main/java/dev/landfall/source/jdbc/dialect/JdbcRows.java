package dev.landfall.source.jdbc.dialect;

import dev.landfall.table.ValueWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/** Rows through the driver's typed getters. */
final class JdbcRows implements Rows {
    private static final int CHUNK = 2048;

    private final Statement statement;
    private final ResultSet result;
    private final char[] chunk = new char[CHUNK];

    JdbcRows(PreparedStatement statement) throws SQLException {
        this.statement = statement;
        this.result = statement.executeQuery();
    }

    static JdbcRows open(Connection connection, Sql sql, int fetchSize) throws SQLException {
        return new JdbcRows(prepare(connection, sql, fetchSize));
    }

    static PreparedStatement prepare(Connection connection, Sql sql, int fetchSize) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(sql.render(index -> "?"));
        statement.setFetchSize(fetchSize);
        for (int index = 0; index < sql.parameters().size(); index++) {
            sql.parameters().get(index).bind(statement, index + 1);
        }
        return statement;
    }

    ResultSet result() {
        return result;
    }

    @Override
    public boolean next() throws SQLException {
        return result.next();
    }

    @Override
    public void read(int column, Wire wire, ValueWriter to) throws SQLException {
        try {
            if (!put(column + 1, wire, to)) {
                to.putNull();
            }
        } catch (IOException e) {
            throw new SQLException(e.getMessage(), "08006", e);
        }
    }

    /** False for NULL. */
    private boolean put(int position, Wire wire, ValueWriter to) throws SQLException, IOException {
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

    private boolean putObject(int position, Wire wire, ValueWriter to) throws SQLException, IOException {
        Object value = switch (wire) {
            case DECIMAL -> result.getBigDecimal(position);
            case BYTES -> result.getBytes(position);
            case LONG_TEXT -> longText(position, to);
            case LONG_BYTES -> longBytes(position, to);
            case DATE -> result.getObject(position, LocalDate.class);
            case LOCAL_TIME, UTC_TIME -> result.getObject(position, LocalDateTime.class);
            default -> result.getString(position);
        };
        if (value instanceof String text) {
            to.putString(text);
        } else if (value instanceof BigDecimal number) {
            to.putDecimal(number);
        } else if (value instanceof LocalDateTime time) {
            to.putTimestamp(time.toEpochSecond(ZoneOffset.UTC), time.getNano(), wire == Wire.UTC_TIME);
        } else if (value instanceof LocalDate date) {
            to.putDate(date.toEpochDay());
        } else if (value instanceof byte[] bytes) {
            to.putBytes(bytes, 0, bytes.length);
        }
        return value != null;
    }

    private @Nullable String longText(int position, ValueWriter to) throws SQLException, IOException {
        try (Reader in = result.getCharacterStream(position)) {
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

    private byte @Nullable [] longBytes(int position, ValueWriter to) throws SQLException, IOException {
        try (InputStream in = result.getBinaryStream(position)) {
            return in == null ? null : in.readNBytes((int) Math.min(to.maxValueBytes() + 1L, Integer.MAX_VALUE));
        }
    }

    @Override
    public void close() throws SQLException {
        statement.close();
    }
}
