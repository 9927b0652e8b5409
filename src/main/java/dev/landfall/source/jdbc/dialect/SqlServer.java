package dev.landfall.source.jdbc.dialect;

import static dev.landfall.source.jdbc.dialect.ColumnMapping.AS_IS;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.asText;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.decimal;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.integer;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.plain;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.text;

import com.microsoft.sqlserver.jdbc.SQLServerDriver;
import dev.landfall.data.ColumnType;
import dev.landfall.data.Watermark;
import dev.landfall.source.http.Login;
import dev.landfall.source.jdbc.dialect.Parameter.Form;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** SQL Server, Azure SQL, and Fabric's SQL endpoints. */
record SqlServer(Isolation isolation) implements Dialect {
    static final String AS_VARCHAR = " AS varchar(8000))";

    private static final int LONGEST_INLINE = 8000;

    /**
     * The column counts in 300ths of a second and does not equal its own value as a {@code datetime2}, so the value
     * is cast back. A floor can fall before 1753, where the type begins.
     */
    private static final String AS_DATETIME = "(SELECT CAST(MAX(v) AS datetime) FROM"
            + " (VALUES (CAST({} AS datetime2(7))), (CAST('1753-01-01' AS datetime2(7)))) AS bound(v))";

    /** Without a style, a variant's floats are cut to six digits, its money to two and its times to minutes. */
    private static final String VARIANT_AS_TEXT = """
            CASE WHEN SQL_VARIANT_PROPERTY({}, 'BaseType') IN ('float', 'real') THEN CONVERT(nvarchar(max), CONVERT(float, {}), 3)
            WHEN SQL_VARIANT_PROPERTY({}, 'BaseType') IN ('money', 'smallmoney') THEN CONVERT(nvarchar(max), CONVERT(money, {}), 2)
            WHEN SQL_VARIANT_PROPERTY({}, 'BaseType') IN ('binary', 'varbinary') THEN CONVERT(nvarchar(max), CONVERT(varbinary(8000), {}), 2)
            WHEN SQL_VARIANT_PROPERTY({}, 'BaseType') IN ('date', 'time', 'smalldatetime', 'datetime', 'datetime2', 'datetimeoffset') THEN CONVERT(nvarchar(max), {}, 126)
            ELSE CONVERT(nvarchar(max), {}) END""";

    @Override
    public Dialect configured(Isolation chosen, boolean binaryCopy) {
        return new SqlServer(chosen);
    }

    @Override
    public String product() {
        return "SQL Server";
    }

    @Override
    public List<String> urlPrefixes() {
        return List.of("jdbc:sqlserver:");
    }

    @Override
    public Login login(String url, Path base, Duration timeout) {
        return new Login(
                SQLServerDriver.class,
                url,
                Map.of(
                        "applicationName", "landfall",
                        "responseBuffering", "adaptive",
                        "socketTimeout", Long.toString(timeout.toMillis() + 2000)),
                "SET LOCK_TIMEOUT " + timeout.toMillis() + "; " + isolationSql());
    }

    /** In a snapshot, a read sees one moment and neither waits for writers nor blocks them. */
    private String isolationSql() {
        String set = "SET TRANSACTION ISOLATION LEVEL ";
        return switch (isolation) {
            case AUTO ->
                "IF EXISTS (SELECT 1 FROM sys.databases WHERE name = DB_NAME() AND snapshot_isolation_state = 1) " + set
                        + "SNAPSHOT";
            case SNAPSHOT -> set + "SNAPSHOT";
            case READ_COMMITTED -> set + "READ COMMITTED";
        };
    }

