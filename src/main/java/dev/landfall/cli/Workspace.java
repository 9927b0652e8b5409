package dev.landfall.cli;

import dev.landfall.config.BadConfig;
import dev.landfall.config.Config;
import dev.landfall.config.Shard;
import dev.landfall.config.TableSpec;
import dev.landfall.plan.Request;
import dev.landfall.run.Destination;
import dev.landfall.run.Engine;
import dev.landfall.run.Mode;
import dev.landfall.run.Report;
import dev.landfall.run.Run;
import dev.landfall.service.web.Serving;
import dev.landfall.table.Scratch;
import io.quarkus.arc.Arc;
import java.util.List;
import java.util.function.ToIntFunction;

/** A loaded config with its landing zone: what most commands work on. */
final class Workspace {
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
        return tables.stream().filter(shard::has).toList();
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
        if (tables.isEmpty()) {
            cli.log("No table falls to this shard.");
            return Landfall.DONE;
        }

        announceTarget();
        if (waits && destination.fabric().isEmpty()) {
            cli.log("Nothing takes files from a local folder, so --wait has nothing to wait for.");
        }
        return withEngine(engine -> run(engine, tables, mode, request, waits));
    }
}
