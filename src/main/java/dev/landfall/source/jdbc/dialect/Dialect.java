package dev.landfall.source.jdbc.dialect;

import dev.landfall.util.Names;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Everything that one database does its own way. Only {@link Generic} holds any state. */
public sealed interface Dialect permits PostgreSql, SqlServer, MariaDb, Oracle, H2, Generic {

    enum Fault {
        LOGIN_REJECTED,
        TIMED_OUT,
        TRANSIENT,
        PERMANENT
    }

    /** What to open a connection with. {@code sessionSql} runs once on each. */
    record Login(Class<? extends Driver> driver, String url, Map<String, String> properties, String sessionSql) {}

    static List<Dialect> all() {
        return List.of(new SqlServer(Isolation.AUTO), new PostgreSql(true), new MariaDb(), new Oracle(), new H2());
    }

    static Optional<Dialect> of(String url) {
        return all().stream()
                .filter(dialect -> dialect.urlPrefixes().stream().anyMatch(url::startsWith))
                .findFirst();
    }

    /** This dialect with those of a connection's settings that apply to it. */
    default Dialect configured(Isolation isolation, boolean binaryCopy) {
        return this;
    }

    String product();

    List<String> urlPrefixes();

    /** {@code base} is what a relative path in the URL starts from. */
    Login login(String url, Path base, Duration timeout);

    /** Empty for a type that nobody has decided on. There is no catch-all. */
    Optional<ColumnMapping> map(SourceColumn column);

    /** For a column of unknown type that the user has given a type. */
    ColumnMapping anyAsText();

    /** Selects the time in UTC and in the server's own zone, both as ISO text. Empty to go by this machine's clock. */
    Optional<String> clockSql();

    /** Called with each connection that is taken from the pool. */
    default void learnFrom(Connection connection) throws SQLException {}

    /** Whether {@link #page} does more than sort. */
    default boolean skipsRows() {
        return true;
    }

    /** What the database's own error codes say. Standard SQL states are handled by the caller. */
    Optional<Fault> classify(SQLException error);

    /** What to do about a permanent error, where the usual advice would mislead. */
    default Optional<String> remedy(SQLException error) {
        return Optional.empty();
    }

    /** A user's query as what follows FROM. */
    default Sql asTable(String query) {
        return Sql.derivedTable("", query);
    }

    default Grammar grammar() {
        return Grammar.STANDARD;
    }

    /** The statement that calls a stored procedure. */
    default String call(String procedure, String arguments) {
        return "CALL " + procedure + "(" + arguments + ")";
    }

    /** For a column of times to the microsecond, without a zone. */
    default String timestampType() {
        return "TIMESTAMP(6)";
    }

    default String longType() {
        return "BIGINT";
    }

    default String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    /** The end of a query that skips and limits rows. {@code order} is a column list, or empty for any order. */
    default String page(String order, long offset, long rows) {
        return (order.isEmpty() ? "" : " ORDER BY " + order) + " OFFSET " + offset + " ROWS FETCH NEXT " + rows
                + " ROWS ONLY";
    }

    /** Cuts a long value off after {@code length} units, where the driver would otherwise load all of it. */
    default String clip(String expression, long length) {
        return expression;
    }

    /** Runs a query so that memory holds few rows, however large they are. */
    default Rows query(Connection connection, Sql sql) throws SQLException {
        return new JdbcRows(JdbcRows.prepare(connection, sql, 256));
    }

    /**
     * Queries columns without converting them in SQL, if that is quicker here and they need no conversion.
     * A value of more than {@code longestValue} bytes may be cut short, but stays too long. May end the transaction.
     */
    default Optional<Rows> queryAsStored(
            Connection connection, List<SourceColumn> columns, Sql from, OptionalInt longestValue) throws SQLException {
        return Optional.empty();
    }

    /** Runs a query that has a few short rows. */
    default Rows queryFew(Connection connection, Sql sql) throws SQLException {
        return query(connection, sql);
    }

    /** The {@link SourceColumn#typeName} of each column of a result. */
    default List<String> typeNames(Connection connection, ResultSet empty) throws SQLException {
        List<String> names = new ArrayList<>();
        for (int position = 1; position <= empty.getMetaData().getColumnCount(); position++) {
            names.add(Names.fold(empty.getMetaData().getColumnTypeName(position)));
        }
        return names;
    }

    /**
     * Given a schema or NULL, and a table of exactly this name, selects a row for each column of its primary key, or one
     * if it has none: the schema, the table, the column, and then whichever of the flags {@code enforced},
     * {@code hides rows} and {@code short rows} apply. Where it selects nothing, the driver is asked, which is slower.
     */
    default CatalogQuery table() {
        return CatalogQuery.NONE;
    }

    /**
     * Given a schema and a table, selects each column's name, its state and its {@link SourceColumn#encoding}. The state
     * is {@code hidden} if {@code SELECT *} leaves it out, {@code denied}, {@code masked}, or NULL.
     */
    CatalogQuery columns();

    /**
     * Given a schema and a table, selects the key columns of the unique indexes that cover every row: the index's name,
     * and the column's if it allows no NULL. Empty where the driver's answer will do.
     */
    default Optional<CatalogQuery> uniqueIndexes() {
        return Optional.empty();
    }

    /** Given a schema, a table and a column, selects a row if only a full scan can find the column's NULLs. */
    default CatalogQuery unindexedNulls() {
        return CatalogQuery.NONE;
    }

    /** Selects a child's schema and name, its parent's, and NULL unless the child has more columns. */
    default CatalogQuery inheritance() {
        return CatalogQuery.NONE;
    }

    /** For the tables that {@link #table} does not know. */
    default boolean enforcesPrimaryKeys() {
        return false;
    }

    /** Selects the schema and name of each table that is only a part of another. */
    default CatalogQuery partitions() {
        return CatalogQuery.NONE;
    }

    /** Selects an id for each open transaction that has written to a table which this transaction has read. */
    default CatalogQuery openWriters() {
        return CatalogQuery.NONE;
    }

    /**
     * Selects one row of two texts, either of which may be NULL: one that changes when the database is another or has
     * been restored, and one that changes when the table is created anew. {@code {}} is its quoted name, or empty.
     */
    default Optional<String> identitySql() {
        return Optional.empty();
    }

    /** Selects the lowest row version that may still be uncommitted, as an integer. */
    default Optional<String> lowestOpenVersionSql() {
        return Optional.empty();
    }

    default Optional<ChangeLog> changeLog(String table) {
        return Optional.empty();
    }

    /** Whether a URL's database is just one of the server's schemas. */
    default boolean schemasAreDatabases() {
        return false;
    }

    /** Whether a schema holds the database's own tables. */
    boolean isSystemSchema(String schema);
}