    @Override
    public Optional<ColumnMapping> map(SourceColumn column) {
        boolean inline = column.precision() > 0 && column.precision() <= LONGEST_INLINE;
        ColumnMapping mapping = switch (column.typeName()) {
            case "bit" -> ColumnMapping.BOOLEANS;
            case "tinyint", "smallint", "int" -> integer(ColumnType.INT, AS_IS);
            case "bigint" -> integer(ColumnType.LONG, AS_IS);
            case "real" -> ColumnMapping.FLOATS;
            case "float" -> ColumnMapping.DOUBLES;
            case "decimal", "numeric" -> decimal(ColumnType.declaredDecimal(column.precision(), column.scale()), AS_IS);
            case "money" -> decimal(ColumnType.decimal(19, 4), AS_IS);
            case "smallmoney" -> decimal(ColumnType.decimal(10, 4), AS_IS);
            case "char", "varchar" ->
                inline ? text(asVarchar(column)).selecting(asUnicode(column)) : asText(asUnicode(column));
            case "nchar", "nvarchar" -> inline ? text(AS_IS) : asText(AS_IS);
            case "text" -> asText(asUnicode(column));
            case "ntext" -> asText(AS_IS);
            case "xml", "json", "vector" -> anyAsText();
            // Its order is odd but total, and both the cuts and the ranges use the server's own.
            case "uniqueidentifier" -> text("CAST({} AS uniqueidentifier)");
            case "binary", "varbinary" -> inline ? ColumnMapping.bytes() : ColumnMapping.BLOBS;
            case "image" -> ColumnMapping.BLOBS;
            case "timestamp" ->
                plain(ColumnType.BINARY, WireFormat.BYTES)
                        .compared(Form.INTEGER, "CAST(CAST({} AS bigint) AS binary(8))", Watermark.Kind.VERSION);
            case "date" -> ColumnMapping.date("CAST({} AS date)");
            case "time" -> ColumnMapping.SHORT_TEXTS.selecting("CAST({} AS varchar(16))");
            case "datetime", "smalldatetime" -> ColumnMapping.localTime(AS_DATETIME);
            case "datetime2" -> ColumnMapping.localTime("CAST({} AS datetime2(7))");
            // The driver's own class for this type goes through a Julian calendar before 1582.
            case "datetimeoffset" ->
                ColumnMapping.instant("CAST({} AS datetimeoffset(7))")
                        .selecting("CAST(SWITCHOFFSET({}, '+00:00') AS datetime2(7))");
            case "sql_variant" -> asText(VARIANT_AS_TEXT);
            case "hierarchyid" -> asText("{}.ToString()");
            case "geometry", "geography" -> asText("N'SRID=' + CAST({}.STSrid AS nvarchar(12)) + N';' + {}.AsTextZM()");
            default -> null;
        };
        return Optional.ofNullable(mapping);
    }

    /** The driver binds text as nvarchar, which has another order and would keep an index from being used. */
    private static String asVarchar(SourceColumn column) {
        return "CAST({}" + (column.encoding().isEmpty() ? "" : " COLLATE " + column.encoding()) + AS_VARCHAR;
    }

    /** The server has a character for every byte of a code page. The driver turns some, such as 0x9D, into U+FFFD. */
    private static String asUnicode(SourceColumn column) {
        boolean fits = column.precision() > 0 && column.precision() <= LONGEST_INLINE / 2;
        return column.encoding().endsWith("_UTF8")
                ? AS_IS
                : "CAST({} AS nvarchar(" + (fits ? column.precision() : "max") + "))";
    }

    @Override
    public ColumnMapping anyAsText() {
        return asText("CAST({} AS nvarchar(max))");
    }

    /** A restore starts a new recovery fork. */
    @Override
    public Optional<String> identitySql() {
        return Optional.of("""
                SELECT (SELECT CONVERT(varchar(36), recovery_fork_guid) FROM sys.database_recovery_status
                        WHERE database_id = DB_ID()),
                       CONVERT(varchar(12), OBJECT_ID({}))""");
    }

    @Override
    public Optional<String> clockSql() {
        return Optional.of(
                "SELECT CONVERT(varchar(27), SYSUTCDATETIME(), 126), CONVERT(varchar(27), SYSDATETIME(), 126)");
    }

