package dev.landfall.source.jdbc.dialect;

import static dev.landfall.source.jdbc.dialect.ColumnMapping.asText;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.integer;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.plain;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.text;
import static java.util.Map.entry;
import static java.util.Objects.requireNonNullElse;

import dev.landfall.data.ColumnType;
import dev.landfall.source.http.Login;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.StringJoiner;

/** PostgreSQL. Each query pins the types that the decoders expect, so a concurrent ALTER cannot garble a value. */
record PostgreSql(boolean copies) implements Dialect {
    private static final String OUT_OF_RANGE = "{} < '0001-01-01' OR {} >= '10000-01-01'";
    /** The driver reads the 11-bit signed scale of version 15 as unsigned. */
    private static final int SCALE_RANGE = 2048;

    private static final Set<String> DECODED_AS_STORED = Set.of("""
            bool int2 int4 int8 float4 float8 numeric bpchar varchar text bytea date timestamp timestamptz""".split("\\s+"));
    private static final Set<String> LANDED_AS_TEXT = Set.of("""
            name char enum range json jsonb jsonpath xml time timetz interval cidr macaddr macaddr8 bit varbit
            tsvector tsquery point line lseg box path polygon circle pg_lsn pg_snapshot txid_snapshot xid xid8
            cid tid regclass regcollation regconfig regdictionary regnamespace regoper regoperator regproc
            regprocedure regrole regtype""".split("\\s+"));

    private static final String INVALID_SQL = "42";

    /** For when every statement is prepared; see {@link CursorRows}. Versions before 12 lack the setting. */
    private static final String PLAN_EACH_TIME =
            "SELECT set_config(name, 'force_custom_plan', false) FROM pg_catalog.pg_settings WHERE name = 'plan_cache_mode'";

    @Override
    public Dialect configured(Isolation isolation, boolean binaryCopy) {
        return new PostgreSql(binaryCopy);
    }

    @Override
    public Grammar grammar() {
        return Grammar.POSTGRESQL;
    }

    @Override
    public String product() {
        return "PostgreSQL";
    }

    @Override
    public List<String> urlPrefixes() {
        return List.of("jdbc:postgresql:");
    }

    @Override
    public Login login(String url, Path base, Duration timeout) {
        return new Login(
                org.postgresql.Driver.class,
                url,
                Map.ofEntries(
                        entry("ApplicationName", "landfall"),
                        entry("tcpKeepAlive", "true"),
                        entry("logServerErrorDetail", "false"),
                        // Values come in binary only from a statement that is prepared.
                        entry("prepareThreshold", copies ? "5" : "-1"),
                        entry("socketTimeout", Long.toString(timeout.toSeconds() + 2))),
                "SET TIME ZONE 'UTC'; SET intervalstyle = 'iso_8601'; SET extra_float_digits = 3;"
                        + " SET default_transaction_isolation = 'read committed'; SET lock_timeout = "
                        + timeout.toMillis() + (copies ? "" : "; " + PLAN_EACH_TIME));
    }

    @Override
    public Optional<ColumnMapping> map(SourceColumn column) {
        ColumnMapping mapping = switch (column.typeName()) {
            case "bool" -> ColumnMapping.BOOLEANS.selecting("{}::bool");
            case "int2", "int4" -> integer(ColumnType.INT, "{}::int8").selecting("{}::int4");
            case "int8", "oid" -> integer(ColumnType.LONG, "{}::int8").selecting("{}::int8");
            case "float4" -> ColumnMapping.FLOATS.selecting("{}::float4");
            case "float8" -> ColumnMapping.DOUBLES.selecting("{}::float8");
            case "numeric" -> numeric(column);
            case "money" -> plain(ColumnType.decimal(19, 2), WireFormat.DECIMAL).selecting("{}::numeric");
            // A cast to text would strip the padding of char(n).
            case "bpchar" -> text("{}::bpchar").selecting("{}::bpchar");
            case "varchar", "text" -> text("{}::text").selecting("{}::text").arrivingAs(textWire(column));
            case "uuid" -> text("{}::uuid").selecting("{}::text");
            case "citext" -> text("{}::citext").selecting("{}::text").arrivingAs(WireFormat.LONG_TEXT);
            case "bytea" ->
                ColumnMapping.BLOBS
                        .compared(Parameter.Form.TEXT, "decode({}, 'hex')", null)
                        .selecting("{}::bytea");
            case "date" -> temporal(ColumnMapping.date("{}::date"), "{}::date");
            case "timestamp" -> temporal(ColumnMapping.localTime("{}::timestamp"), "{}::timestamp");
            case "timestamptz" ->
                temporal(ColumnMapping.instant("({}::timestamp AT TIME ZONE 'UTC')"), "{}::timestamptz");
            case "array", "composite", "record", "hstore" -> asText("to_json({})::text");
            // A cast to text would add a netmask that the value does not show.
            case "inet" -> asText("abbrev({})");
            default -> LANDED_AS_TEXT.contains(column.typeName()) ? anyAsText() : null;
        };
        return Optional.ofNullable(mapping);
    }

    private static ColumnMapping temporal(ColumnMapping mapping, String select) {
        return mapping.selecting(select).irregularIf(OUT_OF_RANGE);
    }

    private static WireFormat textWire(SourceColumn column) {
        return column.precision() > 0 && column.precision() < 65_536 ? WireFormat.TEXT : WireFormat.LONG_TEXT;
    }

    private static ColumnMapping numeric(SourceColumn column) {
        int scale = column.scale() > SCALE_RANGE / 2 ? column.scale() - SCALE_RANGE : column.scale();
        return ColumnMapping.decimal(ColumnType.declaredDecimal(column.precision(), scale), "{}::numeric")
                .selecting("{}::numeric")
                .irregularIf("{} >= 1e1000 OR {} <= -1e1000");
    }

