package dev.landfall.fabric;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.data.Batch;
import dev.landfall.data.Extract;
import dev.landfall.data.QueryResults;
import dev.landfall.data.ReadScope;
import dev.landfall.data.Schema;
import dev.landfall.data.SchemaConverter;
import dev.landfall.data.TableName;
import dev.landfall.data.TableReader;
import dev.landfall.data.ValueDoesNotFitException;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.jdbc.Database;
import dev.landfall.source.jdbc.DatabaseSettings;
import dev.landfall.source.jdbc.JdbcSource;
import dev.landfall.source.jdbc.SourceName;
import dev.landfall.source.jdbc.dialect.Isolation;
import dev.landfall.util.Failure;
import dev.landfall.util.Secret;
import java.nio.file.Path;
import java.sql.ResultSetMetaData;
import java.sql.Types;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A mirrored database's SQL endpoint, or any database that stands for it. */
public final class SqlEndpoint implements TableReader, AutoCloseable {
    private final Database database;
    private final @Nullable String defaultSchema;

    /** {@code defaultSchema} is null for an item that keeps no schemas. */
    public SqlEndpoint(DatabaseSettings settings, @Nullable String defaultSchema) {
        this.database = new Database(settings);
        this.defaultSchema = defaultSchema;
    }

    /** The endpoint that Fabric names for an item. */
    public static DatabaseSettings of(FabricItem item, Secret token) {
        String host = item.sqlHost();
        if (host == null || !host.matches("[\\w.-]+([,:]\\d+)?")) {
            throw new Failure(
                    "Fabric names no SQL endpoint for '%s' yet. Try again later, or set landfall.target.sql-endpoint."
                            .formatted(item.name()));
        }
        String url = "jdbc:sqlserver://%s;encrypt=true;databaseName={%s}"
                .formatted(host.replace(',', ':'), item.name().replace("}", "}}"));
        return new DatabaseSettings(
                "sql-endpoint",
                url,
                Path.of(""),
                null,
                null,
                token,
                4,
                Duration.ofMinutes(30),
                0,
                true,
                Isolation.AUTO,
                true,
                null);
    }

    @Override
    public void query(String sql, QueryResults results) {
        database.query(sql, rows -> {
            ResultSetMetaData columns = rows.getMetaData();
            List<QueryResults.Heading> headings = new ArrayList<>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                headings.add(new QueryResults.Heading(
                        columns.getColumnLabel(column), kindOf(columns.getColumnType(column))));
            }
            results.addAll(headings, rows);
        });
    }

    private static QueryResults.Kind kindOf(int type) {
        return switch (type) {
            case Types.TINYINT,
                    Types.SMALLINT,
                    Types.INTEGER,
                    Types.BIGINT,
                    Types.REAL,
                    Types.FLOAT,
                    Types.DOUBLE,
                    Types.DECIMAL,
                    Types.NUMERIC -> QueryResults.Kind.NUMBER;
            case Types.BIT, Types.BOOLEAN -> QueryResults.Kind.BOOLEAN;
            default -> QueryResults.Kind.TEXT;
        };
    }

    @Override
    public void read(TableName table, Schema schema, Consumer<Batch> consumer) {
        Extract extract = open(table);
        SchemaConverter converter = new SchemaConverter(extract.schema(), schema);
        try {
            extract.slice(ReadScope.whole(null, Set.of())).readAll(batch -> consumer.accept(converter.convert(batch)));
        } catch (ValueDoesNotFitException e) {
            throw new Failure(
                    "In Fabric, %s has other types than were landed: %s. Rebuild it with: landfall reseed ID --yes"
                            .formatted(table, e.getMessage()),
                    e);
        }
    }

    private Extract open(TableName table) {
        String schema = requireNonNullElse(table.schema(), requireNonNullElse(defaultSchema, TableName.DEFAULT_SCHEMA));
        try {
            return new JdbcSource(new SourceName(schema, table.table()), null, null, null, false)
                    .open(database, new ReadOptions(List.of(), true, null, Map.of()));
        } catch (Failure e) {
            if (defaultSchema == null && table.schema() != null && !e.isTransient()) {
                throw new Failure(e.getMessage() + " " + FabricItem.NO_SCHEMAS, e);
            }
            throw e;
        }
    }

    @Override
    public void close() {
        database.close();
    }
}
