package dev.landfall.source.jdbc.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.data.JavaValues;
import dev.landfall.data.ValueDoesNotFitException;
import dev.landfall.data.ValueWriter;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/** Rows through a driver that is not known. A typed getter may turn a value that does not fit into zero, so each is taken as what it is. */
final class GenericRows extends JdbcRows {

    /** With no change of calendar in 1582, as java.time counts. */
    private final GregorianCalendar utc = new GregorianCalendar(TimeZone.getTimeZone(ZoneOffset.UTC), Locale.ROOT);

    private final boolean storesAnyBytes;

    /** With {@code storesAnyBytes}, a text column may hold what is no text. */
    @SuppressWarnings("JavaUtilDate") // The calendar takes no other type.
    GenericRows(PreparedStatement statement, boolean storesAnyBytes) throws SQLException {
        super(statement);
        this.storesAnyBytes = storesAnyBytes;
        utc.setGregorianChange(new java.util.Date(Long.MIN_VALUE));
    }

    @Override
    public void read(int column, WireFormat wire, ValueWriter to) throws SQLException {
        Object value = result.getObject(column + 1);
        if (storesAnyBytes && isNoText(value, wire, column + 1)) {
            throw ValueDoesNotFitException.withRemedy(
                    "the value is a blob, or text that is not UTF-8",
                    "Mend it, or select the column with CAST(... AS BLOB) or hex() in a query.");
        } else if (value instanceof Clob || value instanceof Blob) {
            super.read(column, value instanceof Clob ? WireFormat.LONG_TEXT : WireFormat.LONG_BYTES, to);
        } else if (value instanceof Timestamp || value instanceof java.sql.Date) {
            // These have gone through this machine's zone, in which some times do not exist.
            JavaValues.put(clockReading(column + 1, value instanceof Timestamp), to);
        } else if (value instanceof OffsetDateTime time) {
            to.putTimestamp(time.toEpochSecond(), time.getNano(), true);
        } else if (value == null
                || value instanceof Number
                || value instanceof Boolean
                || value instanceof byte[]
                || value instanceof TemporalAccessor) {
            JavaValues.put(value, to);
        } else {
            to.putString(value instanceof String text ? text : result.getString(column + 1));
        }
    }

    /** The driver replaces bytes that are not UTF-8. */
    private boolean isNoText(@Nullable Object value, WireFormat wire, int position) throws SQLException {
        return value instanceof String text
                ? text.indexOf('\uFFFD') >= 0 && !Arrays.equals(result.getBytes(position), text.getBytes(UTF_8))
                : value instanceof byte[] && wire == WireFormat.TEXT;
    }

    /** Not every driver knows java.time. */
    @SuppressWarnings("JavaUtilDate")
    private Object clockReading(int position, boolean hasClock) throws SQLException {
        try {
            return hasClock
                    ? result.getObject(position, LocalDateTime.class)
                    : result.getObject(position, LocalDate.class);
        } catch (SQLException e) {
            LocalDateTime time =
                    LocalDateTime.ofInstant(result.getTimestamp(position, utc).toInstant(), ZoneOffset.UTC);
            return hasClock ? time : time.toLocalDate();
        }
    }
}
