package dev.landfall.bench;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.support.Project;
import dev.landfall.support.Server;
import dev.landfall.support.TestDatabase;
import dev.landfall.support.jobs.JobService;
import dev.landfall.support.jobs.SimulatedCompass;
import dev.landfall.support.jobs.SimulatedSalesforce;
import dev.landfall.util.TempFolder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The benchmarks' command line. They are not tests: nothing here fails for being slow. */
@Command(name = "bench/run", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Bench implements Callable<Integer> {
    enum Suite {
        LOAD,
        START,
        DELTA,
        CURATED,
        MARIADB,
        SNAPSHOT,
        COMPARE,
        INCREMENT,
        TABLES,
        ODATA,
        REST,
        SFTP,
        STEPS,
        CSV,
        FILES,
        JOBS,
        SERVE
    }

    @Parameters(paramLabel = "SUITE", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
    List<Suite> suites;

    @Option(names = "--rounds")
    int rounds = 3;

    @Option(names = "--rows", description = "Of the trade table.")
    long rows = 10_000_000;

    @Option(names = "--minutes", description = "How long the service runs.")
    int minutes = 20;

    @Option(
            names = "--peer",
            paramLabel = "NAME=COMMAND",
            description = "Writes the table fact_trade at {url} to the Parquet file {out}.")
    Map<String, String> peers = new LinkedHashMap<>();

    @Option(
            names = "--beside",
            paramLabel = "NAME=PROGRAM",
            description = "Another Landfall, such as the native binary, to run in the load and start suites.")
    Map<String, String> others = new LinkedHashMap<>();

    @Option(
            names = "--postgres",
            paramLabel = "JDBC_URL",
            description =
                    "A scratch database that lets the user postgres in. Default: one that is started for the run.")
    String postgres;

    @Option(
            names = "--delta-rs",
            paramLabel = "PYTHON",
            description = "A Python with deltalake and connectorx, to run beside the delta suite.")
    String python;

    Path work;
    private TestDatabase database;

    public static void main(String... args) {
        // The servers' threads would otherwise keep the process alive after a failed check.
        Thread.currentThread().setUncaughtExceptionHandler((thread, error) -> {
            error.printStackTrace();
            System.exit(1);
        });
        System.exit(new CommandLine(new Bench())
                .setCaseInsensitiveEnumValuesAllowed(true)
                .execute(args));
    }

    @Override
    public Integer call() throws Exception {
        for (Suite suite : requireNonNullElse(suites, List.of(Suite.values()))) {
            try (TempFolder temp = new TempFolder()) {
                work = Files.createDirectory(temp.newFile());
                System.out.println("\n" + suite);
                switch (suite) {
                    case LOAD -> new Loads(this).postgres();
                    case START -> new Starts(this).run();
                    case DELTA -> new DeltaTables(this).run();
                    case CURATED -> new CuratedTables(this).run();
                    case MARIADB -> new Loads(this).mariaDb();
                    case SNAPSHOT -> new Reruns(this).snapshot();
                    case COMPARE -> new Reruns(this).compare();
                    case INCREMENT -> new Reruns(this).increment();
                    case TABLES -> new Reruns(this).manyTables();
                    case ODATA -> new ODataPages(this).run();
                    case REST -> new ODataPages(this).rest();
                    case SFTP -> new Drops(this).sftp();
                    case STEPS -> new Loads(this).rowSteps();
                    case CSV -> new Drops(this).large();
                    case FILES -> new Drops(this).idle();
                    case JOBS -> jobs();
                    case SERVE -> new Soak(this).run();
                }
            }
        }
        return 0;
    }

    /** Only the memory says much: the simulated services are slower than Landfall. */
    private void jobs() throws Exception {
        for (JobService service : List.of(new SimulatedCompass(), new SimulatedSalesforce())) {
            try (service) {
                service.fill(1_000_000);
                String name = service.getClass().getSimpleName();
                Project project = service.route(project(name), "");
                new Race().add(name, () -> Race.firstLoad(project, 1_000_000)).run(rounds);
            }
        }
    }

    TestDatabase database() {
        if (database == null) {
            database = postgres == null
                    ? Server.POSTGRESQL.newDatabase()
                    : new TestDatabase(Server.POSTGRESQL, postgres, "postgres", null);
        }
        return database;
    }

    Project project(String name) {
        return new Project(work.resolve(name));
    }

    Project project(String name, TestDatabase db) {
        return project(name).connection("db", db);
    }
}
