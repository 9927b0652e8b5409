package dev.landfall.config;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.table.Failure;
import dev.landfall.table.Names;
import dev.landfall.table.Origin;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A config folder that has been read and found sound.
 *
 * @param fingerprint of the route files, taken before they were read
 */
public record Config(
        ConfigDir dir, SettingsFile file, Settings settings, List<SourceRoute> routes, String fingerprint) {
    private static final AtomicInteger REVISIONS = new AtomicInteger();

    /** Throws {@link BadConfig} with every problem that it can find without connecting to anything. */
    public static Config load(ConfigDir dir) {
        if (Files.isRegularFile(dir.path())) {
            throw new BadConfig(
                    "%s is a file. Give --config the folder that holds %s.".formatted(dir.path(), SettingsFile.NAME));
        }
        if (!Files.isRegularFile(dir.path().resolve(SettingsFile.NAME))) {
            throw new BadConfig("There is no %s. Name your config folder with --config DIR, or try: landfall demo"
                    .formatted(dir.path().resolve(SettingsFile.NAME)));
        }
        Problems problems = new Problems();
        SettingsFile file = new SettingsFile(dir, problems);
        // If the file does not parse, every setting and connection would be reported as missing too.
        problems.throwIfAny();
        return withRoutes(dir, file, new SettingsReader(file, dir).read(), problems);
    }

    /** Against the same settings. Throws {@link BadConfig} likewise. */
    public Config withRoutesReadAgain() {
        return withRoutes(dir, file, settings, new Problems());
    }

    public String fingerprintNow() {
        return fingerprint(dir);
    }

    /** By content, since Kubernetes swaps a link and leaves each file's own time alone. */
    private static String fingerprint(ConfigDir dir) {
        return Origin.digest(sourceFiles(dir, new Problems()).stream()
                .map(path -> {
                    try {
                        return path
                                + (path.toFile().length() > Yaml.LARGEST_FILE
                                        ? ""
                                        : Files.readString(path, StandardCharsets.ISO_8859_1));
                    } catch (IOException e) {
                        return path.toString();
                    }
                })
                .toList());
    }

    private static Config withRoutes(ConfigDir dir, SettingsFile file, Settings settings, Problems problems) {
        String fingerprint = fingerprint(dir);
        RouteReader reader = new RouteReader(
                settings.connections(), new StepOptions(dir, file), REVISIONS.incrementAndGet(), problems);
        List<SourceRoute> routes = sourceFiles(dir, problems).stream()
                .flatMap(path -> reader.read(path, dir.place(path)).stream())
                .toList();
        Config config = new Config(dir, file, settings, routes, fingerprint);
        config.refuseRepeats(problems);
        problems.throwIfAny();
        return config;
    }

    /** Hidden names are skipped: editors and Kubernetes keep copies under them. */
    private static List<Path> sourceFiles(ConfigDir dir, Problems problems) {
        Path folder = dir.path().resolve("sources");
        try (Stream<Path> files = Files.list(folder)) {
            List<Path> visible = files.filter(path -> !path.toFile().getName().startsWith("."))
                    .sorted()
                    .toList();
            visible.stream()
                    .filter(Config::holdsRoutes)
                    .forEach(path ->
                            problems.add(dir.place(path), "Routes in a subfolder would not run. Move them up."));
            return visible.stream()
                    .filter(path -> isYaml(path.toFile().getName()))
                    .toList();
        } catch (NoSuchFileException e) {
            return List.of();
        } catch (IOException e) {
            problems.add(dir.place(folder), "Cannot list the folder: " + Failure.reason(e) + ".");
            return List.of();
        }
    }

    private static boolean holdsRoutes(Path path) {
        return Arrays.stream(requireNonNullElse(path.toFile().list(), new String[0]))
                .anyMatch(Config::isYaml);
    }

    private static boolean isYaml(String name) {
        return Names.fold(name).matches(".*\\.ya?ml");
    }

    private void refuseRepeats(Problems problems) {
        Map<String, SourceRoute> routeIds = new HashMap<>();
        for (SourceRoute route : routes) {
            SourceRoute first = routeIds.putIfAbsent(route.id(), route);
            if (first != null) {
                problems.add(
                        route.place(),
                        "The id '%s' is taken by %s. Choose another.".formatted(route.id(), first.place()));
            }
        }
        Map<String, TableSpec> ids = new HashMap<>();
        Map<String, TableSpec> targets = new HashMap<>();
        for (TableSpec table : tables()) {
            TableSpec sameId = ids.putIfAbsent(table.id(), table);
            TableSpec sameTarget =
                    table.enabled() ? targets.putIfAbsent(table.target().identity(), table) : null;
            if (sameTarget != null) {
                problems.add(
                        table.place(),
                        "'%s' and '%s' (%s) would both land in %s. Give one of them another targetTable."
                                .formatted(table.id(), sameTarget.id(), sameTarget.place(), table.target()));
            } else if (sameId != null && !table.id().equals(table.route())) {
                problems.add(
                        table.place(),
                        "Two tables have the id '%s'. Move one to a route of its own.".formatted(table.id()));
            }
        }
    }

    public List<TableSpec> tables() {
        return routes.stream().flatMap(route -> route.tables().stream()).toList();
    }

    /** A service with nothing to run would be green for ever, as when a volume has been mounted empty. */
    public Config requiringTables() {
        if (tables().stream().noneMatch(TableSpec::enabled)) {
            throw new BadConfig("There are no enabled routes in %s. Get some with: landfall discover CONNECTION"
                    .formatted(dir.path().resolve("sources")));
        }
        return this;
    }

    /** The tables whose id or route matches one of the globs; all of them if there are no globs. */
    public List<TableSpec> select(List<String> globs) {
        List<TableSpec> all = tables();
        for (String glob : globs) {
            if (all.stream().noneMatch(table -> matches(glob, table))) {
                throw unknownId(glob);
            }
        }
        return all.stream()
                .filter(table -> globs.isEmpty() || globs.stream().anyMatch(glob -> matches(glob, table)))
                .toList();
    }

    /** The one table with exactly this id, for commands that should never hit more by accident. */
    public TableSpec table(String id) {
        return tables().stream()
                .filter(table -> table.id().equals(id))
                .findFirst()
                .orElseThrow(() -> unknownId(id));
    }

    private BadConfig unknownId(String typed) {
        List<String> ids = tables().stream().map(TableSpec::id).toList();
        return new BadConfig("No table has the id '%s'. %s".formatted(typed, Names.suggestion(typed, ids)));
    }

    private static boolean matches(String glob, TableSpec table) {
        Pattern pattern =
                Pattern.compile(Pattern.quote(glob).replace("*", "\\E.*\\Q").replace("?", "\\E.\\Q"));
        return pattern.matcher(table.id()).matches() || glob.equals(table.route());
    }
}
