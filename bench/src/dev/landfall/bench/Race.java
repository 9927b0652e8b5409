package dev.landfall.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.support.Project;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Runs some contenders in turn, round after round, and prints their medians beside the first one's. */
final class Race {
    static final String LAUNCHER = "./landfall";

    record Lap(double seconds, long mebibytes, String output) {}

    private final Map<String, Callable<Lap>> contenders = new LinkedHashMap<>();

    Race add(String name, Callable<Lap> contender) {
        contenders.put(name, contender);
        return this;
    }

    void run(int rounds) throws Exception {
        Map<String, List<Lap>> laps = new LinkedHashMap<>();
        for (int round = 0; round < rounds; round++) {
            for (Map.Entry<String, Callable<Lap>> contender : contenders.entrySet()) {
                laps.computeIfAbsent(contender.getKey(), name -> new ArrayList<>())
                        .add(contender.getValue().call());
            }
        }
        double first = median(laps.values().iterator().next());
        laps.forEach((name, own) -> {
            DoubleSummaryStatistics seconds =
                    own.stream().mapToDouble(Lap::seconds).summaryStatistics();
            System.out.printf(
                    Locale.ROOT,
                    "  %-34s %6.2f s (%.2f to %.2f)  %5.2f x  %5d MiB%n",
                    name,
                    median(own),
                    seconds.getMin(),
                    seconds.getMax(),
                    median(own) / first,
                    own.stream().mapToLong(Lap::mebibytes).max().orElse(0));
        });
    }

    private static double median(List<Lap> laps) {
        double[] sorted = laps.stream().mapToDouble(Lap::seconds).sorted().toArray();
        return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
    }

    /** A whole process, which must succeed. It does not pay for what the one before it has left unwritten. */
    static Lap process(List<String> command) throws IOException, InterruptedException {
        assertThat(new ProcessBuilder("sync").start().waitFor()).isZero();
        long began = System.nanoTime();
        Process process = new ProcessBuilder(Stream.concat(Stream.of("time", "-f", "peak %M"), command.stream())
                        .toList())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return new Lap(
                (System.nanoTime() - began) / 1e9,
                Long.parseLong(output.replaceFirst("(?s).*peak (\\d+)\\s*$", "$1")) / 1024,
                output);
    }

    /** With only the libraries that a yardstick needs, since searching all the others would slow it. */
    static Lap java(Class<?> main, String... args) throws IOException, InterruptedException {
        String classes = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> entry.matches(".*(bench-classes|jackson-core-.*|duckdb_jdbc-.*)"))
                .collect(joining(File.pathSeparator));
        return process(Stream.concat(Stream.of("java", "-cp", classes, main.getName()), Stream.of(args))
                .toList());
    }

    /** Through the launcher, with its default flags. The output must say what the benchmark claims was done. */
    static Lap landfall(Project project, String command, String says) throws IOException, InterruptedException {
        return landfall(LAUNCHER, project, command, says);
    }

    static Lap landfall(String program, Project project, String command, String says)
            throws IOException, InterruptedException {
        Lap lap = process(Stream.concat(Stream.of(program), project.arguments(command.split(" ")).stream())
                .toList());
        assertThat(lap.output).contains(says);
        return lap;
    }

    static Lap firstLoad(Project project, long rows) throws IOException, InterruptedException {
        return firstLoad(LAUNCHER, project, rows);
    }

    static Lap firstLoad(String program, Project project, long rows) throws IOException, InterruptedException {
        process(List.of("rm", "-rf", project.zone().toString()));
        return landfall(program, project, "run", String.format(Locale.ROOT, " %,d sent", rows));
    }
}
