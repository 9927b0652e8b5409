package dev.landfall.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.landfall.util.TempFolder;
import java.io.BufferedReader;
import java.io.File;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Real Spark with Delta, in a process of its own. .ci/run resolves its class path. */
public final class Spark implements AutoCloseable {
    private final TempFolder temp = new TempFolder();
    private final Process process;
    private final BufferedReader out;
    private final PrintWriter in;

    public Spark() {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Duser.timezone=UTC"));
        Stream.of(
                        "java.lang",
                        "java.lang.invoke",
                        "java.net",
                        "java.nio",
                        "java.util",
                        "sun.nio.ch",
                        "sun.util.calendar")
                .forEach(opened -> command.add("--add-opens=java.base/" + opened + "=ALL-UNNAMED"));
        command.addAll(List.of(
                "-cp",
                Unchecked.get(() -> Files.readString(Path.of("target/spark.classpath"))),
                "src/test/spark/SparkSql.java",
                temp.newFile().toString()));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(new File("target/spark.log"));
        builder.environment().putAll(Map.of("SPARK_LOCAL_IP", "127.0.0.1", "SPARK_LOCAL_HOSTNAME", "localhost"));
        process = Unchecked.get(builder::start);
        out = process.inputReader(UTF_8);
        in = new PrintWriter(process.outputWriter(UTF_8), true);
    }

    /** Each row as its values with bars between them. */
    public List<String> sql(String statement) {
        in.println(statement);
        List<String> rows = new ArrayList<>();
        String line = Unchecked.get(out::readLine);
        for (; line != null && !line.startsWith("."); line = Unchecked.get(out::readLine)) {
            rows.add(line);
        }
        assertThat(line).as(statement + "; see target/spark.log").isEqualTo(".");
        return rows;
    }

    @Override
    public void close() {
        try (temp) {
            in.close();
            process.onExit()
                    .completeOnTimeout(process, 20, TimeUnit.SECONDS)
                    .join()
                    .destroyForcibly();
        }
    }
}
