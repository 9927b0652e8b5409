package dev.landfall.workflow;

import static java.util.Objects.requireNonNull;

import dev.landfall.load.AdoptedWatermarks;
import dev.landfall.load.TableLoad;
import dev.landfall.pipeline.ControlSpec;
import dev.landfall.pipeline.ControlSpec.Field;
import dev.landfall.pipeline.InvalidControlRow;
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
        long enabled = rows.stream().filter(row -> !control.isSwitchedOff(row)).count();
        reading.run.rows().put(control.id(), rows);
        reading.done("%d of its %d rows are enabled".formatted(enabled, rows.size()));
    }

    @SuppressWarnings("DoNotCallSuggester") // The route calls it in order to fail.
    public void refuseRow(PlainWork row) {
        throw new Failure(((InvalidControlRow) row.spec()).problem());
    }

    public boolean writesBack(TableLoad load) {
        TableSpec.ControlRow listing = load.spec().controlRow();
        return listing != null
                && listing.control().writesBack()
                && load.run().purpose().writes()
                && !load.run().purpose().compares();
    }

    /** The time is the run's start, so whatever changed before it has landed. */
    public SqlBatch writeBack(TableLoad load) {
        TableSpec.ControlRow listing = requireNonNull(load.spec().controlRow());
        ControlSpec control = listing.control();
        new AdoptedWatermarks(load.run().targets().main().files()).end(load.spec());
        Database database = database(control);
        Dialect dialect = database.dialect();
        LocalDateTime began =
                LocalDateTime.ofInstant(load.run().began(), ZoneOffset.UTC).truncatedTo(ChronoUnit.SECONDS);
        String destination = listing.row()
                .value(control.column(Field.DESTINATION_TABLE_NAME))
                .orElseThrow();
        Function<Field, String> quoted =
                field -> dialect.quote(listing.row().name(control.column(field)).orElseThrow());
        String what = "Writing back " + control.column(Field.LAST_PIPELINE_RUNTIME);
        SqlCall call = control.procedure() != null
                ? SqlCall.of(what, dialect.call(control.procedure().asTyped(dialect), "?, ?"), destination, began)
                : SqlCall.of(
                        what,
                        "UPDATE %s SET %s = ? WHERE %s = ?"
                                .formatted(
                                        database.resolve(requireNonNull(control.table())),
                                        quoted.apply(Field.LAST_PIPELINE_RUNTIME),
                                        quoted.apply(Field.DESTINATION_TABLE_NAME)),
                        began,
                        destination);
        return new SqlBatch(database::beginInTurn, List.of(call));
    }

    public void requireWrittenBack(SqlBatch result, TableWork table) {
        ControlSpec control = requireNonNull(table.spec().controlRow()).control();
        if (control.procedure() == null && result.changed() == 0) {
            throw new Failure(
                    "Writing back changed no row of the control table. Check that the row is still there, and that this user may update it.");
        }
    }
}
