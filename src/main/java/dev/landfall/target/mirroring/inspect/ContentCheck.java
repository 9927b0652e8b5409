package dev.landfall.target.mirroring.inspect;

import static dev.landfall.util.duckdb.DuckDb.identifier;
import static dev.landfall.util.duckdb.DuckDb.literal;
import static java.util.stream.Collectors.joining;

import dev.landfall.target.inspect.Finding.Rule;
import dev.landfall.target.inspect.Findings;
import dev.landfall.target.mirroring.RowMarker;
import dev.landfall.target.mirroring.TableMetadata;
import dev.landfall.util.Names;
import dev.landfall.util.duckdb.DuckDb;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Checks the Parquet files of one table, one at a time and in Fabric's order. */
final class ContentCheck implements AutoCloseable {
    private static final String MARKER = identifier(RowMarker.COLUMN);

    private record Field(String type, boolean required) {}

    private final TableMetadata metadata;
    private final Findings findings;
    private final DuckDb duck = new DuckDb();
    private final Map<String, Field> landed = new LinkedHashMap<>();
    private int filesSeen;

    ContentCheck(TableMetadata metadata, Findings findings) throws SQLException {
        this.metadata = metadata;
        this.findings = findings;
        duck.execute("CREATE TABLE changes (key VARCHAR, file INTEGER, position BIGINT, marker INTEGER)");
    }

    void check(String place, Path file) throws SQLException {
        String source = DuckDb.readParquet(List.of(file));
        Map<String, Field> fields = new LinkedHashMap<>();
        try {
            List<String> required = duck.column("SELECT name FROM parquet_schema(%s) WHERE repetition_type = 'REQUIRED'"
                    .formatted(DuckDb.path(file)));
            duck.describe("FROM " + source)
                    .forEach((name, type) -> fields.put(name, new Field(type, required.contains(name))));
            // Decodes every value, since a sound footer says nothing of the pages.
            duck.execute("CREATE OR REPLACE TABLE decoded AS SELECT max(hash(COLUMNS(*))) FROM " + source);
        } catch (SQLException e) {
            String reason = DuckDb.reason(e).replace(file.toString(), place).replaceFirst("\\.$", "");
            findings.add(
                    Rule.UNREADABLE,
                    place,
                    "This is not valid Parquet (%s). Replace it under the same name.".formatted(reason));
            return;
        }
        filesSeen++;
        String marker = checkMarker(place, source, fields);
        fields.remove(RowMarker.COLUMN);
        checkDrift(place, fields);
        checkKeys(place, source, fields.keySet(), marker);
    }

    /** Returns the SQL for a row's marker. */
    private String checkMarker(String place, String source, Map<String, Field> fields) throws SQLException {
        List<String> names = List.copyOf(fields.keySet());
        names.stream()
                .filter(name -> Names.fold(name).matches("_+row_?marker_*") && !name.equals(RowMarker.COLUMN))
                .forEach(name -> findings.add(
                        Rule.MARKER,
                        place,
                        "Column '%s' is plain data to Fabric. Spell it %s.".formatted(name, RowMarker.COLUMN)));
        Field field = fields.get(RowMarker.COLUMN);
        if (field == null) {
            return metadata.upsertByDefault() ? "4" : "0";
        }
        if (names.indexOf(RowMarker.COLUMN) != names.size() - 1) {
            findings.add(Rule.MARKER, place, RowMarker.COLUMN + " is not the last column. Move it to the end.");
        }
        String marker = "TRY_CAST(" + MARKER + " AS INTEGER)";
        List<String> values = duck.column(
                "SELECT DISTINCT coalesce(%s::VARCHAR, 'NULL') FROM %s ORDER BY 1 LIMIT 8".formatted(MARKER, source));
        List<String> invalid = values.stream()
                .filter(value -> !value.matches(metadata.upsertByDefault() ? "[0124]|NULL" : "[0124]"))
                .toList();
        if (!invalid.isEmpty() || !field.type.matches("U?(TINYINT|SMALLINT|INTEGER|BIGINT)")) {
            findings.add(
                    Rule.MARKER,
                    place,
                    "The marker %s. Use an integer: 0 insert, 1 update, 2 delete, 4 upsert."
                            .formatted(
                                    invalid.isEmpty()
                                            ? "has type " + field.type
                                            : "holds " + String.join(", ", invalid)));
        } else if (metadata.keyColumns().isEmpty() && values.stream().anyMatch(value -> value.matches("[124]"))) {
            findings.add(
                    Rule.KEY,
                    place,
                    "It has updates or deletes, but the table has no keyColumns. Add them to " + TableMetadata.FILE
                            + ".");
        }
        return marker;
    }

