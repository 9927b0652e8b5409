package dev.landfall.support;

import static java.util.stream.Collectors.joining;

import dev.landfall.cli.CommandEnvironment;
import dev.landfall.cli.Landfall;
import dev.landfall.config.SettingsFile;
import dev.landfall.engine.CamelHandle;
import dev.landfall.support.fabric.Entra;
import dev.landfall.support.fabric.SimulatedFabric;
import dev.landfall.support.fabric.Tls;
import dev.landfall.util.Json;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.apache.camel.impl.DefaultCamelContext;

/** A user's config folder, with the commands run on it in this process or in the packaged application. */
public final class Project {
    public final Path folder;
    public final Map<String, String> environment = new HashMap<>();
    private final Map<String, String> settings = new LinkedHashMap<>();

    public Project(Path folder) {
        this.folder = folder;
        set("pipeline", "test").set("target.url", "./zone");
    }

    /** With one connection, named {@code db}. */
    public Project(Path folder, TestDatabase db) {
        this(folder);
        connection("db", db);
    }

    public Project connection(String name, TestDatabase db) {
        String key = "connections." + name;
        return set(key + ".url", db.url())
                .set(key + ".username", db.user())
                .set(key + ".password", db.password())
                .set(key + ".retries", "0");
    }

    /** Lands in a simulated Fabric, which is asked for its status all the time. */
    public Project target(SimulatedFabric fabric) {
        return set("target.url", fabric.zoneUrl())
                .set("target.fabric-api", fabric.origin())
                .set("target.status-poll", "50ms")
                .set("target.auth.type", "client-secret")
                .set("target.auth.authority", fabric.origin())
                .set("target.auth.tenant-id", Entra.TENANT)
                .set("target.auth.client-id", Entra.CLIENT)
                .set("target.auth.client-secret", fabric.entra.secret);
    }

    /** Sets a setting below {@code landfall}, or removes it if the value is null. */
    public Project set(String key, Object value) {
        settings.compute(key, (any, old) -> value == null ? null : value.toString());
        return write(
                "application.yaml",
                settings.entrySet().stream()
                        .map(entry -> "  " + entry.getKey() + ": " + Json.text(entry.getValue()) + "\n")
                        .collect(joining("", "landfall:\n", "")));
    }

    /** The route {@code t} of the table {@code t}, with more parameters in YAML's flow style. */
    public Project table(String parameters, String... steps) {
        return route("t", "table: t, " + parameters, steps);
    }

    /** Makes {@code db} an OData connection. */
    public Project service(String url) {
        return set("connections.db.url", url)
                .set("connections.db.retries", 0)
                .set("connections.db.metadata-cache", "cache");
    }

    /** The route {@code t} of the entity set {@code t}. */
    public Project entity(String parameters) {
        return routeOfKind("odata-entity", "t", "entity: t, " + parameters);
    }

    public Project route(String id, String parameters, String... steps) {
        return routeOfKind("jdbc-table", id, parameters, steps);
    }

    public Project routeOfKind(String kind, String id, String parameters, String... steps) {
        String connection = parameters.contains("connection:") ? "" : "connection: db, ";
        return write("sources/" + id + ".yaml", """
                - route:
                    id: %s
                    from:
                      uri: kamelet:%s
                      parameters: {%s}
                      steps:
                %s        - to: direct:land
                """.formatted(
                        id,
                        kind,
                        connection + parameters,
                        Stream.of(steps).map(step -> "        - " + step + "\n").collect(joining())));
    }

    /** A route that lands nothing, and so has no steps. */
    public Project task(String kind, String id, String parameters) {
        return write(
                "sources/" + id + ".yaml",
                "- route: {id: %s, from: {uri: 'kamelet:%s', parameters: {%s}}}".formatted(id, kind, parameters));
    }

    public static String step(String kind, String parameters) {
        return "to: {uri: 'kamelet:%s', parameters: {%s}}".formatted(kind, parameters);
    }

    public Project write(String name, String content) {
        Path file = folder.resolve(name);
        Unchecked.get(() -> Files.createDirectories(file.getParent()));
        Unchecked.get(() -> Files.writeString(file, content));
        return this;
    }

    /** A run that must succeed. */
    public Result land(String... args) {
        return execute(Stream.concat(Stream.of("run", "--json"), Stream.of(args))
                        .toArray(String[]::new))
                .ok();
    }

    /** In this process, unless a native binary is under test: it shows a missing registration only where it runs. */
    public Result execute(String... args) {
        if (Packaged.BINARY != null) {
            return start(Tls.JVM_OPTIONS, args).await();
        }
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        CommandEnvironment surroundings = new CommandEnvironment(
                new PrintWriter(out), new PrintWriter(err), false, environment, Map.of(), Project::withCamel);
        int status = Landfall.execute(surroundings, arguments(args).toArray(String[]::new));
        return new Result(status, out.toString(), err.toString());
    }

    /** Starts the packaged application. */
    public Packaged start(List<String> jvmOptions, String... args) {
        return Packaged.start(Packaged.command(jvmOptions, arguments(args)), folder, environment);
    }

    public List<String> arguments(String... args) {
        return Stream.concat(Stream.of(args), Stream.of("--config", folder.toString()))
                .toList();
    }

    private static int withCamel(SettingsFile settings, boolean serves, ToIntFunction<CamelHandle> work) {
        DefaultCamelContext camel = new DefaultCamelContext(false);
        camel.setClassResolver(new CachingClassResolver(camel));
        camel.start();
        try {
            return work.applyAsInt(new CamelHandle(camel));
        } finally {
            camel.stop();
        }
    }

    public Path zone() {
        return folder.resolve("zone");
    }

    /** Makes the target a local folder of Delta tables. */
    public Project delta() {
        return set("target.type", "delta");
    }

    public DeltaReader deltaTable(String folder) {
        return new DeltaReader(zone().resolve(folder));
    }

    public Landed landed() {
        return landed("t");
    }

    public Landed landed(String tableFolder) {
        return new Landed(zone().resolve(tableFolder));
    }

    /** The mirrored table {@code t}. */
    public List<String> rows() {
        return landed().rows();
    }

    /** The name and bytes of everything in the landing zone, as one text to search. */
    public String everythingStored() {
        return everythingIn(zone());
    }

    public String everythingIn(Path tree) {
        try (Stream<Path> files = Unchecked.get(() -> Files.walk(tree))) {
            return files.filter(Files::isRegularFile)
                    .sorted()
                    .map(file -> file + Unchecked.get(() -> Files.readString(file, StandardCharsets.ISO_8859_1)))
                    .collect(joining());
        }
    }
}
