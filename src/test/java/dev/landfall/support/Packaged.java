package dev.landfall.support;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A process of the packaged application: through the launcher, or under the {@code native} profile the binary. */
public record Packaged(Process process, Path out, Path err) implements AutoCloseable {
    public static final String BINARY = System.getProperty("native.image.path");

    /** Not {@code ./landfall} itself, which would build again under running tests if a source file were saved. */
    private static final List<String> LAUNCHER = List.of(
            "sh",
            "-euc",
            "app=$0/target/quarkus-app; . \"$0/src/dist/lib/launch.sh\"",
            Path.of("").toAbsolutePath().toString());

    private static boolean prepared;

    public static List<String> command(List<String> jvmOptions, List<String> args) {
        List<String> command = new ArrayList<>();
        if (BINARY == null) {
            prepare();
            command.addAll(List.of("env", "JAVA_OPTS=-XX:TieredStopAtLevel=1 " + String.join(" ", jvmOptions)));
            command.addAll(LAUNCHER);
        } else {
            command.add(BINARY);
            jvmOptions.stream().filter(option -> option.matches("-D.*|-Xm.*")).forEach(command::add);
        }
        command.addAll(args);
        return command;
    }

    /** The launcher's first start makes its class-data archive. The lock lets one test process do that for all. */
    private static synchronized void prepare() {
        if (!prepared) {
            Unchecked.run(() -> {
                try (FileChannel lock = FileChannel.open(Path.of("target/launcher.lock"), CREATE, WRITE)) {
                    lock.lock();
                    start(
                                    Stream.concat(LAUNCHER.stream(), Stream.of("--version"))
                                            .toList(),
                                    Path.of("target"),
                                    Map.of())
                            .await()
                            .ok();
                }
            });
            prepared = true;
        }
    }

    public static Packaged start(List<String> command, Path directory, Map<String, String> environment) {
        return Unchecked.get(() -> {
            Path out = Files.createTempFile(directory, "out", ".txt");
            Path err = Files.createTempFile(directory, "err", ".txt");
            ProcessBuilder builder = new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment()
                    .keySet()
                    .removeIf(name -> name.matches("LANDFALL_.*|TEAMS_.*|JAVA_(TOOL_OPTIONS|OPTS)"));
            builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
            builder.environment().putAll(environment);
            return new Packaged(builder.start(), out, err);
        });
    }

    public Result await() {
        try (Packaged ended = this) {
            assertThat(Unchecked.get(() -> ended.process.waitFor(5, TimeUnit.MINUTES)))
                    .as("the process ended")
                    .isTrue();
            return Unchecked.get(() -> new Result(process.exitValue(), Files.readString(out), Files.readString(err)));
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
