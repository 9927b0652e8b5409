package dev.landfall.source.jdbc.dialect;

import static dev.landfall.source.jdbc.dialect.ColumnMapping.AS_IS;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.asText;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.decimal;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.integer;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.plain;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.text;
import static java.util.Map.entry;

import dev.landfall.data.ColumnType;
import dev.landfall.source.http.Login;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** MariaDB and MySQL, both through MariaDB's driver. */
final class MariaDb implements Dialect {
    private static final String MYSQL = "jdbc:mysql:";
    private static final String MARIADB = "jdbc:mariadb:";
    private static final String AS_CHAR = "CAST({} AS CHAR)";
    private static final String AS_DATETIME = "CAST({} AS DATETIME(6))";
    private static final String AS_EWKT = "CONCAT('SRID=', ST_SRID({}), ';', ST_AsText({}))";
    private static final ColumnType UNSIGNED_LONG = ColumnType.decimal(20, 0);

    /**
     * The server converts a byte that a character set does not define to a question mark. If it would add one, this gives
     * a byte that is not UTF-8 instead, which {@link MariaDbRows} refuses.
     */
    private static final String CHECKED_TEXT =
            "IF(INSTR(CAST(CONVERT(REPLACE({}, '?', '') USING utf8mb4) AS BINARY), '?'),"
                    + " x'FF', CAST(CONVERT({} USING utf8mb4) AS BINARY))";

    @Override
    public String product() {
        return "MariaDB/MySQL";
    }

    @Override
    public List<String> urlPrefixes() {
        return List.of(MARIADB, MYSQL);
    }

    @Override
    public Login login(String url, Path base, Duration timeout) {
        long seconds = Math.max(timeout.toSeconds(), 1);
        return new Login(
                org.mariadb.jdbc.Driver.class,
                url.startsWith(MYSQL) ? MARIADB + url.substring(MYSQL.length()) : url,
                Map.ofEntries(
                        entry("tinyInt1isBit", "false"),
                        entry("yearIsDateType", "false"),
                        entry("useCatalogTerm", "SCHEMA"),
                        entry("allowLocalInfile", "false"),
                        // Numbers then come in binary, which spares both sides the printing and parsing of doubles.
                        entry("useServerPrepStmts", "true"),
                        entry("cachePrepStmts", "false"),
                        entry("transactionIsolation", "READ-COMMITTED"),
                        entry("socketTimeout", Long.toString(timeout.toMillis() + 2000))),
                // The server would give up on a reader that pauses for an upload, or end a result at a default limit.
                "SET time_zone = '+00:00', net_write_timeout = 3600, sql_select_limit = 18446744073709551615,"
                        + " lock_wait_timeout = " + seconds);
    }

    @Override
    public Optional<ColumnMapping> map(SourceColumn column) {
        ColumnMapping mapping = switch (column.typeName()) {
            case "tinyint", "smallint", "mediumint", "integer" -> integer(ColumnType.INT, AS_IS);
            case "tinyint unsigned", "smallint unsigned", "mediumint unsigned" -> integer(ColumnType.INT, AS_IS);
            case "integer unsigned", "bigint" -> integer(ColumnType.LONG, AS_IS);
            case "bigint unsigned" -> decimal(UNSIGNED_LONG, AS_IS);
            case "year" -> plain(ColumnType.INT, WireFormat.INTEGER).selecting("({} + 0)");
            case "bit" -> bit(column.precision()).selecting("({} + 0)");
            // The server prints a FLOAT with six digits, but a DOUBLE with all of them.
            case "float", "float unsigned" -> ColumnMapping.FLOATS.selecting("({} + 0e0)");
            case "double", "double unsigned" -> ColumnMapping.DOUBLES.selecting("({} + 0e0)");
            case "decimal", "decimal unsigned" ->
                decimal(ColumnType.declaredDecimal(column.precision(), column.scale()), AS_IS);
            case "char", "varchar", "enum", "set" -> text(AS_IS).selecting(checkedText(column));
            case "uuid", "inet4", "inet6" -> text(AS_IS);
            case "tinytext", "text" -> ColumnMapping.SHORT_TEXTS.selecting(checkedText(column));
            case "mediumtext", "longtext" -> asText(checkedText(column));
            case "json" -> asText(AS_IS);
            case "binary", "varbinary" -> ColumnMapping.bytes();
            case "tinyblob", "blob" -> plain(ColumnType.BINARY, WireFormat.BYTES);
            case "mediumblob", "longblob" -> ColumnMapping.BLOBS;
            case "time" -> ColumnMapping.SHORT_TEXTS.selecting(AS_CHAR);
            case "date" -> temporal(ColumnMapping.date("CAST({} AS DATE)"));
            case "datetime" -> temporal(ColumnMapping.localTime(AS_DATETIME));
            case "timestamp" -> temporal(ColumnMapping.instant(AS_DATETIME));
            case "geometry", "point", "linestring", "polygon" -> asText(AS_EWKT);
            case "geometrycollection", "multipoint", "multilinestring", "multipolygon" -> asText(AS_EWKT);
            default -> null;
        };
        return Optional.ofNullable(mapping);
    }

