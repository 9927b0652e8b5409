package dev.landfall.bench;

import dev.landfall.support.Packaged;
import dev.landfall.support.Project;
import dev.landfall.support.Served;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What Landfall costs with one small table and nothing to do. Needs Linux. */
record Starts(Bench bench) {
    private static final long IDLE_MILLIS = 10_000;

    void run() throws Exception {
        Project project = Reruns.smallTables(bench, "start", 1, "overlap: 0, schedule: 1s");
        Race.firstLoad(project, 100);
        Race.landfall(project, "run", " 0 sent");
        Map<String, String> programs = new LinkedHashMap<>(Map.of("Landfall", Race.LAUNCHER));
        programs.putAll(bench.others);
        Race runs = new Race();
        Race services = new Race();
        programs.forEach((name, program) -> {
            runs.add(name + ", idle run", () -> Race.landfall(program, project, "run", " 0 read"));
            services.add(name + ", serve until ready", () -> serve(program, project));
        });
        runs.run(bench.rounds);
        services.run(bench.rounds);
    }

    /** The memory is what the service holds after ten idle runs. */
    private static Race.Lap serve(String program, Project project) throws Exception {
        List<String> command = List.of(Path.of(program).toAbsolutePath().toString(), "serve", "--config", ".");
        long began = System.nanoTime();
        try (Served service = new Served(Packaged.start(command, project.folder, Map.of("QUARKUS_HTTP_PORT", "0")))) {
            double seconds = (System.nanoTime() - began) / 1e9;
            Thread.sleep(IDLE_MILLIS);
            String status =
                    Files.readString(Path.of("/proc/" + service.app.process().pid() + "/status"));
            return new Race.Lap(
                    seconds, Soak.field(status, "VmRSS") / 1024, service.stop().err());
        }
    }
}
