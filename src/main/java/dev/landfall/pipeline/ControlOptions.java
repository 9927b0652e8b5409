package dev.landfall.pipeline;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.data.TableName;
import dev.landfall.fabric.FabricJob;
import dev.landfall.source.SourceKind;
import dev.landfall.source.SourceTable.Changes;
import dev.landfall.source.jdbc.JdbcSource;
import dev.landfall.source.jdbc.SourceName;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Reads the parameters of {@code control-table} and {@code job-control-table} routes. */
final class ControlOptions {
    private static final List<RouteOption> OF_BOTH = RouteOption.both(
            List.of(
                    RouteOption.text("table", "The control table."),
                    RouteOption.sql("query", "A SELECT that gives the rows, in place of table."),
                    RouteOption.pairs("columns", "Your names for the control table's columns, by their usual names."),
                    RouteOption.flag("writeBack", "false leaves last_pipeline_runtime alone."),
                    RouteOption.text("procedure", "Is called after each success, in place of the UPDATE.")),
            SharedOptions.only("connection", "enabled", "schedule", "timeZone", "staleAfter"));

    static final List<RouteOption> OF_TABLES = RouteOption.both(
            RouteOption.both(
                    OF_BOTH,
                    List.of(
                            RouteOption.text(
                                    "source", "The connection that has the tables. Default: the control table's."),
                            RouteOption.flag(
                                    "adoptWatermarks",
                                    "true starts a table that has never landed from last_pipeline_runtime."),
                            SourceKind.PARALLELISM)),
            SharedOptions.only(
                    "target",
                    "targetSchema",
                    "onBadRow",
                    "maxBadRows",
                    "onSchemaChange",
                    "maxDeletePercent",
                    "freshness",
                    "compareEvery",
                    "deletionVectors",
                    "overlap",
                    "reconcileEvery",
                    "allowMassDelete",
                    "reseedEpoch",
                    "backfill",
                    "auditColumns",
                    "archive",
                    "archiveRetention"));

    static final List<RouteOption> OF_STEPS = RouteOption.both(
            RouteOption.both(OF_BOTH, StepOptions.OF_ANY_JOB),
            List.of(
                    RouteOption.text("warehouse", "The database that runs the rows' SQL files. Default: warehouse."),
                    StepOptions.REFRESH,
                    StepOptions.AFTER));

    private ControlOptions() {}

    static List<ControlSpec> tables(SharedOptions shared, Options options) {
        String source = shared.database(options, options.has("source") ? "source" : "connection");
        JdbcSource noTable = new JdbcSource(null, null, null, null, false);
        TableSpec model = shared.spec(
                shared.route(),
                noTable,
                source,
                new TableName(TableOptions.targetSchema(options).orElse(null), "model"),
                Changes.OWN_WATERMARK,
                options);
        return read(
                "control-table",
                shared,
                options,
                ControlColumn.OF_TABLES,
                new TableRows(model, options.flag("adoptWatermarks", false)));
    }

    static List<ControlSpec> steps(SharedOptions shared, Options options) {
        // Only a row with a SQL file needs the built-in warehouse.
        String warehouse =
                options.has("warehouse") ? StepOptions.warehouse(shared, options, "warehouse") : StepSpec.WAREHOUSE;
        StepSpec model = StepOptions.spec(
                shared, warehouse, new StepSpec.Job(StepOptions.job(FabricJob.Type.NOTEBOOK, "", options)), options);
        return read(
                "job-control-table",
                shared,
                options,
                ControlColumn.OF_STEPS,
                new StepRows(model, options.flag("refresh", true)));
    }

    private static List<ControlSpec> read(
            String kind,
            SharedOptions shared,
            Options options,
            Set<ControlColumn> usualColumns,
            ControlSpec.RowReader reader) {
        if (options.has("table") == options.has("query")) {
            options.problem("query", kind + " needs either table or query.");
        }
        boolean writesBack = options.flag("writeBack", true);
        if (writesBack && options.has("query") && !options.has("procedure")) {
            options.problem("query", "A query cannot be updated. Add a procedure, or writeBack: false.");
        }
        if (!writesBack) {
            options.unfit("procedure", "procedure does not go with writeBack: false. Remove one.");
        }
        Map<ControlColumn, String> columns = new EnumMap<>(ControlColumn.class);
        Function<String, ControlColumn> column = Parsers.oneOf(List.copyOf(usualColumns), ControlColumn::toString);
        options.byColumn("columns", name -> name)
                .forEach((usual, own) -> options.problems()
                        .parse(options.place("columns"), "A name in columns", usual, column)
                        .ifPresent(known -> columns.put(known, own)));
        return List.of(new ControlSpec(
                shared.database(options, "connection"),
                options.value("table", SourceName::parse).orElse(null),
                options.text("query").orElse(null),
                columns,
                writesBack,
                options.value("procedure", SourceName::parse).orElse(null),
                reader));
    }
}
