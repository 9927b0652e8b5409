package dev.landfall.cli;

import dev.landfall.config.Config;
import dev.landfall.config.Shard;
import dev.landfall.config.Spec;
import dev.landfall.plan.Request;
import dev.landfall.run.Destination;
import dev.landfall.run.Engine;
import dev.landfall.run.Mode;
import dev.landfall.run.Outcome;
import dev.landfall.run.Report;
import dev.landfall.run.Run;
import dev.landfall.run.WarmUp;
import dev.landfall.run.Watcher;
import dev.landfall.service.web.Serving;
import dev.landfall.table.Scratch;
import io.quarkus.arc.Arc;
import java.util.List;
import java.util.function.ToIntFunction;

/** A loaded config with its landing zone: what most commands work on. */
final class Workspace {
    /** The config with its control tables' rows, and how reading those went. */
    record Listed(Config config, List<Outcome> readings) {
        boolean isWhole() {
            return readings.stream().allMatch(reading -> reading.status() == Outcome.Status.OK);
        }
    }

    final Config config;
    final Destination destination;
    private final Landfall cli;
    private final Shard shard;

    Workspace(Landfall cli, Config config, Shard shard) {
        this.shard = shard;
        this.cli = cli;
        this.config = config;
        this.destination = new Destination(config.settings());
    }

    void announceTarget() {
        cli.log("Target: " + destination.zone().storage().location());
    }

    int withEngine(ToIntFunction<Engine> work) {
        return withEngine(false, work);
    }

    /** Until the process is told to end. */
    int serve(Engine engine) {
        Arc.container().select(Serving.class).get().serve(engine, config, destination, shard);
        return Landfall.DONE;
    }

    int withEngine(boolean serves, ToIntFunction<Engine> work) {
        return cli.surroundings.camel().with(config.file(), serves, camel -> {
            try (destination;
                    Engine engine = new Engine(config, destination, shard, camel);
                    OnSignal stop = new OnSignal(engine)) {
                return work.applyAsInt(engine);
            }
        });
    }

    /** Reads the control tables that the globs need. */
    Listed list(Engine engine, List<String> globs, Mode mode, Watcher watcher) {
        List<Spec> controls = config.controlsFor(globs);
        if (controls.isEmpty()) {
            return new Listed(config, List.of());
        }
        Run reading = new Run(config, controls, new Run.Order(mode, Request.PLAIN, false), watcher);
        List<Outcome> outcomes = engine.land(reading);
        Listed listed = new Listed(config.withRows(reading.rows()), outcomes);
        if (listed.isWhole()) {
            listed.config.requireRowsFor(globs);
        }
        return listed;
    }

    /** Runs what is chosen, printing each as it ends, and returns the exit status. */
    int run(Engine engine, Choice choice, Run.Order order) {
        Scratch.removeAbandoned();
        RunPrinter printer = new RunPrinter(cli, order.mode());
        Listed listed = list(engine, choice.globs(), order.mode(), printer);
        List<Spec> specs = ours(listed.config, choice.of(listed.config, listed.isWhole()));
        printer.begin(specs, listed.config.dependencies());
        Report report =
                engine.run(new Run(listed.config, specs, order, printer)).after(listed.readings);
        printer.end(report);
        return report.isGreen() ? Landfall.DONE : Landfall.FAILED;
    }

    private List<Spec> ours(Config known, List<Spec> specs) {
        return specs.stream()
                .filter(spec -> shard.has(spec, known.dependencies()))
                .toList();
    }

    /** All that a command does which makes one run. */
    int runOnce(Choice choice, Run.Order order) {
        // Where no control table has a say, a mistake is known before Camel starts.
        if (config.controlsFor(choice.globs()).isEmpty()
                && ours(config, choice.of(config, true)).isEmpty()) {
            cli.log("No table falls to this shard.");
            return Landfall.DONE;
        }
        announceTarget();
        if (order.waits() && destination.fabric().isEmpty()) {
            cli.log("Nothing takes files from a local folder, so --wait has nothing to wait for.");
        }
        return withEngine(engine -> {
            WarmUp.inBackground(WarmUp::afterLogging);
            return run(engine, choice, order);
        });
    }
}