    @Override
    public Optional<Fault> classify(SQLException error) {
        Fault fault = switch (error.getErrorCode()) {
            case 18456, 18452, 18486, 18487, 18488 -> Fault.LOGIN_REJECTED;
            case 1222 -> Fault.TIMED_OUT;
            // Deadlock, data moved, and a row or the schema changed under a snapshot.
            case 1205, 601, 3960, 3961 -> Fault.TRANSIENT;
            // Failover: the database or replica cannot be opened just now.
            case 976, 4060, 4221, 40020, 40143, 40166, 40197, 40540, 40613 -> Fault.TRANSIENT;
            // Throttling, and a pool that is paused or starting.
            case 10928, 10929, 40501, 42108, 42109, 49918, 49919, 49920 -> Fault.TRANSIENT;
            // Fabric Warehouse lets one transaction at a time update a table.
            case 24556, 24706 -> Fault.TRANSIENT;
            default -> null;
        };
        return Optional.ofNullable(fault);
    }

    @Override
    public Optional<String> remedy(SQLException error) {
        if (Failure.causes(error).anyMatch(CertificateException.class::isInstance)) {
            return Optional.of(
                    "Add the server's certificate to a trust store and name that in the url, as in "
                            + ";trustStore=FILE;trustStorePassword=PASSWORD. Or add ;trustServerCertificate=true, which accepts any server.");
        }
        String remedy = switch (error.getErrorCode()) {
            // Another database, DDL, a linked server or a memory-optimized table does not go with a snapshot.
            case 3952, 3964, 7420, 41332 -> "Set isolation: read-committed on the connection.";
            case 22117 -> ChangeLog.NEEDS_PRIMARY;
            default -> null;
        };
        return Optional.ofNullable(remedy);
    }

    @Override
    public Sql asTable(String query) {
        return TransactQuery.asTable(query);
    }

    @Override
    public CatalogQuery table() {
        return SqlServerCatalog.TABLE;
    }

    @Override
    public CatalogQuery columns() {
        return SqlServerCatalog.COLUMNS;
    }

    @Override
    public Optional<CatalogQuery> uniqueIndexes() {
        return Optional.of(SqlServerCatalog.UNIQUE_INDEXES);
    }

    @Override
    public Grammar grammar() {
        return Grammar.TRANSACT;
    }

    @Override
    public String call(String procedure, String arguments) {
        return "EXEC " + procedure + " " + arguments;
    }

    @Override
    public String timestampType() {
        return "DATETIME2(6)";
    }

    @Override
    public String quote(String identifier) {
        return "[" + identifier.replace("]", "]]") + "]";
    }

    @Override
    public String page(String order, long offset, long rows) {
        return Dialect.super.page(order.isEmpty() ? "(SELECT NULL)" : order, offset, rows);
    }

    @Override
    public Optional<String> lowestOpenVersionSql() {
        return Optional.of("SELECT CAST(MIN_ACTIVE_ROWVERSION() AS bigint)");
    }

    @Override
    public Optional<ChangeLog> changeLog(String table) {
        return Optional.of(new ChangeLog(
                Sql.bound("""
                        SELECT CHANGE_TRACKING_CURRENT_VERSION(), CHANGE_TRACKING_MIN_VALID_VERSION(o.id), t.begin_version,
                          CASE WHEN DATABASEPROPERTYEX(DB_NAME(), 'Updateability') = 'READ_ONLY' THEN 1 END
                        FROM (SELECT OBJECT_ID({}) AS id) o LEFT JOIN sys.change_tracking_tables t ON t.object_id = o.id""", Parameter.of(Form.TEXT, table)),
                version -> Sql.of("CHANGETABLE(CHANGES " + table + ", ")
                        .plus(Sql.bound("{})", Parameter.of(Form.INTEGER, version.toString())))));
    }

    @Override
    public boolean isSystemSchema(String schema) {
        return Set.of("sys", "information_schema", "cdc", "queryinsights").contains(Names.fold(schema));
    }
}
