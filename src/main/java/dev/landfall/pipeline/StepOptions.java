package dev.landfall.pipeline;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.fabric.FabricJob;
import dev.landfall.source.jdbc.DatabaseSettings;
import dev.landfall.sql.ScriptFile;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.util.Failure;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Reads the parameters of {@code sql-step} and {@code fabric-job} routes. */
final class StepOptions {
    private static final List<RouteOption> OF_BOTH = RouteOption.both(
            List.of(RouteOption.texts("after", "The tables and steps that it follows: ids, route ids or globs.")),
            SharedOptions.only("enabled", "schedule", "timeZone", "staleAfter"));

    static final List<RouteOption> OF_SQL = RouteOption.both(
            List.of(
                    RouteOption.text("connection", "The database that runs the SQL. Default: warehouse."),
                    RouteOption.text("file", "The SQL file."),
                    RouteOption.flag("refresh", "false does not refresh the mirrored database's SQL endpoint first.")),
            OF_BOTH);

    static final List<RouteOption> OF_JOB = RouteOption.both(
            List.of(
                    RouteOption.text("notebook", "The id of the notebook to run."),
                    RouteOption.text("pipeline", "The id of the pipeline to run, in place of notebook."),
                    RouteOption.text("workspace", "The id of the item's workspace. Default: the target's."),
                    RouteOption.pairs(
                            "jobParameters", "Texts for the job. :last_success and :run_id stand for their values."),
                    RouteOption.text("timeout", "When the job is cancelled. Default: 2h.")),
            OF_BOTH);

    private StepOptions() {}

    static List<StepSpec> sqlStep(SharedOptions shared, Options options) {
        Settings settings = shared.settings();
        // A default connection is a source's, where a step's SQL must not run unasked.
        options.ignoreDefaults("connection");
        boolean builtIn = options.text("connection").orElse(StepSpec.WAREHOUSE).equals(StepSpec.WAREHOUSE);
        boolean defined = settings.connections().containsKey(StepSpec.WAREHOUSE);
        if (builtIn
                && !(settings.connections().get(StepSpec.WAREHOUSE) instanceof DatabaseSettings)
                && (defined || settings.target().folder().isEmpty())) {
            options.problem(
                    "connection",
                    "The built-in warehouse is for local targets. Name a connection to a database, or add one called warehouse.");
        }
        options.require("file", "sql-step needs a file.");
        ScriptFile file = scriptFile(shared, options);
        String connection = builtIn ? StepSpec.WAREHOUSE : shared.database(options, "connection");
        StepSpec.Work work = new StepSpec.SqlFile(file, options.flag("refresh", true));
        return step(shared, connection, work, options);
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
        boolean notebook = options.has("notebook");
        FabricJob job = new FabricJob(
                notebook ? FabricJob.Type.NOTEBOOK : FabricJob.Type.PIPELINE,
                options.value("workspace", StepOptions::guid).orElse(null),
                options.value(notebook ? "notebook" : "pipeline", StepOptions::guid)
                        .orElse(""),
                options.byColumn("jobParameters", text -> text),
                options.value("timeout", Parsers::timeout).orElse(Duration.ofHours(2)));
        return step(shared, "fabric", new StepSpec.Job(job), options);
    }

    private static List<StepSpec> step(SharedOptions shared, String connection, StepSpec.Work work, Options options) {
        options.require("after", "A step runs when its inputs change, so it needs after.");
        boolean enabled = options.flag("enabled", true);
        if (enabled
                && work instanceof StepSpec.Job
                && shared.settings().targets().values().stream()
                        .allMatch(target -> target.fabric().isEmpty())) {
            options.problem(
                    "after",
                    "fabric-job signs in as the target does, and this target is a folder. Set enabled: false.");
        }
        return List.of(new StepSpec(
                shared.route(),
                shared.address(),
                options.place("after"),
                enabled,
                connection,
                options.texts("after"),
                work,
                SharedOptions.timing(options, false),
                !options.hasOwn("schedule")));
    }

    private static String guid(String text) {
        Parsers.require(text.matches(OneLakeUrl.GUID), "write the id, which is in the item's address in the browser");
        return text;
    }
}
