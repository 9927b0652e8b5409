package dev.landfall.source.jdbc;

import dev.landfall.data.Probe;
import dev.landfall.data.Times;
import dev.landfall.source.jdbc.dialect.CatalogQuery;
import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.source.jdbc.dialect.Rows;
import dev.landfall.source.jdbc.dialect.SourceColumn;
import dev.landfall.source.jdbc.dialect.Sql;
import dev.landfall.source.jdbc.dialect.WireFormat;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One connection inside one transaction. */
record Session(Connection connection, Dialect dialect) {
    /** A small result, with every value as text. */
    List<List<Optional<String>>> table(Sql sql, List<WireFormat> wires) throws SQLException {
        List<List<Optional<String>>> result = new ArrayList<>();
        Rows rows = dialect.queryFew(connection, sql);
        while (rows.next()) {
            List<Optional<String>> row = new ArrayList<>();
            for (int column = 0; column < wires.size(); column++) {
                row.add(Optional.ofNullable(rows.text(column, wires.get(column))));
            }
            result.add(row);
        }
        rows.close();
        return result;
    }

    /** The database's clock, as a probe that has found nothing. Without a zone it reads the earlier of UTC and local time. */
    Probe clock() throws SQLException {
        Optional<String> sql = dialect.clockSql();
        List<LocalDateTime> readings = sql.isEmpty()
                ? List.of(LocalDateTime.now(ZoneOffset.UTC), LocalDateTime.now(ZoneId.systemDefault()))
                : ask(new CatalogQuery(sql.get())).get(0).stream()
                        .flatMap(text -> Times.parseAsUtc(text).stream())
                        .toList();
        // A clock that is behind the writers only costs some re-reading. One that is ahead could lose rows.
        return new Probe(null, readings.get(0).toInstant(ZoneOffset.UTC), Collections.min(readings), false, false);
    }

    /** The one row of a query that always has one. */
    List<Optional<String>> row(Sql sql, WireFormat... wires) throws SQLException {
        return table(sql, List.of(wires)).get(0);
    }

    Optional<String> value(Sql sql, WireFormat wire) throws SQLException {
        return row(sql, wire).get(0);
    }

    /** Counts the rows of {@code FROM ... WHERE ...}, but stops at {@code limit}. */
    long countUpTo(Sql fromWhere, long limit) throws SQLException {
        Sql count = Sql.of("SELECT COUNT(*) FROM (SELECT 1 AS one")
                .plus(fromWhere)
                .plus(dialect.page("", 0, limit) + ") landfall_counted");
        return Long.parseLong(value(count, WireFormat.INTEGER).orElseThrow());
    }

    /** {@code encodings} are those that are known, by column name. */
    List<SourceColumn> describe(String select, Sql from, Map<String, String> encodings) throws SQLException {
        Sql query = Sql.of("SELECT " + select + " FROM ").plus(from).plus(" WHERE 1 = 0");
        try (Statement statement = connection.createStatement();
                ResultSet empty = statement.executeQuery(query.text())) {
            ResultSetMetaData metadata = empty.getMetaData();
            List<SourceColumn> columns = new ArrayList<>();
            for (String type : dialect.typeNames(connection, empty)) {
                int at = columns.size() + 1;
                String name = metadata.getColumnLabel(at);
                String encoding = encodings.getOrDefault(name, "");
                columns.add(new SourceColumn(name, type, metadata.getPrecision(at), metadata.getScale(at), encoding));
            }
            return columns;
        }
    }

    List<List<String>> ask(CatalogQuery query, @Nullable String... names) throws SQLException {
        return query.rows(connection, names);
    }
}
