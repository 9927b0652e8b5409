package dev.landfall.cli;

import dev.landfall.config.BadConfig;
import dev.landfall.config.Config;
import dev.landfall.config.TableSpec;
import dev.landfall.plan.Request;
import dev.landfall.run.Destination;
import dev.landfall.run.Engine;
import dev.landfall.run.Mode;
import dev.landfall.run.Report;
import dev.landfall.run.Run;
import dev.landfall.run.WarmUp;
import dev.landfall.table.Scratch;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;

/** A loaded config with its landing zone: what most commands work on. */
final class Workspace {
    final Config config;
    final Destination destination;
    private final Landfall cli;

    Workspace(Landfall cli, Config config) {

        this.cli = cli;
        this.config = config;
        this.destination = new Destination(config.settings());
    }

    /** The enabled tables among those named. Nothing to do is an error, since a green run suggests work was done. */
    List<TableSpec> enabled(List<String> globs) {
        List<TableSpec> named = config.select(globs);
        List<TableSpec> tables = named.stream().filter(TableSpec::enabled).toList();
        if (tables.isEmpty()) {
            throw new BadConfig(
                    named.isEmpty()
                            ? "There are no routes in %s. Get some with: landfall discover CONNECTION"
                                    .formatted(cli.configFolder().resolve("sources"))
                            : "Every table chosen has enabled: false. Enable one, or name another.");
        }
        return tables;
    }

    /** Exactly one table, for commands that must never hit more by accident. */
    TableSpec one(String id) {
        TableSpec table = config.table(id);
        if (!table.enabled()) {
            throw new BadConfig("%s: '%s' has enabled: false. Enable it first.".formatted(table.place(), id));
        }
        return table;
    }

    void announceTarget() {
        cli.log("Target: " + destination.zone().storage().location());
    }

    int withEngine(ToIntFunction<Engine> work) {
        return cli.surroundings.camel().with(config.file(), camel -> {
            try (destination;
                    Engine engine = new Engine(config, destination, camel);
                    OnSignal stop = new OnSignal(engine::cancel)) {
                return work.applyAsInt(engine);
            }
        });
    }

    /** Runs the tables, printing each as it ends, and returns the exit status. */
    int run(Engine engine, List<TableSpec> tables, Mode mode, Request request, boolean waits) {
        Scratch.removeAbandoned();
        RunPrinter printer = new RunPrinter(cli, tables, mode);
        Report report = engine.run(new Run(tables, mode, request, waits, printer));
        printer.end(report);
        return report.tables().stream().anyMatch(table -> table.status().isBad()) ? Landfall.FAILED : Landfall.DONE;
    }

    /** All that a command does which makes one run. */
    int runOnce(List<TableSpec> tables, Mode mode, Request request, boolean waits) {
        WarmUp.begin();
        announceTarget();
        if (waits && destination.fabric().isEmpty()) {
            cli.log("Nothing takes files from a local folder, so --wait has nothing to wait for.");
        }
        return withEngine(engine -> run(engine, tables, mode, request, waits));
    }

    /** Acts when the process is told to end, as by Ctrl-C, and then gives the work a few seconds to tidy up. */
    private static final class OnSignal implements AutoCloseable {
        private static final long GRACE_SECONDS = 10;

        private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
        private final Thread hook;

        OnSignal(Runnable action) {
            hook = new Thread(() -> {
                action.run();
                closed.completeOnTimeout(false, GRACE_SECONDS, TimeUnit.SECONDS).join();
            });
            Runtime.getRuntime().addShutdownHook(hook);
        }

        @Override
        public void close() {
            closed.complete(true);
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException e) {
                // The process is ending, and the hook has run.
            }
        }
    }
}
