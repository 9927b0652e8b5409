package dev.landfall.pipeline;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.fabric.FabricJob;
import dev.landfall.sql.ScriptFile;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.util.Failure;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Reads the parameters of {@code sql-step} and {@code fabric-job} routes. */
final class StepOptions {
    static final RouteOption AFTER =
            RouteOption.texts("after", "The tables and steps that it follows: ids, route ids or globs.");
    static final RouteOption REFRESH =
            RouteOption.flag("refresh", "false does not refresh the mirrored database's SQL endpoint first.");

    static final List<RouteOption> OF_ANY_JOB = List.of(
            RouteOption.text("workspace", "The id of the item's workspace. Default: the target's."),
            RouteOption.pairs("jobParameters", "Texts for the job. :last_success and :run_id stand for their values."),
            RouteOption.text("timeout", "When the job is cancelled. Default: 2h."));

    static final List<RouteOption> OF_ANY_STEP =
            RouteOption.both(List.of(AFTER), SharedOptions.only("enabled", "schedule", "timeZone", "staleAfter"));

    static final List<RouteOption> OF_SQL = RouteOption.both(
            List.of(
                    RouteOption.text("connection", "The database that runs the SQL. Default: warehouse."),
                    RouteOption.text("file", "The SQL file."),
                    REFRESH),
            OF_ANY_STEP);

    static final List<RouteOption> OF_JOB = RouteOption.both(
            List.of(
                    RouteOption.text("notebook", "The id of the notebook to run."),
                    RouteOption.text("pipeline", "The id of the pipeline to run, in place of notebook.")),
            RouteOption.both(OF_ANY_JOB, OF_ANY_STEP));

    private StepOptions() {}

    static List<StepSpec> sqlStep(SharedOptions shared, Options options) {
        // A default connection is a source's, where a step's SQL must not run unasked.
        options.ignoreDefaults("connection");
        String connection = warehouse(shared, options, "connection");
        options.require("file", "sql-step needs a file.");
        StepSpec.Work work = new StepSpec.SqlFile(scriptFile(shared, options), options.flag("refresh", true));
        return List.of(following(shared, connection, work, options));
    }

    /** The database that {@code option} names for a step's SQL. */
    static String warehouse(SharedOptions shared, Options options, String option) {
        if (!options.text(option).orElse(StepSpec.WAREHOUSE).equals(StepSpec.WAREHOUSE)) {
            return shared.database(options, option);
        }
        if (!shared.settings().runsSqlOn(StepSpec.WAREHOUSE)) {
            options.problem(
                    option,
                    "The built-in warehouse is for local targets. Name a connection to a database, or add one called warehouse.");
        }
        return StepSpec.WAREHOUSE;
    }

    /** Read now only to find its faults. */
    static ScriptFile scriptFile(SharedOptions shared, Options options) {
        Optional<Path> path = options.text("file").map(shared.dir()::resolve);
        ScriptFile file =
                new ScriptFile(path.orElse(Path.of("")), shared.settings().variables());
        try {
            if (path.isPresent()) {
                file.read();
                file.warnings()
                        .forEach(warning -> options.problems().warn(shared.dir().place(file.path()), warning));
            }
        } catch (Failure e) {
            options.problem("file", e.getMessage());
        }
        return file;
    }

    static List<StepSpec> fabricJob(SharedOptions shared, Options options) {
        if (options.has("notebook") == options.has("pipeline")) {
            options.problem("pipeline", "fabric-job needs either notebook or pipeline.");
        }
        if (options.flag("enabled", true) && !shared.settings().reachesFabric()) {
            options.problem(
                    "after",
                    "fabric-job signs in as the target does, and this target is a folder. Set enabled: false.");
        }
        boolean notebook = options.has("notebook");
        String item = options.value(notebook ? "notebook" : "pipeline", StepOptions::guid)
                .orElse("");
        FabricJob job = job(notebook ? FabricJob.Type.NOTEBOOK : FabricJob.Type.PIPELINE, item, options);
        return List.of(following(shared, StepSpec.FABRIC, new StepSpec.Job(job), options));
    }

    static FabricJob job(FabricJob.Type type, String item, Options options) {
        return new FabricJob(
                type,
                options.value("workspace", StepOptions::guid).orElse(null),
                item,
                options.byColumn("jobParameters", text -> text),
                options.value("timeout", Parsers::timeout).orElse(Duration.ofHours(2)));
    }

    static StepSpec following(SharedOptions shared, String connection, StepSpec.Work work, Options options) {
        options.require("after", "A step runs when its inputs change, so it needs after.");
        return spec(shared, connection, work, options);
    }

    static StepSpec spec(SharedOptions shared, String connection, StepSpec.Work work, Options options) {
        return new StepSpec(
                shared.route(),
                shared.address(),
                options.place("after"),
                options.flag("enabled", true),
                connection,
                options.texts("after"),
                work,
                SharedOptions.timing(options, false),
                !options.hasOwn("schedule"),
                null);
    }

    private static String guid(String text) {
        Parsers.require(text.matches(OneLakeUrl.GUID), "write the id, which is in the item's address in the browser");
        return text;
    }
}
