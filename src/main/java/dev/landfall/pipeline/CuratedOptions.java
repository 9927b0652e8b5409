package dev.landfall.pipeline;

import dev.landfall.config.Options;
import dev.landfall.config.RouteOption;
import dev.landfall.config.Yaml;
import dev.landfall.data.WriteMode;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.SourceTable.Changes;
import dev.landfall.source.jdbc.JdbcSource;
import dev.landfall.sql.Script;
import dev.landfall.sql.SqlText;
import java.util.List;

/** Reads the parameters of a {@code curated-table} route. */
final class CuratedOptions {
    static final List<RouteOption> OPTIONS = RouteOption.both(
            List.of(
                    RouteOption.sql("sql", "A SELECT over the tables in after."),
                    RouteOption.text("file", "A file with the SELECT, in place of sql."),
                    RouteOption.text(
                            "connection",
                            "A Fabric SQL endpoint or warehouse that runs it. Default: DuckDB, in this process."),
                    StepOptions.REFRESH),
            RouteOption.both(
                    StepOptions.OF_ANY_STEP,
                    SharedOptions.only(
                            "target",
                            "targetTable",
                            "targetSchema",
                            "keys",
                            "writeMode",
                            "historyColumns",
                            "deletionVectors",
                            "allowMassDelete",
                            "maxDeletePercent",
                            "onSchemaChange",
                            "checks",
                            "reseedEpoch",
                            "types",
                            "auditColumns",
                            "archive",
                            "archiveRetention")));

    private CuratedOptions() {}

    static List<TableSpec> read(SharedOptions shared, Options options) {
        // A default connection is a source's, which does not have the landed tables.
        options.ignoreDefaults("connection");
        if (ReadOptions.writeMode(options) == WriteMode.APPEND) {
            // As a default, it would add each result to the last.
            options.ignoreDefaults("writeMode", "appendOnly");
        }
        if (options.has("sql") == options.has("file")) {
            options.problem("sql", "curated-table needs either sql or file.");
        }
        if (!options.has("keys") && ReadOptions.writeMode(options).needsKey()) {
            options.unfit(
                    "writeMode", "A SELECT has no primary key. Add keys, or remove writeMode to overwrite the table.");
            options.inherit(
                    "writeMode", new Options.Default(Yaml.text(WriteMode.OVERWRITE.toString()), options.place()));
        }
        SqlText sql = options.has("file")
                ? StepOptions.scriptFile(shared, options)
                : new Script("sql", options.text("sql").orElse(""));
        String connection = options.has("connection") ? shared.database(options, "connection") : StepSpec.DUCKDB;
        StepSpec step = StepOptions.following(
                shared, connection, new StepSpec.Select(sql, options.flag("refresh", true)), options);
        // The query is known only when a run has read it.
        JdbcSource noQuery = new JdbcSource(null, null, null, null, false);
        return TableOptions.target(options, null, shared.route())
                .map(target -> shared.spec(shared.route(), noQuery, connection, target, Changes.SNAPSHOT, options)
                        .madeBy(step))
                .stream()
                .toList();
    }
}
