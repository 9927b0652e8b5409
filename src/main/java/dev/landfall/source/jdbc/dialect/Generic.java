package dev.landfall.source.jdbc.dialect;

import static dev.landfall.source.jdbc.dialect.ColumnMapping.AS_IS;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.asText;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.integer;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.plain;
import static dev.landfall.source.jdbc.dialect.ColumnMapping.text;
import static java.util.Objects.requireNonNull;

import dev.landfall.data.ColumnType;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.JDBCType;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.sql.SQLTransientException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A database that is known only by its driver. It gets standard SQL, and its columns go by their JDBC types. */
public final class Generic implements Dialect {

    private static final Pattern RELATIVE_FILE = Pattern.compile("(jdbc:\\w+:(?:file:)?)(\\.{1,2}[/\\\\][^;?]*)(.*)");
    private static final Pattern SYSTEM_SCHEMA =
            Pattern.compile("(?i)information_schema|pg_catalog|sys|sys(ibm\\w*|cat|stat|tools|tem_lobs)");
    private static final String FETCH = " OFFSET %1$d ROWS FETCH NEXT %2$d ROWS ONLY";
    private static final String LIMIT = " LIMIT %2$d OFFSET %1$d";

    /** Some databases want a table in every query, and others have no VALUES. */
    private static final List<String> TRIAL_QUERIES = List.of("SELECT 1", "SELECT n FROM (VALUES (1)) AS t (n)");

    /** {@code paging} is empty if the database has neither of the two usual forms. */
    private record Syntax(String quote, String paging) {}

    private final Class<? extends Driver> driver;
    private final boolean isSqlite;
    private volatile @Nullable Syntax syntax;

    public Generic(Class<? extends Driver> driver, String url) {
        this.driver = driver;
        this.isSqlite = url.startsWith("jdbc:sqlite:");
    }

    /** Where names take backticks, one in double quotes would be text, and land as every row's value. */
    @Override
    public void learnFrom(Connection connection) throws SQLException {
        if (syntax == null) {
            String paging = Stream.of(FETCH, LIMIT)
                    .filter(form ->
                            TRIAL_QUERIES.stream().anyMatch(query -> accepts(connection, query + form.formatted(0, 1))))
                    .findFirst()
                    .orElse("");
            syntax = new Syntax(
                    connection.getMetaData().getIdentifierQuoteString().strip(), paging);
        }
    }