    @Override
    public ColumnMapping anyAsText() {
        return asText("{}::text");
    }

    /** A recovery to an earlier time, like a promotion, starts a new timeline. */
    @Override
    public Optional<String> identitySql() {
        return Optional.of("""
                SELECT concat_ws(' ', s.system_identifier, c.timeline_id, d.oid),
                       CAST(CAST(pg_catalog.to_regclass(NULLIF(CAST({} AS text), '')) AS oid) AS text)
                FROM pg_catalog.pg_control_system() s, pg_catalog.pg_control_checkpoint() c, pg_catalog.pg_database d
                WHERE d.datname = current_database()""");
    }

    /** The driver sets the session's zone, so the server's own shows only in {@code log_timezone}. */
    @Override
    public Optional<String> clockSql() {
        return Optional.of("SELECT (clock_timestamp() AT TIME ZONE 'UTC')::text,"
                + " (clock_timestamp() AT TIME ZONE current_setting('log_timezone'))::text");
    }

    @Override
    public Optional<Fault> classify(SQLException error) {
        Fault fault = switch (requireNonNullElse(error.getSQLState(), "")) {
            case "08004" -> Fault.LOGIN_REJECTED;
            case "55P03", "57014" -> Fault.TIMED_OUT;
            case "53300", "57P01", "57P02", "57P03" -> Fault.TRANSIENT;
            default -> null;
        };
        return Optional.ofNullable(fault);
    }

    @Override
    public String clip(String expression, long length) {
        return "CASE WHEN octet_length(%1$s) < %2$d THEN %1$s ELSE substr(%1$s, 1, %2$d) END"
                .replace("%2$d", Long.toString(length))
                .replace("%1$s", expression);
    }

    /** One round trip, where COPY would need two. But the driver would take a user's {@code ?} operator for a parameter. */
    @Override
    public Rows queryFew(Connection connection, Sql sql) throws SQLException {
        return sql.fragments().stream().anyMatch(text -> text.contains("?"))
                ? query(connection, sql)
                : new CursorRows(connection, sql);
    }

    @Override
    public Rows query(Connection connection, Sql sql) throws SQLException {
        return copies ? new CopyRows(connection, sql) : new CursorRows(connection, sql);
    }

    /**
     * A select list without casts saves the server a tenth of its work. In their place stands a condition that is never
     * worked out, but that is only valid SQL while each column has the expected type.
     */
    @Override
    public Optional<Rows> queryAsStored(
            Connection connection, List<SourceColumn> columns, Sql from, OptionalInt longestValue) throws SQLException {
        if (!copies || !columns.stream().map(SourceColumn::typeName).allMatch(DECODED_AS_STORED::contains)) {
            return Optional.empty();
        }
        StringJoiner values = new StringJoiner(", ", "SELECT ", "");
        StringJoiner names = new StringJoiner(", ", " FROM (SELECT ", "");
        StringJoiner sameTypes = new StringJoiner(" OR ", ") landfall_rows WHERE true OR ", "");
        for (SourceColumn column : columns) {
            String name = quote(column.name());
            WireFormat wire = map(column).orElseThrow().wire();
            // The driver loads a row whole, so a value that could exhaust the heap is cut off by the server.
            values.add(wire.isLong() && longestValue.isPresent() ? clip(name, longestValue.getAsInt() + 1L) : name);
            names.add(name);
            // Arrays are never cast to be compared. The NULL turns a domain into its base type.
            sameTypes.add("ARRAY[" + name + ", NULL] = NULL::" + column.typeName() + "[]");
        }
        try {
            return Optional.of(new CopyRows(
                    connection, Sql.of(values.toString() + names).plus(from).plus(sameTypes.toString())));
        } catch (SQLException e) {
            if (!requireNonNullElse(e.getSQLState(), "").startsWith(INVALID_SQL)) {
                throw e;
            }
            connection.rollback();
            return Optional.empty();
        }
    }

    @Override
    public List<String> typeNames(Connection connection, ResultSet empty) throws SQLException {
        return PostgreSqlCatalog.typeNames(connection, empty);
    }

    @Override
    public CatalogQuery table() {
        return PostgreSqlCatalog.TABLE;
    }

    @Override
    public CatalogQuery columns() {
        return PostgreSqlCatalog.COLUMNS;
    }

    @Override
    public Optional<CatalogQuery> uniqueIndexes() {
        return Optional.of(PostgreSqlCatalog.UNIQUE_INDEXES);
    }

    @Override
    public CatalogQuery inheritance() {
        return PostgreSqlCatalog.INHERITANCE;
    }

    @Override
    public CatalogQuery partitions() {
        return new CatalogQuery("SELECT nspname::text, relname::text FROM pg_catalog.pg_class"
                + " JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace WHERE relispartition");
    }

    /** Our own locks name the tables behind a view or query, partitions included. No privilege is needed. */
    @Override
    public CatalogQuery openWriters() {
        return new CatalogQuery("""
                SELECT DISTINCT theirs.virtualtransaction::text
                FROM pg_catalog.pg_locks ours
                JOIN pg_catalog.pg_class c ON c.oid = ours.relation AND c.relkind IN ('r', 'p', 'f')
                     AND c.relnamespace <> 'pg_catalog'::regnamespace
                JOIN pg_catalog.pg_locks theirs ON theirs.database = ours.database AND theirs.relation = ours.relation
                WHERE ours.pid = pg_backend_pid() AND theirs.mode = 'RowExclusiveLock'""");
    }

    @Override
    public boolean isSystemSchema(String schema) {
        return schema.startsWith("pg_") || schema.equals("information_schema");
    }
}
