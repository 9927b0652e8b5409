package dev.landfall.target.query;

import static dev.landfall.util.duckdb.DuckDb.identifier;
import static dev.landfall.util.duckdb.DuckDb.literal;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.data.TableName;
import dev.landfall.target.Targets;
import dev.landfall.util.Failure;
import dev.landfall.util.duckdb.DuckDb;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Creates a view of each landed table in one DuckDB. */
public final class TableViews {
    private final DuckDb duck;
    private final String sql;
    private final List<String> schemas = new ArrayList<>();

    /** A remote table is downloaded only if {@code sql} has its name. */
    public TableViews(DuckDb duck, String sql) {
        this.duck = duck;
        this.sql = sql;
    }

    public TableViews add(List<SqlTable> tables) throws SQLException {
        return create("memory", tables);
    }

    /** By the name of their target. A named one has a catalog, so that {@code gold.orders} tells its table from another's. */
    public TableViews addAll(Map<String, List<SqlTable>> byTarget) throws SQLException {
        add(byTarget.getOrDefault(Targets.MAIN, List.of()));
        for (Map.Entry<String, List<SqlTable>> target : byTarget.entrySet()) {
            if (!target.getKey().equals(Targets.MAIN)) {
                duck.execute("ATTACH ':memory:' AS " + identifier(target.getKey()));
                create(identifier(target.getKey()), target.getValue());
            }
        }
        return this;
    }

    private TableViews create(String catalog, List<SqlTable> tables) throws SQLException {
        useSchema(catalog, TableName.DEFAULT_SCHEMA);
        for (SqlTable table : tables) {
            String schema = useSchema(catalog, requireNonNullElse(table.schema(), TableName.DEFAULT_SCHEMA));
            String create = "CREATE OR REPLACE VIEW " + schema + "." + identifier(table.name()) + " AS ";
            try {
                Optional<String> select = !table.remote() || isNamed(table)
                        ? table.select().in(duck)
                        : Optional.of(failing(table + " is downloaded only for SQL that spells out its name."));
                if (select.isPresent()) {
                    duck.execute(create + select.get());
                }
            } catch (SQLException e) {
                duck.execute(create + failing("Cannot read %s: %s.".formatted(table, DuckDb.reason(e))));
            } catch (Failure e) {
                if (e.isTransient()) {
                    throw e;
                }
                duck.execute(create + failing(e.getMessage()));
            }
        }
        return this;
    }

    private String useSchema(String catalog, String name) throws SQLException {
        String schema = catalog + "." + identifier(name);
        if (!schemas.contains(schema)) {
            schemas.add(schema);
            duck.execute("CREATE SCHEMA IF NOT EXISTS " + schema);
        }
        return schema;
    }

    private boolean isNamed(SqlTable table) {
        return Pattern.compile("(?iU)(?<!\\w)" + Pattern.quote(table.name()) + "(?!\\w)")
                .matcher(sql)
                .find();
    }

    /** Only queries of this table fail, whichever columns they name. */
    private static String failing(String problem) {
        return "FROM query(CASE WHEN getvariable('armed') THEN error(" + literal(problem) + ") ELSE 'SELECT 1' END)";
    }

    /** Makes plain names find every table, and SHOW TABLES list them all. Schemas are as a search path names them. */
    public void use(List<String> before, List<String> after) throws SQLException {
        String path = Stream.of(before, schemas, after).flatMap(List::stream).collect(joining(","));
        duck.execute("SET VARIABLE armed = true; SET search_path = " + literal(path));
    }
}
