package dev.landfall.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.jdi.Bootstrap;
import com.sun.jdi.ClassObjectReference;
import com.sun.jdi.ObjectReference;
import com.sun.jdi.StackFrame;
import com.sun.jdi.StringReference;
import com.sun.jdi.VirtualMachine;
import com.sun.jdi.connect.Connector;
import com.sun.jdi.connect.ListeningConnector;
import com.sun.jdi.event.BreakpointEvent;
import com.sun.jdi.event.Event;
import com.sun.jdi.event.EventSet;
import com.sun.jdi.event.VMDisconnectEvent;
import com.sun.jdi.event.VMStartEvent;
import dev.landfall.support.Packaged;
import dev.landfall.util.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Watches the JVM build through the debugger interface, and holds the classes that it reflects on and the resources
 * that it opens against what the sources-only native build has registered. {@code .ci/run} runs it after that build.
 */
class NativeRegistrationCheck {
    private final Set<String> reflected = new TreeSet<>();
    private final Set<String> opened = new TreeSet<>();

    @Test
    void whatTheJvmBuildUsesIsRegistered(@TempDir Path folder) throws Exception {
        for (String command : List.of(
                "demo --json",
                "status --json",
                "check --json",
                "discover drops --json",
                "inspect config/landing-zone --json",
                "--help")) {
            watch(folder, command);
        }
        Set<String> registered = new HashSet<>();
        List<String> resources = new ArrayList<>();
        Path jar;
        try (Stream<Path> built = Files.list(Path.of("target/native-sources"))) {
            jar = built.filter(file -> file.toString().endsWith("runner.jar"))
                    .findFirst()
                    .orElseThrow();
        }
        try (ZipFile zip = new ZipFile(jar.toFile())) {
            for (ZipEntry entry : zip.stream()
                    .filter(each -> each.getName().matches("META-INF/native-image/.*json"))
                    .toList()) {
                JsonNode config = Json.MAPPER.readTree(zip.getInputStream(entry));
                if (entry.getName().endsWith("reflect-config.json")) {
                    config.forEach(type -> registered.add(type.path("name").asText()));
                }
                resources.addAll(config.findValuesAsText("pattern"));
            }
        }
        assertThat(reflected)
                .as("the watch works")
                .contains(
                        "dev.landfall.load.PassPlanner",
                        "dev.landfall.load.plan.Checkpoint",
                        "dev.landfall.cli.DemoCommand");
        assertThat(opened).contains("routes/land.yaml");
        reflected.removeAll(registered);
        // Quarkus does much of what libraries reflect for at build time, so those can only be listed.
        reflected.removeIf(name -> name.contains("$$Lambda"));
        Files.write(Path.of("target/native-unregistered.txt"), reflected);
        assertThat(reflected.stream().filter(name -> name.startsWith("dev.landfall.")))
                .isEmpty();
        assertThat(opened.stream()
                        .filter(name -> Files.exists(Path.of("target/classes", name))
                                && !name.matches(".*\\.(class|properties)|META-INF/.*")))
                .allMatch(name -> resources.stream().anyMatch(name::matches));
    }

    private void watch(Path folder, String command) throws Exception {
        ListeningConnector listener = Bootstrap.virtualMachineManager().listeningConnectors().stream()
                .filter(each -> each.name().endsWith("SocketListen"))
                .findFirst()
                .orElseThrow();
        Map<String, Connector.Argument> arguments = listener.defaultArguments();
        arguments.get("localAddress").setValue("127.0.0.1");
        arguments.get("port").setValue("0");
        String address = listener.startListening(arguments);
        Packaged app = Packaged.start(
                Stream.concat(
                                Stream.of(
                                        Path.of(System.getProperty("java.home"), "bin/java")
                                                .toString(),
                                        "-XX:TieredStopAtLevel=1",
                                        "-agentlib:jdwp=transport=dt_socket,address=" + address,
                                        "-jar",
                                        System.getProperty("jvm.application")),
                                Stream.of(command.split(" ")))
                        .toList(),
                folder,
                Map.of());
        VirtualMachine jvm = listener.accept(arguments);
        listener.stopListening(arguments);
        for (EventSet events = jvm.eventQueue().remove();
                !(events.iterator().next() instanceof VMDisconnectEvent);
                events = jvm.eventQueue().remove()) {
            for (Event event : events) {
                if (event instanceof VMStartEvent) {
                    breakAt(
                            jvm,
                            "java.lang.Class",
                            "getDeclared(Method|Field|Constructor)s?|get(Method|Constructor)s?|getRecordComponents");
                    breakAt(jvm, "jdk.internal.loader.BuiltinClassLoader", "findResource");
                } else if (event instanceof BreakpointEvent hit) {
                    note(hit.thread().frame(0));
                }
            }
            events.resume();
        }
        app.await().ok();
    }

    private static void breakAt(VirtualMachine jvm, String type, String methods) {
        jvm.classesByName(type).get(0).methods().stream()
                .filter(method -> method.name().matches(methods))
                .forEach(method -> jvm.eventRequestManager()
                        .createBreakpointRequest(method.location())
                        .enable());
    }

    private void note(StackFrame frame) {
        ObjectReference self = frame.thisObject();
        if (self instanceof ClassObjectReference type) {
            reflected.add(type.reflectedType().name());
        } else if (frame.getArgumentValues().get(frame.getArgumentValues().size() - 1)
                instanceof StringReference name) {
            opened.add(name.value());
        }
    }
}
