package dev.landfall.cli;

import dev.landfall.engine.Engine;
import dev.landfall.load.Purpose;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Shard;
import dev.landfall.pipeline.Spec;
import dev.landfall.service.web.ServerHost;
import dev.landfall.status.Outcome;
import dev.landfall.status.RunReport;
import dev.landfall.target.Targets;
import dev.landfall.util.TempFolder;
import dev.landfall.workflow.Run;
import dev.landfall.workflow.RunListener;
import io.quarkus.arc.Arc;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;

/** A loaded config with its target: what most commands work on. */
final class CommandContext {
    /** The config with its listings' entries, the run that has read those, and how that went. */
    record Listed(Pipeline config, Run reading, List<Outcome> readings) {
        Run run(List<Spec> specs, Purpose purpose) {
            return reading.followedBy(config, specs, purpose);
        }

        boolean isWhole() {
            return readings.stream().allMatch(reading -> reading.status() == Outcome.Status.OK);
        }
    }

    final Pipeline config;
    final Targets targets;
    private final Landfall cli;
    private final Shard shard;

    CommandContext(Landfall cli, Pipeline config, Shard shard) {
        this.shard = shard;
        this.cli = cli;
        this.config = config;
        this.targets =
                new Targets(config.settings().targets(), config.settings().pipeline());
    }

    void announceTarget() {
        targets.all()
                .forEach((name, target) ->
                        cli.log((name.equals(Targets.MAIN) ? "Target" : "Target " + name) + ": " + target.location()));
    }

    int withEngine(ToIntFunction<Engine> work) {
        return withEngine(false, work);
    }

    /** Until the process is told to end. */
    int serve(Engine engine) {
        Arc.container().select(ServerHost.class).get().serve(engine, config, targets, shard);
        return Landfall.DONE;
    }

    int withEngine(boolean serves, ToIntFunction<Engine> work) {
        return cli.environment.camel().with(config.file(), serves, camel -> {
            try (targets;
                    Engine engine = new Engine(config, targets, shard, camel);
                    ShutdownHook stop = new ShutdownHook(engine)) {
                return work.applyAsInt(engine);
            }
        });
    }

    /** Reads the listings that the globs need. */
    Listed list(Engine engine, List<String> globs, Purpose purpose, RunListener listener) {
        List<Spec> listings = config.listingsFor(globs);
        Run reading = engine.newRun(
                config, listings, purpose.writes() ? Purpose.Load.PLAIN : new Purpose.Check(true), listener);
        if (listings.isEmpty()) {
            return new Listed(config, reading, List.of());
        }
        List<Outcome> outcomes = engine.land(reading);
        Listed listed = new Listed(config.withEntries(reading.entries()), reading, outcomes);
        if (listed.isWhole()) {
            listed.config.requireEntriesFor(globs);
        }
        return listed;
    }

    /** Runs what is chosen, printing each as it ends, and returns the exit status. */
    int run(Engine engine, TableChoice choice, Purpose purpose) {
        TempFolder.removeAbandoned();
        RunPrinter printer = new RunPrinter(cli, purpose);
        Listed listed = list(engine, choice.globs(), purpose, printer);
        List<Spec> specs = ours(listed.config, choice.of(listed.config, listed.isWhole()));
        printer.begin(specs, listed.config.dependencies());
        RunReport report = engine.run(listed.run(specs, purpose)).after(listed.readings);
        printer.end(report);
        return report.isGreen() ? Landfall.DONE : Landfall.FAILED;
    }

    private List<Spec> ours(Pipeline known, List<Spec> specs) {
        return specs.stream()
                .filter(spec -> shard.has(spec, known.dependencies()))
                .toList();
    }

    /** All that a command does which makes one run. */
    int runOnce(TableChoice choice, Purpose purpose) {
        // Where no listing has a say, a mistake is known before Camel starts.
        if (config.listingsFor(choice.globs()).isEmpty()
                && ours(config, choice.of(config, true)).isEmpty()) {
            cli.log("No table falls to this shard.");
            return Landfall.DONE;
        }
        announceTarget();
        if (purpose.waits() && targets.mirrors().isEmpty()) {
            cli.log("No target is a mirrored database in Fabric, so --wait has nothing to wait for.");
        }
        return withEngine(engine -> run(engine, choice, purpose));
    }

    /** When the process is told to end, as by Ctrl-C or SIGTERM, stops the engine and gives it time to tidy up. */
    private static final class ShutdownHook implements AutoCloseable {
        /** Together they stay within the 30 seconds that Kubernetes allows by default. */
        private static final long STOP_SECONDS = 10;

        private static final long ABANDON_SECONDS = 10;
        private static final int KILLED_BY_TERM = 143;

        private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
        private final Thread hook;

        ShutdownHook(Engine engine) {
            hook = new Thread(() -> {
                engine.cancel();
                if (!closed.completeOnTimeout(false, STOP_SECONDS, TimeUnit.SECONDS)
                        .join()) {
                    CompletableFuture.runAsync(engine::abandon, work -> new Thread(work).start())
                            .exceptionally(error -> null)
                            .completeOnTimeout(null, ABANDON_SECONDS, TimeUnit.SECONDS)
                            .join();
                    // Quarkus would wait for the tables' threads, and those wait for their source.
                    Runtime.getRuntime().halt(KILLED_BY_TERM);
                }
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
