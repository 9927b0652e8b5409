package dev.landfall.source.jdbc.dialect;

import static dev.landfall.source.jdbc.dialect.ColumnMapping.AS_IS;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.asText;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.text;

import dev.landfall.data.ColumnType;
import dev.landfall.source.http.Login;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import oracle.jdbc.OracleDriver;

/** Oracle Database 12.2 and later. Dates and times cross as text, so that no client calendar or zone touches them. */
final class Oracle implements Dialect {
    private static final String SECONDS = "SYYYY-MM-DD\"T\"HH24:MI:SS";
    private static final String AS_TIMESTAMP = "TO_TIMESTAMP({}, 'YYYY-MM-DD HH24:MI:SS.FF')";
    /** What the driver reports as the scale of FLOAT, and of NUMBER without one. */
    private static final int NO_SCALE = -127;

    private static final Set<String> SYSTEM_SCHEMAS = Set.of("""
            SYS SYSTEM XDB CTXSYS MDSYS ORDSYS ORDDATA OLAPSYS WMSYS LBACSYS DVSYS DBSNMP OUTLN AUDSYS APPQOSSYS
            GSMADMIN_INTERNAL DBSFWUSER OJVMSYS PUBLIC""".split("\\s+"));

    @Override
    public String product() {
        return "Oracle";
    }

    @Override
    public List<String> urlPrefixes() {
        return List.of("jdbc:oracle:");
    }

    @Override
    public Login login(String url, Path base, Duration timeout) {
        return new Login(
                OracleDriver.class,
                url,
                Map.of(
                        "v$session.program", "landfall",
                        "oracle.jdbc.timezoneAsRegion", "false",
                        "oracle.jdbc.defaultLobPrefetchSize", "4000",
                        "oracle.jdbc.ReadTimeout", Long.toString(timeout.toMillis())),
                // The driver takes these from the JVM's locale, and a linguistic sort disagrees with comparisons.
                "ALTER SESSION SET TIME_ZONE = '+00:00' NLS_SORT = BINARY NLS_COMP = BINARY"
                        + " NLS_CALENDAR = GREGORIAN NLS_NUMERIC_CHARACTERS = '.,'");
    }

    @Override
    public Optional<ColumnMapping> map(SourceColumn column) {
        ColumnMapping mapping = switch (column.typeName().replaceAll("\\(\\d+\\)", "")) {
            case "boolean" -> ColumnMapping.BOOLEANS;
            case "number", "float" -> ColumnMapping.decimal(number(column), AS_IS);
            case "binary_float" -> ColumnMapping.FLOATS;
            case "binary_double" -> ColumnMapping.DOUBLES;
            case "char", "varchar2", "nchar", "nvarchar2" -> text(AS_IS);
            case "clob", "nclob", "long" -> asText(AS_IS);
            case "raw" -> ColumnMapping.bytes();
            case "blob", "long raw" -> ColumnMapping.BLOBS;
            // A DATE has a time of day. Compared with a timestamp it would be converted, and lose its index.
            case "date" -> temporal(ColumnMapping.localTime("CAST(" + AS_TIMESTAMP + " AS DATE)"), "{}", SECONDS);
            case "timestamp" -> temporal(ColumnMapping.localTime(AS_TIMESTAMP), "{}", SECONDS + ".FF9");
            case "timestamp with time zone", "timestamp with local time zone" ->
                temporal(
                        ColumnMapping.instant("FROM_TZ(" + AS_TIMESTAMP + ", '+00:00')"),
                        "SYS_EXTRACT_UTC({})",
                        SECONDS + ".FF9\"Z\"");
            case "intervalym", "intervalds", "interval year to month", "interval day to second" ->
                ColumnMapping.SHORT_TEXTS.selecting("TO_CHAR({})");
            case "rowid", "urowid" -> ColumnMapping.SHORT_TEXTS.selecting("CAST({} AS VARCHAR2(4000))");
            case "json" -> asText("JSON_SERIALIZE({} RETURNING CLOB)");
            case "vector" -> asText("VECTOR_SERIALIZE({} RETURNING CLOB)");
            case "sys.xmltype", "xmltype" -> asText("XMLSERIALIZE(CONTENT {} AS CLOB)");
            default -> null;
        };
        return Optional.ofNullable(mapping);
    }