    private static boolean accepts(Connection connection, String query) {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(query);
        } catch (SQLException e) {
            return false;
        }
    }

    @Override
    public String quote(String identifier) {
        String quote = requireNonNull(syntax).quote;
        if (quote.isEmpty() && !identifier.matches("\\w+")) {
            throw new Failure("The driver has no way to quote the name '%s'. Give it a plain one in a query."
                    .formatted(identifier));
        }
        return quote.isEmpty() ? identifier : quote + identifier.replace(quote, quote + quote) + quote;
    }

    @Override
    public boolean skipsRows() {
        return !requireNonNull(syntax).paging.isEmpty();
    }

    @Override
    public String page(String order, long offset, long rows) {
        return (order.isEmpty() ? "" : " ORDER BY " + order)
                + String.format(Locale.ROOT, requireNonNull(syntax).paging, offset, rows);
    }

    @Override
    public String product() {
        return "JDBC";
    }

    @Override
    public List<String> urlPrefixes() {
        return List.of();
    }

    @Override
    public Login login(String url, Path base, Duration timeout) {
        Matcher relative = RELATIVE_FILE.matcher(url);
        String absolute = relative.matches()
                ? relative.group(1)
                        + base.resolve(relative.group(2)).toAbsolutePath().normalize()
                        + relative.group(3)
                : url;
        // Read and write, but not create: a mistyped path would otherwise make an empty database.
        return new Login(driver, absolute, isSqlite ? Map.of("open_mode", "2") : Map.of(), "");
    }

    /** The JDBC type where that is one that lands, and otherwise the database's own name for it. */
    @Override
    public List<String> typeNames(Connection connection, ResultSet empty) throws SQLException {
        List<String> names = new ArrayList<>();
        ResultSetMetaData columns = empty.getMetaData();
        for (int position = 1; position <= columns.getColumnCount(); position++) {
            int code = columns.getColumnType(position);
            String own = Names.fold(
                    String.valueOf(columns.getColumnTypeName(position)).strip());
            Optional<String> standard = Stream.of(JDBCType.values())
                    .filter(type -> type.getVendorTypeNumber() == code)
                    .map(type -> Names.fold(type.name()))
                    .filter(name -> mapping(name, 0, 0) != null)
                    .findFirst();
            // SQLite's driver calls a DATETIME a date, and any type that it does not know a number.
            names.add(isSqlite ? sqliteType(own, standard) : standard.orElse(own));
        }
        return names;
    }

    private static String sqliteType(String own, Optional<String> standard) {
        return switch (own) {
            case "datetime" -> "timestamp";
            case "bool" -> "boolean";
            default -> standard.filter(name -> !name.equals("numeric")).orElse(own);
        };
    }

    @Override
    public Optional<ColumnMapping> map(SourceColumn column) {
        return Optional.ofNullable(mapping(column.typeName(), column.precision(), column.scale()));
    }

    /** Whole numbers and floats get the widest type, since drivers understate unsigned ones, and SQLite's does all. */
    private @Nullable ColumnMapping mapping(String type, int precision, int scale) {
        return switch (type) {
            case "bit", "boolean" -> precision > 1 && type.equals("bit") ? null : ColumnMapping.BOOLEANS;
            case "tinyint", "smallint", "integer", "bigint" -> integer(ColumnType.LONG, AS_IS);
            case "real", "float", "double" -> ColumnMapping.DOUBLES;
            case "numeric", "decimal" ->
                ColumnMapping.decimal(
                        ColumnType.declaredDecimal(isSqlite && precision > 0 ? precision + scale : precision, scale),
                        // SQLite's driver binds a decimal as text, which sorts above every number of an untyped column.
                        isSqlite ? "CAST({} AS NUMERIC)" : AS_IS);
            case "char", "varchar", "nchar", "nvarchar" -> text(AS_IS);
            case "longvarchar", "longnvarchar", "clob", "nclob", "time" -> anyAsText();
            case "binary", "varbinary", "longvarbinary", "blob" -> ColumnMapping.BLOBS;
            case "date" -> ordered(ColumnMapping.date("CAST({} AS DATE)"));
            case "timestamp" -> ordered(ColumnMapping.localTime("CAST({} AS TIMESTAMP)"));
            case "timestamp_with_timezone" ->
                ordered(ColumnMapping.instant("CAST(CAST({} AS VARCHAR(29)) || '+00:00' AS TIMESTAMP WITH TIME ZONE)"));
            default -> null;
        };
    }

    /** SQLite keeps a time as text in any spelling, so its order is not that of the times. */
    private ColumnMapping ordered(ColumnMapping temporal) {
        return isSqlite ? plain(temporal.type(), temporal.wire()) : temporal;
    }

    @Override
    public ColumnMapping anyAsText() {
        return asText(AS_IS);
    }

    @Override
    public Rows query(Connection connection, Sql sql) throws SQLException {
        return new GenericRows(JdbcRows.prepare(connection, sql, 256), isSqlite);
    }

    @Override
    public Optional<String> clockSql() {
        return Optional.empty();
    }

    @Override
    public Optional<Fault> classify(SQLException error) {
        return Optional.of(Fault.TRANSIENT)
                .filter(any -> error instanceof SQLTransientException || error instanceof SQLRecoverableException);
    }

    @Override
    public CatalogQuery columns() {
        return CatalogQuery.NONE;
    }

    @Override
    public boolean isSystemSchema(String schema) {
        return SYSTEM_SCHEMA.matcher(schema).matches();
    }
}
