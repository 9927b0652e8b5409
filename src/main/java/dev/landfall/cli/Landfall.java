package dev.landfall.cli;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.config.ConfigDir;
import dev.landfall.config.ConfigException;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Shard;
import dev.landfall.util.Failure;
import dev.landfall.util.Secret;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The root command, with the options that every command takes. */
@Command(
        name = "landfall",
        description =
                "Lands database tables, OData entities, ERP APIs and file drops in Microsoft Fabric, through Open Mirroring or as Delta tables.",
        footer = {"", "Exit status: 0 done, 1 a table failed or differs, 2 bad usage or config."},
        synopsisSubcommandLabel = "COMMAND")
public final class Landfall {
    private static final List<Class<? extends Subcommand>> COMMANDS = List.of(
            DemoCommand.class,
            RunCommand.class,
            ServeCommand.class,
            CheckCommand.class,
            DiscoverCommand.class,
            StatusCommand.class,
            HistoryCommand.class,
            QueryCommand.class,
            CompareCommand.class,
            RereadCommand.class,
            ReseedCommand.class,
            DropCommand.class,
            MaintainCommand.class,
            InspectCommand.class);

    static final int DONE = 0;
    static final int FAILED = 1;
    static final int BAD_USAGE = 2;

    @Option(
            names = "--config",
            paramLabel = "DIR",
            scope = ScopeType.INHERIT,
            description = "The folder with application.yaml and sources/. Default: LANDFALL_CONFIG, or ./config.")
    @Nullable
    Path config;

    @Option(
            names = "--profile",
            paramLabel = "NAME",
            scope = ScopeType.INHERIT,
            description = "Apply the %%NAME section of application.yaml.")
    @Nullable
    String profile;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print results as JSON.")
    boolean json;

    @Option(names = "--verbose", scope = ScopeType.INHERIT, description = "Print stack traces.")
    boolean verbose;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    final CommandEnvironment environment;

    private Landfall(CommandEnvironment environment) {
        this.environment = environment;
    }

    /** Runs one command line and returns its exit status. */
    public static int execute(CommandEnvironment environment, String... args) {
        // Java puts this character where the locale cannot decode an argument, which would change a query in silence.
        if (Stream.of(args).anyMatch(arg -> arg.contains("\uFFFD"))) {
            environment.err().println("An argument has characters that this locale cannot read. Set LC_ALL=C.UTF-8.");
            return BAD_USAGE;
        }
        Landfall root = new Landfall(environment);
        CommandLine line = new CommandLine(root);
        commandsFor(args).forEach(line::addSubcommand);
        line.setOut(environment.out())
                .setErr(environment.err())
                .setExpandAtFiles(false)
                .setUsageHelpWidth(110)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setParameterExceptionHandler((error, typed) -> root.refuse(error))
                .setExecutionExceptionHandler((error, command, parsed) -> root.fail(error));
        line.getCommandSpec()
                .version("Landfall "
                        + requireNonNullElse(Landfall.class.getPackage().getImplementationVersion(), "(development)"));
        int status = line.execute(args);
        // Flushes too. A result that was cut off by a full disk must not pass for a whole one.
        return environment.out().checkError() && status == DONE ? FAILED : status;
    }

    /** Only the command that comes first, if one does: describing them all to picocli takes a tenth of a second. */
    private static List<Class<? extends Subcommand>> commandsFor(String... args) {
        List<Class<? extends Subcommand>> named = COMMANDS.stream()
                .filter(command -> args.length > 0
                        && command.getAnnotation(Command.class).name().equals(args[0]))
                .toList();
        return named.isEmpty() ? COMMANDS : named;
    }

    private int refuse(CommandLine.ParameterException error) {
        PrintWriter err = environment.err();
        CommandLine command = error.getCommandLine();
        if (command.getParseResult() != null
                && command.getParseResult().originalArgs().isEmpty()) {
            command.usage(err);
        } else {
            err.println(error.getMessage());
            if (!CommandLine.UnmatchedArgumentException.printSuggestions(error, err)
                    && !command.getSubcommands().isEmpty()) {
                err.println("The commands are: "
                        + String.join(", ", command.getSubcommands().keySet()));
            }
            err.println("See: " + command.getCommandSpec().qualifiedName() + " --help");
        }
        return BAD_USAGE;
    }

    private int fail(Throwable error) {
        Failure failure = Failure.of(error);
        environment.err().println(Secret.redact(failure.getMessage()));
        trace(error);
        return failure instanceof ConfigException ? BAD_USAGE : FAILED;
    }

    void trace(@Nullable Throwable error) {
        if (verbose && error != null) {
            StringWriter text = new StringWriter();
            error.printStackTrace(new PrintWriter(text));
            environment.err().println(Secret.redact(text.toString()));
        }
    }

    Path configFolder() {
        return config != null ? config : Path.of(environment.variables().getOrDefault("LANDFALL_CONFIG", "config"));
    }

    Pipeline config() {
        Pipeline loaded = Pipeline.load(
                new ConfigDir(configFolder(), profile, environment.variables(), environment.systemProperties()));
        loaded.warnings().forEach(this::log);
        return loaded;
    }

    CommandContext context() {
        return new CommandContext(this, config(), Shard.WHOLE);
    }

    /** As the images have it. */
    boolean logsJson() {
        return Boolean.parseBoolean(environment.variables().get("QUARKUS_LOG_CONSOLE_JSON_ENABLED"));
    }

    /** Prints a line of the result at once, so that it can be followed in a log. */
    void print(String line) {
        environment.out().println(line);
        environment.out().flush();
    }

    void log(String line) {
        environment.err().println(line);
    }
}
