package dev.landfall.source.jdbc.dialect;

import static dev.landfall.source.jdbc.dialect.ColumnMapping.AS_IS;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.asText;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.integer;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.plain;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.text;

import dev.landfall.data.ColumnType;
import dev.landfall.source.http.Login;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** H2, which the demo uses. */
final class H2 implements Dialect {
    private static final Pattern RELATIVE_FILE = Pattern.compile("jdbc:h2:(?:file:)?(\\.{1,2}[/\\\\][^;]*)(.*)");
    private static final String OUT_OF_RANGE = "{} < DATE '0001-01-01' OR {} >= DATE '10000-01-01'";
    /** What H2 reports for a NUMERIC without a precision. */
    private static final int UNLIMITED = 100_000;

    @Override
    public String product() {
        return "H2";
    }

    @Override
    public List<String> urlPrefixes() {
        return List.of("jdbc:h2:");
    }

    @Override
    public Login login(String url, Path base, Duration timeout) {
        Matcher relative = RELATIVE_FILE.matcher(url);
        String absolute = relative.matches()
                ? "jdbc:h2:" + base.resolve(relative.group(1)).toAbsolutePath().normalize() + relative.group(2)
                : url;
        return new Login(
                org.h2.Driver.class,
                absolute,
                // Otherwise a mistyped path would create an empty database.
                url.toUpperCase(Locale.ROOT).contains("IFEXISTS") ? Map.of() : Map.of("IFEXISTS", "TRUE"),
                "SET TIME ZONE 'UTC'; SET LAZY_QUERY_EXECUTION TRUE; SET LOCK_TIMEOUT " + timeout.toMillis());
    }

    @Override
    public Optional<ColumnMapping> map(SourceColumn column) {
        String name = column.typeName();
        if (name.endsWith(" array")) {
            return Optional.of(asText("CAST(CAST({} AS JSON) AS VARCHAR)"));
        }
        ColumnMapping mapping = switch (name.replaceFirst("^(interval|enum|row|geometry)\\b.*", "$1")) {
            case "boolean" -> ColumnMapping.BOOLEANS;
            case "tinyint", "smallint", "integer" -> integer(ColumnType.INT, AS_IS);
            case "bigint" -> integer(ColumnType.LONG, AS_IS);
            case "real" -> ColumnMapping.FLOATS;
            case "double precision" -> ColumnMapping.DOUBLES;
            case "numeric", "decimal" -> ColumnMapping.decimal(numeric(column), AS_IS);
            // As text, since it can hold NaN and infinity.
            case "decfloat" -> plain(ColumnType.UNDECLARED_DECIMAL, WireFormat.TEXT);
            case "character", "character varying", "varchar_ignorecase" -> text(AS_IS);
            case "uuid" -> text("CAST({} AS UUID)");
            case "character large object" -> asText(AS_IS);
            case "binary", "binary varying" -> ColumnMapping.bytes();
            case "binary large object" -> ColumnMapping.BLOBS;
            case "date" -> ColumnMapping.date("CAST({} AS DATE)").irregularIf(OUT_OF_RANGE);
            case "timestamp" ->
                ColumnMapping.localTime("CAST({} AS TIMESTAMP(9))").irregularIf(OUT_OF_RANGE);
            // The session's zone is UTC, and the driver gives the reading in that zone.
            case "timestamp with time zone" ->
                ColumnMapping.instant("CAST({} AS TIMESTAMP(9) WITH TIME ZONE)").irregularIf(OUT_OF_RANGE);
            case "time", "time with time zone", "interval", "enum", "json", "geometry", "row" -> anyAsText();
            default -> null;
        };
        return Optional.ofNullable(mapping);
    }

    private static ColumnType numeric(SourceColumn column) {
        return ColumnType.declaredDecimal(column.precision() >= UNLIMITED ? 0 : column.precision(), column.scale());
    }

    @Override
    public ColumnMapping anyAsText() {
        return asText("CAST({} AS VARCHAR)");
    }

    /** H2 has no zone of its own, so its writers are taken to be in this process's. */
    @Override
    public Optional<String> clockSql() {
        String offset = OffsetDateTime.now(ZoneId.systemDefault()).getOffset().getId();
        return Optional.of("SELECT CAST(LOCALTIMESTAMP AS VARCHAR)," + " LEFT(CAST(CURRENT_TIMESTAMP(0) AT TIME ZONE '"
                + offset + "' AS VARCHAR), 19)");
    }

    @Override
    public Optional<Fault> classify(SQLException error) {
        Fault fault = switch (error.getErrorCode()) {
            case 50200 -> Fault.TIMED_OUT;
            // Open in another process, connection broken.
            case 90020, 90067 -> Fault.TRANSIENT;
            case 90046, 90146, 90149 -> Fault.PERMANENT;
            default -> null;
        };
        return Optional.ofNullable(fault);
    }

    @Override
    public Optional<String> remedy(SQLException error) {
        return switch (error.getErrorCode()) {
            case 90146 ->
                Optional.of("Check the path in the url, or add ;IFEXISTS=FALSE to it to create the database.");
            case 90028, 90031 ->
                Optional.of("Check the url. A script that it names is looked for from the current folder.");
            default -> Optional.empty();
        };
    }

    @Override
    public CatalogQuery columns() {
        return new CatalogQuery("""
                SELECT COLUMN_NAME, CASE WHEN NOT IS_VISIBLE THEN 'hidden' END, NULL FROM INFORMATION_SCHEMA.COLUMNS
                WHERE TABLE_SCHEMA = ? AND TABLE_NAME = ? ORDER BY ORDINAL_POSITION""");
    }

    @Override
    public boolean enforcesPrimaryKeys() {
        return true;
    }

    @Override
    public boolean isSystemSchema(String schema) {
        return schema.equalsIgnoreCase("information_schema") || schema.equalsIgnoreCase("pg_catalog");
    }
}