    /** These character sets convert to UTF-8 without loss. */
    private static String checkedText(SourceColumn column) {
        return column.encoding().matches("utf8.*|latin1") ? AS_IS : CHECKED_TEXT;
    }

    private static ColumnMapping bit(int bits) {
        if (bits == Long.SIZE) {
            return plain(UNSIGNED_LONG, WireFormat.DECIMAL);
        }
        return plain(bits == 1 ? ColumnType.BOOLEAN : ColumnType.LONG, WireFormat.INTEGER);
    }

    /**
     * Read as text, because the driver turns a zero date into NULL and moves times that fall in a clock gap.
     * The text is ASCII, so as bytes it is the same, and the server need not convert it.
     */
    private static ColumnMapping temporal(ColumnMapping mapping) {
        return mapping.selecting("CAST({} AS BINARY)")
                .arrivingAs(WireFormat.TEXT)
                .irregularIf("{} < '0001-01-01'");
    }

    @Override
    public ColumnMapping anyAsText() {
        return asText(AS_CHAR);
    }

    @Override
    public Optional<String> clockSql() {
        return Optional.of("SELECT CAST(UTC_TIMESTAMP(6) AS CHAR),"
                + " CAST(CONVERT_TZ(UTC_TIMESTAMP(6), '+00:00', @@global.time_zone) AS CHAR)");
    }

    @Override
    public Optional<Fault> classify(SQLException error) {
        Fault fault = switch (error.getErrorCode()) {
            case 1044, 1045, 1698 -> Fault.LOGIN_REJECTED;
            case 1205, 1969, 3024 -> Fault.TIMED_OUT;
            // Too many connections, shutting down, table definition changed, connection killed.
            case 1040, 1203, 1053, 1412, 1927 -> Fault.TRANSIENT;
            default -> null;
        };
        return Optional.ofNullable(fault);
    }

    @Override
    public Grammar grammar() {
        return Grammar.MYSQL;
    }

    @Override
    public String timestampType() {
        return "DATETIME(6)";
    }

    @Override
    public String quote(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }

    @Override
    public String page(String order, long offset, long rows) {
        return (order.isEmpty() ? "" : " ORDER BY " + order) + " LIMIT " + rows + " OFFSET " + offset;
    }

    @Override
    public String clip(String expression, long length) {
        return "LEFT(" + expression + ", " + length + ")";
    }

    /** The server streams without being asked for more, so fetching one row at a time costs no round trips. */
    @Override
    public Rows query(Connection connection, Sql sql) throws SQLException {
        return new MariaDbRows(JdbcRows.prepare(connection, sql, 1));
    }

    @Override
    public CatalogQuery columns() {
        return new CatalogQuery("""
                SELECT column_name, IF(extra LIKE '%INVISIBLE%', 'hidden', NULL), character_set_name
                FROM information_schema.columns WHERE table_schema = ? AND table_name = ? ORDER BY ordinal_position""");
    }

    @Override
    public boolean enforcesPrimaryKeys() {
        return true;
    }

    @Override
    public boolean schemasAreDatabases() {
        return true;
    }

    @Override
    public boolean isSystemSchema(String schema) {
        return Set.of("information_schema", "performance_schema", "mysql", "sys")
                .contains(schema);
    }
}
