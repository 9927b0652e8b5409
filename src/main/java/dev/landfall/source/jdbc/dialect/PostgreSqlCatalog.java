package dev.landfall.source.jdbc.dialect;

import static java.util.Map.entry;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.postgresql.core.Oid;
import org.postgresql.jdbc.PgResultSet;

/** Asks PostgreSQL's catalog directly. The driver's general queries cost more than all else that an idle run does. */
final class PostgreSqlCatalog {
    /** A parent's key does not cover the tables that inherit from it. Without TOAST data, each row fits in a page. */
    static final CatalogQuery TABLE = new CatalogQuery("""
            SELECT n.nspname, c.relname, a.attname, CASE WHEN c.relkind = 'p' OR NOT c.relhassubclass THEN 'enforced' END,
              CASE WHEN pg_catalog.row_security_active(c.oid) THEN 'hides rows' END,
              CASE WHEN c.relkind = 'r' AND NOT c.relhassubclass AND pg_catalog.pg_relation_size(c.reltoastrelid) = 0 THEN 'short rows' END
            FROM pg_catalog.pg_class c
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            LEFT JOIN pg_catalog.pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p'
            LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = ANY (k.conkey)
            WHERE n.nspname = coalesce(?::text, current_schema()::text) AND c.relname = ?::text
              AND c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^(pg_|information_schema$)'
            ORDER BY array_position(k.conkey, a.attnum)""");

    static final CatalogQuery COLUMNS = new CatalogQuery("""
            SELECT a.attname, CASE WHEN NOT pg_catalog.has_column_privilege(c.oid, a.attnum, 'SELECT') THEN 'denied' END, ''
            FROM pg_catalog.pg_class c
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
            WHERE n.nspname = ?::name AND c.relname = ?::name
            ORDER BY a.attnum""");

    /** Only key columns have an operator class. An expression has no attribute. */
    static final CatalogQuery UNIQUE_INDEXES = new CatalogQuery("""
            SELECT i.indexrelid::regclass::text, CASE WHEN a.attnotnull THEN a.attname END
            FROM pg_catalog.pg_class c
            JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
            JOIN pg_catalog.pg_index i ON i.indrelid = c.oid AND i.indisunique AND i.indisvalid AND i.indpred IS NULL
            CROSS JOIN generate_subscripts(i.indclass, 1) AS k(position)
            LEFT JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum = i.indkey[k.position]
            WHERE n.nspname = ?::name AND c.relname = ?::name
            ORDER BY k.position""");

    /** A parent that this user cannot read lands no child's rows. */
    static final CatalogQuery INHERITANCE = new CatalogQuery("""
            WITH t AS (
              SELECT c.oid, n.nspname, c.relname, (SELECT count(*) FROM pg_catalog.pg_attribute
                WHERE attrelid = c.oid AND attnum > 0 AND NOT attisdropped) AS width
              FROM pg_catalog.pg_class c JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
              WHERE c.relkind IN ('r', 'f') AND NOT c.relispartition AND c.relpersistence <> 't')
            SELECT child.nspname, child.relname, parent.nspname, parent.relname,
              CASE WHEN child.width > parent.width THEN 'wider' END
            FROM pg_catalog.pg_inherits JOIN t child ON child.oid = inhrelid JOIN t parent ON parent.oid = inhparent
            WHERE pg_catalog.has_any_column_privilege(parent.oid, 'SELECT')
            ORDER BY 1, 2""");

    /** Types that users define are known by their kind. */
    private static final CatalogQuery TYPE_NAMES = new CatalogQuery("""
            SELECT CASE WHEN t.typcategory = 'A' THEN 'array' WHEN t.typtype = 'c' THEN 'composite'
                        WHEN t.typtype = 'e' THEN 'enum' WHEN t.typtype IN ('r', 'm') THEN 'range' ELSE t.typname END
            FROM unnest(?::oid[]) WITH ORDINALITY AS c(oid, position) JOIN pg_catalog.pg_type t ON t.oid = c.oid
            ORDER BY c.position""");

    /** Their numbers are the same in every database. */
    private static final Map<Integer, String> USUAL_TYPES = Map.ofEntries(
            entry(Oid.BOOL, "bool"),
            entry(Oid.INT2, "int2"),
            entry(Oid.INT4, "int4"),
            entry(Oid.INT8, "int8"),
            entry(Oid.FLOAT4, "float4"),
            entry(Oid.FLOAT8, "float8"),
            entry(Oid.NUMERIC, "numeric"),
            entry(Oid.BPCHAR, "bpchar"),
            entry(Oid.VARCHAR, "varchar"),
            entry(Oid.TEXT, "text"),
            entry(Oid.UUID, "uuid"),
            entry(Oid.BYTEA, "bytea"),
            entry(Oid.JSONB, "jsonb"),
            entry(Oid.DATE, "date"),
            entry(Oid.TIMESTAMP, "timestamp"),
            entry(Oid.TIMESTAMPTZ, "timestamptz"));

    private PostgreSqlCatalog() {}

    static List<String> typeNames(Connection connection, ResultSet empty) throws SQLException {
        List<Integer> types = new ArrayList<>();
        for (int position = 1; position <= empty.getMetaData().getColumnCount(); position++) {
            types.add(empty.unwrap(PgResultSet.class).getColumnOID(position));
        }
        if (USUAL_TYPES.keySet().containsAll(types)) {
            return types.stream().map(USUAL_TYPES::get).toList();
        }
        String oids = types.stream().map(Integer::toUnsignedString).collect(Collectors.joining(",", "{", "}"));
        return TYPE_NAMES.rows(connection, oids).stream().map(row -> row.get(0)).toList();
    }
}
