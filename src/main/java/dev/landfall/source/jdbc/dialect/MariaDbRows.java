package dev.landfall.source.jdbc.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.table.ValueWriter;
import java.sql.SQLException;

/** MariaDB's rows. It sends decimals, and our dates and times, as text, which is read without the driver's objects. */
record MariaDbRows(JdbcRows rows) implements Rows {
    @Override
    public boolean next() throws SQLException {
        return rows.next();
    }

    @Override
    public void read(int column, Wire wire, ValueWriter to) throws SQLException {
        if (wire != Wire.TEXT && wire != Wire.LONG_TEXT && wire != Wire.DECIMAL) {
            rows.read(column, wire, to);
            return;
        }
        String text = rows.result().getString(column + 1);
        if (text == null) {
            to.putNull();
        } else if (wire != Wire.DECIMAL) {
            to.putString(text);
        } else if (!to.putIfPlain(text.getBytes(UTF_8), 0, text.length())) {
            rows.read(column, wire, to);
        }
    }

    @Override
    public void close() throws SQLException {
        rows.close();
    }
}
