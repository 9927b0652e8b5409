package dev.landfall.workflow;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.landfall.data.QueryResults;
import dev.landfall.data.TableName;
import dev.landfall.data.Values;
import dev.landfall.load.RunFacts.CheckResult;
import dev.landfall.pipeline.TableCheck;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.target.Target;
import dev.landfall.target.query.DuckQuery;
import dev.landfall.target.query.SqlTable;
import dev.landfall.util.Failure;
import dev.landfall.util.Formats;
import dev.landfall.util.Message;
import dev.landfall.util.Names;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tries a table's checks on its landed rows. The SQL suits DuckDB and Fabric's SQL endpoint alike. */
record CheckQueries(Target target, TableSpec table) {

    /** Where a check's own query is left unread. */
    private static final int MOST_COUNTED = 1000;

    /** Each DuckDB takes its full allowance of memory. */
    private static final Object ONE_AT_A_TIME = new Object();

    /** {@code example} is an offending row, or the reason why the check could not be made. */
    record Answer(CheckResult result, Optional<Message> example) {}

    Answer run(TableCheck check) {
        try {
            Rows rows = query(sqlOf(check));
            if (check instanceof TableCheck.Query) {
                String found =
                        (rows.count == MOST_COUNTED ? "at least " : "") + Formats.count(rows.count, "offending row");
                return new Answer(
                        new CheckResult(check.name(), rows.count == 0, found),
                        Optional.ofNullable(rows.described)
                                .map(row -> Message.format("such as %s", Message.value(row))));
            }
            long count = Long.parseLong(requireNonNull(rows.firstValue));
            CheckResult result = check instanceof TableCheck.MinRows least
                    ? new CheckResult(check.name(), count >= least.rows(), Formats.count(count, "row"))
                    : new CheckResult(
                            check.name(),
                            count == 0,
                            check instanceof TableCheck.Unique
                                    ? Formats.count(count, "repeated value")
                                    : Formats.count(count, "row") + " with a NULL");
            return new Answer(result, Optional.empty());
        } catch (Failure e) {
            if (e.isTransient()) {
                throw e;
            }
            return new Answer(
                    new CheckResult(check.name(), false, "it cannot be made"),
                    Optional.of(Message.value(e.getMessage())));
        }
    }

    private String sqlOf(TableCheck check) {
        TableName name = table.placement().settings().qualified(table.target());
        String from = " FROM " + quote(requireNonNullElse(name.schema(), TableName.DEFAULT_SCHEMA)) + "."
                + quote(name.table())
                + (table.write().keepsHistory() ? " WHERE _is_current" : " WHERE 1 = 1");
        if (check instanceof TableCheck.NotNull filled) {
            return "SELECT count(*)" + from + " AND (" + each(filled.columns(), " IS NULL", " OR ") + ")";
        } else if (check instanceof TableCheck.Unique unique) {
            return "SELECT count(*) FROM (SELECT 1 AS one%s AND %s GROUP BY %s HAVING count(*) > 1) repeated"
                    .formatted(from, each(unique.columns(), " IS NOT NULL", " AND "), each(unique.columns(), "", ", "));
        }
        return check instanceof TableCheck.Query own ? own.select() : "SELECT count(*)" + from;
    }

    private static String each(List<String> columns, String test, String separator) {
        return columns.stream().map(column -> quote(column) + test).collect(joining(separator));
    }

    private static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    private Rows query(String sql) {
        Rows rows = new Rows();
        // A view for each of a thousand tables would take longer than the check.
        Optional<List<SqlTable>> named = target.sqlTables()
                .map(all -> all.stream()
                        .filter(other -> Names.fold(sql).contains(Names.fold(other.name())))
                        .toList());
        try {
            if (named.isEmpty()) {
                target.query(sql, rows);
            } else {
                synchronized (ONE_AT_A_TIME) {
                    DuckQuery.run(sql, named.get(), Optional.empty(), target.location(), rows);
                }
            }
        } catch (Rows.Enough e) {
            // More would not change the answer.
        }
        return rows;
    }

    /** Counts them, and keeps the first. */
    private static final class Rows implements QueryResults {

        private static final int SHOWN_COLUMNS = 4;

        static final class Enough extends RuntimeException {}

        private List<Heading> headings = List.of();
        long count;

        @Nullable
        String firstValue;

        @Nullable
        String described;

        @Override
        public void begin(List<Heading> all) {
            headings = all;
        }

        @Override
        public void row(List<@Nullable String> values) {
            if (count++ == 0) {
                firstValue = values.get(0);
                described = IntStream.range(0, Math.min(SHOWN_COLUMNS, values.size()))
                        .mapToObj(column -> headings.get(column).name() + "="
                                + Values.shorten(requireNonNullElse(values.get(column), "NULL")))
                        .collect(joining(", "));
            } else if (count == MOST_COUNTED) {
                throw new Enough();
            }
        }

        @Override
        public void end() {}
    }
}