    private static ColumnType number(SourceColumn column) {
        return column.scale() == NO_SCALE
                ? ColumnType.UNDECLARED_DECIMAL
                : ColumnType.declaredDecimal(column.precision(), column.scale());
    }

    private static ColumnMapping temporal(ColumnMapping mapping, String value, String format) {
        return mapping.selecting("LTRIM(TO_CHAR(" + value + ", '" + format + "'))")
                .arrivingAs(WireFormat.TEXT)
                .irregularIf("{} < DATE '0001-01-01'");
    }

    /** Object types and collections have no cast to text, but they do have a JSON form. */
    @Override
    public ColumnMapping anyAsText() {
        return asText("CASE WHEN {} IS NOT NULL THEN JSON_ARRAY({} RETURNING CLOB) END");
    }

    /** A restored database keeps its id, so only the newest rows can show a restore. */
    @Override
    public Optional<String> identitySql() {
        return Optional.of("SELECT SYS_CONTEXT('USERENV', 'CON_DBID'), NULL FROM (SELECT {} AS name FROM dual)");
    }

    @Override
    public Optional<String> clockSql() {
        return Optional.of(
                "SELECT TO_CHAR(SYS_EXTRACT_UTC(SYSTIMESTAMP), '%1$s.FF6'), TO_CHAR(SYSTIMESTAMP, '%1$s.FF6') FROM dual"
                        .formatted(SECONDS));
    }

    @Override
    public Optional<Fault> classify(SQLException error) {
        Fault fault = switch (error.getErrorCode()) {
            case 1005, 1017, 28000, 28001 -> Fault.LOGIN_REJECTED;
            // Starting or stopping, snapshot too old, connection lost, listener not ready.
            case 1033, 1034, 1089, 1555, 3113, 3114, 12514, 12516, 12519, 12520, 12528, 12541, 17002, 17410 ->
                Fault.TRANSIENT;
            default -> null;
        };
        return Optional.ofNullable(fault);
    }

    /** Oracle's own hidden columns, such as those of an index on an expression, are left out. */
    @Override
    public CatalogQuery columns() {
        return new CatalogQuery("""
                WITH given AS (SELECT ? AS owner, ? AS name FROM dual)
                SELECT column_name, 'hidden', NULL FROM all_tab_cols
                WHERE (owner, table_name) IN (SELECT owner, name FROM given UNION ALL
                    SELECT s.table_owner, s.table_name FROM all_synonyms s
                    JOIN given g ON s.owner = g.owner AND s.synonym_name = g.name)
                  AND hidden_column = 'YES' AND user_generated = 'YES' AND column_name NOT LIKE 'SYS%$'
                ORDER BY internal_column_id""");
    }

    /** A B-tree has no entry for a row whose indexed columns are all NULL, so it needs a second one. */
    @Override
    public CatalogQuery unindexedNulls() {
        return new CatalogQuery("""
                SELECT 1 FROM all_tab_cols c
                JOIN all_tables t ON t.owner = c.owner AND t.table_name = c.table_name
                WHERE c.owner = ? AND c.table_name = ? AND c.column_name = ? AND c.nullable = 'Y' AND NOT EXISTS (
                  SELECT 1 FROM all_ind_columns k
                  JOIN all_indexes i ON i.owner = k.index_owner AND i.index_name = k.index_name
                  JOIN all_ind_columns other ON other.index_owner = k.index_owner AND other.index_name = k.index_name
                  WHERE k.table_owner = c.owner AND k.table_name = c.table_name AND k.column_name = c.column_name
                    AND k.column_position = 1 AND (other.column_position = 2 OR i.index_type = 'BITMAP'))""");
    }

    @Override
    public Grammar grammar() {
        return Grammar.ORACLE;
    }

    @Override
    public String longType() {
        return "NUMBER(19)";
    }

    @Override
    public boolean isSystemSchema(String schema) {
        return SYSTEM_SCHEMAS.contains(schema);
    }
}
