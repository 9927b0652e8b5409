package dev.landfall.pipeline;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.data.TableName;
import dev.landfall.pipeline.ControlSpec.Field;
import dev.landfall.source.SourceKind;
import dev.landfall.source.SourceTable.Changes;
import dev.landfall.source.jdbc.JdbcSource;
import dev.landfall.source.jdbc.SourceName;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Reads the parameters of a {@code control-table} route. */
final class ControlOptions {
    static final List<RouteOption> OPTIONS = RouteOption.both(
            List.of(
                    RouteOption.text("table", "The control table."),
                    RouteOption.sql("query", "A SELECT that gives the rows, in place of table."),
                    RouteOption.text("source", "The connection that has the tables. Default: the control table's."),
                    RouteOption.pairs("columns", "Your names for the control table's columns, by their usual names."),
                    RouteOption.flag("writeBack", "false leaves last_pipeline_runtime alone."),
                    RouteOption.text("procedure", "Is called after each success, in place of the UPDATE."),
                    RouteOption.flag(
                            "adoptWatermarks", "true starts a table that has never landed from last_pipeline_runtime."),
                    SourceKind.PARALLELISM),
            SharedOptions.only(
                    "connection",
                    "enabled",
                    "target",
                    "deletionVectors",
                    "overlap",
                    "reconcileEvery",
                    "allowMassDelete",
                    "reseedEpoch",
                    "backfill",
                    "auditColumns",
                    "archive",
                    "archiveRetention",
                    "schedule",
                    "timeZone",
                    "staleAfter"));

    private ControlOptions() {}

    static List<ControlSpec> read(SharedOptions shared, Options options) {
        if (options.has("table") == options.has("query")) {
            options.problem("query", ControlSpec.KIND + " needs either table or query.");
        }
        boolean writesBack = options.flag("writeBack", true);
        if (writesBack && options.has("query") && !options.has("procedure")) {
            options.problem("query", "A query cannot be updated. Add a procedure, or writeBack: false.");
        }
        if (!writesBack && options.has("procedure")) {
            options.problem("procedure", "procedure does not go with writeBack: false. Remove one.");
        }
        Map<Field, String> columns = new EnumMap<>(Field.class);
        Function<String, Field> field = Parsers.oneOf(Field.class);
        options.byColumn("columns", name -> name)
                .forEach((usual, own) -> options.problems()
                        .parse(options.place("columns"), "A name in columns", usual, field)
                        .ifPresent(known -> columns.put(known, own)));
        String connection = shared.database(options, "connection");
        String source = options.has("source") ? shared.database(options, "source") : connection;
        JdbcSource noTable = new JdbcSource(null, null, null, null, false);
        TableSpec pattern = shared.spec(
                shared.route(), noTable, source, new TableName(null, "pattern"), Changes.OWN_WATERMARK, options);
        return List.of(new ControlSpec(
                connection,
                options.value("table", SourceName::parse).orElse(null),
                options.text("query").orElse(null),
                columns,
                writesBack,
                options.value("procedure", SourceName::parse).orElse(null),
                options.flag("adoptWatermarks", false),
                pattern));
    }
}
