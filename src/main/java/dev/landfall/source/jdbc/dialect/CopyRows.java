package dev.landfall.source.jdbc.dialect;

import dev.landfall.table.Batch;
import dev.landfall.table.ValueWriter;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * Rows through PostgreSQL's binary COPY, decoded a column at a time. A cursor would hold a whole fetch, and no fetch size
 * suits a table whose narrow rows are followed by huge ones.
 */
final class CopyRows implements Rows {
    private final CopyStream stream;

    /** Where each row's value of {@link #placedColumn} stands. */
    private final int[] places = new int[Batch.CAPACITY];

    private int placedColumn;
    private int rows;
    private int current;

    CopyRows(Connection connection, String query) throws SQLException {
        this.stream = new CopyStream(connection, query);
    }

    @Override
    public boolean next() throws SQLException {
        return nextBlock(1) > 0;
    }

    @Override
    public int nextBlock(int most) throws SQLException {
        rows = stream.gather(most);
        System.arraycopy(stream.starts(), 0, places, 0, rows);
        placedColumn = 0;
        current = 0;
        return rows;
    }

    @Override
    public void readBlock(int column, Wire wire, ValueWriter to) {
        for (; placedColumn < column; placedColumn++) {
            CopyValues.skip(stream.block(), places, rows);
        }
        CopyValues.read(wire, stream.block(), places, rows, to);
        placedColumn++;
    }

    @Override
    public void pointAt(int row) {
        current = row;
    }

    @Override
    public void read(int column, Wire wire, ValueWriter to) {
        int[] place = {stream.starts()[current]};
        for (int passed = 0; passed < column; passed++) {
            CopyValues.skip(stream.block(), place, 1);
        }
        CopyValues.read(wire, stream.block(), place, 1, to);
    }

    @Override
    public void close() {}
}
