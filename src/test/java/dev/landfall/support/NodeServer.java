package dev.landfall.support;

import java.io.BufferedReader;
import java.io.File;
import java.io.Writer;
import java.util.Map;
import java.util.regex.Pattern;

/** A server from {@code src/test/node}, on a port of its own choosing. Needs {@code npm ci} in that folder. */
public record NodeServer(Process process, String origin) implements AutoCloseable {
    private static final Pattern LISTENING = Pattern.compile("listen(?:s|ing) on .*http://[^:]+:(\\d+)");

    public static NodeServer start(Map<String, String> environment, String arguments) {
        ProcessBuilder builder = new ProcessBuilder(("node node_modules/" + arguments).split(" "))
                .directory(new File("src/test/node"))
                .redirectErrorStream(true);
        builder.environment().putAll(environment);
        Process process = Unchecked.get(builder::start);
        BufferedReader log = process.inputReader();
        String port = log.lines()
                .flatMap(line -> LISTENING.matcher(line).results())
                .findFirst()
                .orElseThrow()
                .group(1);
        new Thread(() -> Unchecked.get(() -> log.transferTo(Writer.nullWriter()))).start();
        return new NodeServer(process, "http://127.0.0.1:" + port);
    }

    @Override
    public void close() {
        process.toHandle().destroy();
    }
}
