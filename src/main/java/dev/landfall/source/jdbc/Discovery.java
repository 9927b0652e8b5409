package dev.landfall.source.jdbc;

import dev.landfall.source.jdbc.dialect.ColumnMapping;
import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.source.jdbc.dialect.SourceColumn;
import dev.landfall.table.Failure;
import dev.landfall.table.Names;
import dev.landfall.table.Watermark;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks through a database for tables to land, and proposes options for each. */
public final class Discovery {
    /** Names of columns that move on every update. A creation time or an identity would miss updates. */
    private static final Pattern CHANGE_STAMP =
            Pattern.compile(".*(modif|updat|chang|edited|lastmod|modstamp).*", Pattern.CASE_INSENSITIVE);

    /**
     * The options that suit one table.
     *
     * @param keys the primary key or else a unique index; empty if there is neither
     * @param problem why the table could not be described
     */
    public record Proposal(
            SourceName table,
            List<String> keys,
            boolean keyIsPrimary,
            @Nullable String watermarkColumn,
            List<String> unknownTypes,
            @Nullable String problem) {}

    private Discovery() {}

    /** {@code leftOut} are names as routes have them, so perhaps without a schema or in another case. */
    public static List<Proposal> of(Database database, List<SourceName> leftOut) {
        return database.with(session -> new Catalog(session).userTablesExcept(leftOut)).stream()
                .map(table -> propose(database, table))
                .toList();
    }

    private static Proposal propose(Database database, SourceName table) {
        try {
            return database.with(session -> propose(session, table));
        } catch (Failure e) {
            if (e.isPassing()) {
                throw e;
            }
            return new Proposal(table, List.of(), false, null, List.of(), e.getMessage());
        }
    }

    private static Proposal propose(Session session, SourceName table) throws SQLException {
        Dialect dialect = session.dialect();
        Catalog catalog = new Catalog(session);
        List<SourceColumn> columns = session.describe(table.quoted(dialect));
        List<String> primaryKey = catalog.primaryKey(table);
        Function<SourceColumn, Optional<Watermark.Kind>> kind =
                column -> dialect.map(column).flatMap(ColumnMapping::watermark);
        Stream<SourceColumn> versions =
                columns.stream().filter(column -> kind.apply(column).equals(Optional.of(Watermark.Kind.VERSION)));
        Stream<SourceColumn> stamps = columns.stream()
                .filter(column ->
                        kind.apply(column).filter(Watermark.Kind::temporal).isPresent())
                .filter(column -> !Names.fold(column.name()).contains("exchang"))
                .filter(column -> CHANGE_STAMP.matcher(column.name()).matches());
        boolean inOwnDatabase =
                dialect.schemasAreDatabases() && session.connection().getSchema() != null;
        return new Proposal(
                inOwnDatabase ? new SourceName(null, table.table()) : table,
                primaryKey.isEmpty() ? catalog.uniqueKey(table) : primaryKey,
                !primaryKey.isEmpty(),
                Stream.concat(versions, stamps)
                        .map(SourceColumn::name)
                        .findFirst()
                        .orElse(null),
                columns.stream()
                        .filter(column -> dialect.map(column).isEmpty())
                        .map(SourceColumn::name)
                        .toList(),
                null);
    }
}
