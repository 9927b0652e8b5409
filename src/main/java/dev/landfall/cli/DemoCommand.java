package dev.landfall.cli;

import dev.landfall.config.ConfigDir;
import dev.landfall.data.QueryResults;
import dev.landfall.engine.Engine;
import dev.landfall.load.Purpose;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Shard;
import dev.landfall.target.AsOf;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "demo", description = "Land a small metals-trading warehouse, change it, and land only the changes.")
final class DemoCommand extends Subcommand {
    private static final String QUERY = """
            SELECT m.Name AS metal, count(*) AS trades, sum(t.QuantityMt) AS tonnes
            FROM dw.FactTrade t JOIN dw.DimMetal m USING (MetalId)
            GROUP BY metal ORDER BY metal""";

    private static final String LAKEHOUSE = "lakehouse";
    private static final String TOTALS = "SELECT count(*) AS trades, sum(QuantityMt) AS tonnes FROM dw.FactTrade";

    private static final long TRADE_EVERY_SECONDS = 20;

    @Option(names = "--serve", description = "Then keep trading, and serve the status page until Ctrl-C.")
    boolean serves;

    @Override
    int run(Landfall cli) {
        Path folder = DemoWarehouse.prepareConfig(cli.configFolder());
        // No overrides: a variable meant for production must not point the demo at a real target.
        CommandContext context =
                new CommandContext(cli, Pipeline.load(new ConfigDir(folder, null, Map.of(), Map.of())), Shard.WHOLE);
        TableChoice tables = TableChoice.tables(List.of());
        DemoWarehouse warehouse = new DemoWarehouse(folder);
        context.announceTarget();
        return context.withEngine(serves, engine -> {
            warehouse.create();
            say(
                    cli,
                    "1. Landing the H2 warehouse and the shipping log that " + folder.resolve("sources/metals.yaml")
                            + " describes");
            int status = context.run(engine, tables, Purpose.Load.PLAIN);
            AsOf firstLanding = new AsOf.Time(Instant.now());
            if (status == Landfall.DONE) {
                warehouse.trade();
                say(
                        cli,
                        "2. Booking 3 trades, amending 2, cancelling 1, replacing a counterparty and dropping a new log; then landing again");
                status = context.run(engine, tables, Purpose.Load.PLAIN);
            }
            if (status == Landfall.DONE) {
                say(
                        cli,
                        "3. Proving that nothing was lost: every row of the source against the mirror, which rightly lacks cancelled trades");
                status = context.run(engine, tables, new Purpose.Compare());
            }
            if (status == Landfall.DONE) {
                say(cli, "4. Querying the result, as Fabric would have it");
                context.targets.main().query(QUERY, results(cli));
                say(cli, "5. Travelling in time: the Lakehouse's trades as they were after step 1");
                context.targets.named(LAKEHOUSE).query(TOTALS, firstLanding, results(cli));
                say(cli, "and as they are now");
                context.targets.named(LAKEHOUSE).query(TOTALS, results(cli));
                if (serves) {
                    return serve(cli, context, engine, warehouse);
                }
                suggest(cli, folder);
            }
            return status;
        });
    }

    private static QueryResults results(Landfall cli) {
        return cli.json ? new JsonResults(cli.environment.out()) : new TextTable(cli.environment.out());
    }

    private static int serve(Landfall cli, CommandContext context, Engine engine, DemoWarehouse warehouse) {
        say(cli, "6. Serving, with new trades every 20 seconds. Ctrl-C ends it");
        ScheduledExecutorService trader = Executors.newSingleThreadScheduledExecutor();
        Future<?> trading = trader.scheduleWithFixedDelay(
                warehouse::trade, TRADE_EVERY_SECONDS, TRADE_EVERY_SECONDS, TimeUnit.SECONDS);
        try {
            return context.serve(engine);
        } finally {
            trading.cancel(false);
            trader.shutdown();
        }
    }

    private static void suggest(Landfall cli, Path folder) {
        String command = cli.environment.systemProperties().getOrDefault("launcher", "landfall");
        say(cli, """
                Try next:
                  %2$s status%1$s
                  %2$s query%1$s "SELECT * FROM dw.FactTrade ORDER BY ModifiedAt DESC LIMIT 5"
                  %2$s query%1$s --target lakehouse --as-of 0 "FROM dw.FactTrade LIMIT 5"
                  %2$s discover%1$s warehouse
                For a database of your own, follow docs/tutorial.md.""".formatted(folder.equals(Path.of("config")) ? "" : " --config " + folder, command));
    }

    private static void say(Landfall cli, String text) {
        cli.environment.out().flush();
        cli.log("\n" + text);
    }
}
