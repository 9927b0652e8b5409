package dev.landfall.workflow;

import static java.util.Objects.requireNonNull;

import dev.landfall.load.AdoptedWatermarks;
import dev.landfall.load.Purpose;
import dev.landfall.pipeline.ControlColumn;
import dev.landfall.pipeline.ControlRow;
import dev.landfall.pipeline.ControlSpec;
import dev.landfall.pipeline.InvalidEntry;
import dev.landfall.pipeline.Listing;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.source.Connector;
import dev.landfall.source.jdbc.Database;
import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.sql.Row;
import dev.landfall.sql.SqlBatch;
import dev.landfall.sql.SqlCall;
import dev.landfall.util.Failure;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads a control table, and writes back to it. */
public record ControlTables(Map<String, Connector> connectors) {
    private Database database(ControlSpec control) {
        return (Database) requireNonNull(connectors.get(control.connection()));
    }

    public SqlBatch select(PlainWork reading) {
        ControlSpec control = (ControlSpec) reading.spec();
        Database database = database(control);
        String sql = control.table() == null
                ? requireNonNull(control.query()).replaceFirst("[;\\s]+$", "")
                : "SELECT * FROM " + database.resolve(control.table());
        return new SqlBatch(() -> database.begin(false), List.of(SqlCall.of("Reading the control table", sql)));
    }

    public void keepRows(SqlBatch result, PlainWork reading) {
        List<Row> rows = result.rows();
        if (rows.isEmpty()) {
            throw new Failure(
                    "The control table has no rows that this user can see, so nothing would land. Add one, or set enabled: false.");
        }
        ControlSpec control = (ControlSpec) reading.spec();
        control.requireColumns(rows.get(0));
        long enabled = rows.stream()
                .filter(row -> !new ControlRow(control, row).isSwitchedOff())
                .count();
        reading.run.entries().put(control.id(), new Listing.Entries(rows, Map.of(), List.of()));
        reading.done("%d of its %d rows are enabled".formatted(enabled, rows.size()));
    }

    @SuppressWarnings("DoNotCallSuggester") // The route calls it in order to fail.
    public void refuseEntry(PlainWork entry) {
        throw new Failure(((InvalidEntry) entry.spec()).problem());
    }

    public boolean writesBack(WorkItem item) {
        Purpose purpose = item.run.purpose();
        return purpose.writes()
                && !purpose.compares()
                && item.spec()
                        .controlRow()
                        .filter(row -> row.control().writesBack())
                        .isPresent();
    }

    /** The time is the run's start, so whatever changed before it has been dealt with. */
    public SqlBatch writeBack(WorkItem item) {
        ControlRow listed = item.spec().controlRow().orElseThrow();
        ControlSpec control = listed.control();
        if (item.spec() instanceof TableSpec table) {
            new AdoptedWatermarks(item.run.context().targets().main().files()).end(table);
        }

        Database database = database(control);
        Dialect dialect = database.dialect();
        LocalDateTime began =
                LocalDateTime.ofInstant(item.run.began(), ZoneOffset.UTC).truncatedTo(ChronoUnit.SECONDS);
        ControlColumn key = control.reader().key();
        String name = listed.row().value(control.nameOf(key)).orElseThrow();
        Function<ControlColumn, String> quoted = column ->
                dialect.quote(listed.row().name(control.nameOf(column)).orElseThrow());
        String what = "Writing back " + control.nameOf(ControlColumn.LAST_PIPELINE_RUNTIME);
        SqlCall call = control.procedure() != null
                ? SqlCall.of(what, dialect.call(control.procedure().asTyped(dialect), "?, ?"), name, began)
                : SqlCall.of(
                        what,
                        "UPDATE %s SET %s = ? WHERE %s = ?"
                                .formatted(
                                        database.resolve(requireNonNull(control.table())),
                                        quoted.apply(ControlColumn.LAST_PIPELINE_RUNTIME),
                                        quoted.apply(key)),
                        began,
                        name);
        return new SqlBatch(database::beginInTurn, List.of(call));
    }

    public void requireWrittenBack(SqlBatch result, WorkItem item) {
        if (item.spec().controlRow().orElseThrow().control().procedure() == null && result.changed() == 0) {
            throw new Failure(
                    "Writing back changed no row of the control table. Check that the row is still there, and that this user may update it.");
        }
    }
}
