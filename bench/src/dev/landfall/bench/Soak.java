package dev.landfall.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.landfall.support.Project;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;

/** 500 tables on a one-minute schedule, a tenth of which get a row each minute. Needs Linux. */
record Soak(Bench bench) {
    private static final int TABLES = 500;

    /** Until then, each table's list of recent runs is still growing. */
    private static final int HISTORY_FULL_MINUTE = 13;

    void run() throws Exception {
        Project project = Reruns.smallTables(bench, "soak", TABLES, "schedule: 1m");
        Path log = bench.work.resolve("log");
        ProcessBuilder builder = new ProcessBuilder(Race.LAUNCHER, "serve", "--config", project.folder.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("QUARKUS_HTTP_PORT", "0");
        Process service = builder.start();
        try {
            Random random = new Random(1);
            for (int minute = 1; minute <= bench.minutes; minute++) {
                random.ints(TABLES / 10, 0, TABLES)
                        .forEach(n -> bench.database()
                                .execute("INSERT INTO bench_soak.t" + n + " (name, at) VALUES ('new', now())"));
                Thread.sleep(Duration.ofMinutes(1).toMillis());
                String status = Files.readString(Path.of("/proc/" + service.pid() + "/status"));
                String metrics = new String(
                        URI.create(Files.readString(log)
                                        .replaceFirst("(?s).*?(http://localhost:\\d+/).*", "$1q/metrics"))
                                .toURL()
                                .openStream()
                                .readAllBytes(),
                        UTF_8);
                System.out.printf(
                        "  minute %2d: %d MiB, %d at most, %d threads, %s connections, %d runs, %d failures%n",
                        minute,
                        field(status, "VmRSS") / 1024,
                        field(status, "VmHWM") / 1024,
                        field(status, "Threads"),
                        bench.database()
                                .select(
                                        "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'landfall' AND datname = current_database()")
                                .get(0),
                        total(metrics, "landfall_run_duration_seconds_count"),
                        total(metrics, "landfall_failures_total"));
                if (minute == HISTORY_FULL_MINUTE || minute == bench.minutes) {
                    String objects = Race.process(List.of("jcmd", "" + service.pid(), "GC.class_histogram"))
                            .output();
                    System.out.printf(
                            "  %d KiB of the heap is live%n",
                            Long.parseLong(objects.replaceFirst("(?s).*Total +\\d+ +(\\d+).*", "$1")) / 1024);
                }
            }
        } finally {
            service.destroy();
            service.waitFor();
        }
    }

    static long field(String status, String name) {
        return Long.parseLong(status.replaceFirst("(?s).*" + name + ":\\s+(\\d+).*", "$1"));
    }

    private static long total(String metrics, String name) {
        return metrics.lines()
                .filter(line -> line.startsWith(name))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }
}