    private void checkDrift(String place, Map<String, Field> fields) {
        landed.forEach((name, first) -> {
            Field now = fields.get(name);
            if (now != null && !now.type.equals(first.type)) {
                findings.add(
                        Rule.TYPE,
                        place,
                        "Column '%s' was %s and is now %s, which stops the table. Keep the type, or rebuild."
                                .formatted(name, first.type, now.type));
            } else if (first.required && (now == null || !now.required)) {
                findings.add(
                        Rule.NULLABILITY,
                        place,
                        "Column '%s' was required and is now %s, which stops the table. Write it as optional from the first file."
                                .formatted(name, now == null ? "left out" : "optional"));
            }
        });
        fields.forEach((name, field) -> {
            if (landed.putIfAbsent(name, field) == null && field.type.matches("(?s)(STRUCT|MAP)\\(.*|.*\\[]")) {
                findings.add(
                        Rule.TYPE,
                        place,
                        "Column '%s' is nested, and Fabric takes only simple types. Write it as JSON text."
                                .formatted(name));
            }
        });
    }

    private void checkKeys(String place, String source, Set<String> columns, String marker) throws SQLException {
        List<String> keys = metadata.keyColumns();
        List<String> missing =
                keys.stream().filter(key -> !columns.contains(key)).toList();
        missing.forEach(key -> findings.add(
                Rule.KEY,
                place,
                "Key column '%s' is not in the file. %s".formatted(key, Names.suggestion(key, columns))));
        if (keys.isEmpty() || !missing.isEmpty()) {
            return;
        }
        String anyNull = keys.stream().map(key -> identifier(key) + " IS NULL").collect(joining(" OR "));
        String nulls = duck.column("SELECT count(*) FROM %s WHERE %s".formatted(source, anyNull))
                .get(0);
        if (!nulls.equals("0")) {
            findings.add(
                    Rule.KEY,
                    place,
                    "Rows with a NULL key: %s. No later change can be sure to find them, so give each a key."
                            .formatted(nulls));
        }
        String key = keys.stream()
                .map(name -> literal(name + "=") + " || " + identifier(name) + "::VARCHAR")
                .collect(joining(" || ', ' || "));
        duck.execute("INSERT INTO changes SELECT %s, %d, row_number() OVER (), %s FROM %s WHERE NOT (%s)"
                .formatted(key, filesSeen, marker, source, anyNull));
    }

    /** Fabric does not check the key of an insert, so one that follows anything but a delete makes a second row. */
    void checkInserts(String folder) throws SQLException {
        List<String> found = duck.column("""
                SELECT count(*) || ', as with ' || min(key) FROM (
                    SELECT key, marker, lag(marker) OVER (PARTITION BY key ORDER BY file, position) AS before FROM changes
                    WHERE EXISTS (FROM changes WHERE marker = 0))
                WHERE marker = 0 AND before <> 2 HAVING count(*) > 0""");
        found.forEach(count -> findings.add(
                Rule.DUPLICATE,
                folder,
                "Inserts of a key that the table already has: %s. Each makes a duplicate; send upserts (4) instead."
                        .formatted(count)));
    }

    @Override
    public void close() throws SQLException {
        duck.close();
    }
}
