package dev.landfall.pipeline;

import static java.util.stream.Collectors.toSet;

import dev.landfall.config.ConfigDir;
import dev.landfall.config.ConfigException;
import dev.landfall.config.ConfigProblems;
import dev.landfall.config.SettingsFile;
import dev.landfall.data.TableName;
import dev.landfall.transform.RouteStep;
import dev.landfall.util.Names;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * A config folder that has been read and found valid.
 *
 * @param fingerprint of the route files, taken before they were read
 * @param specs what the routes describe, and the entries of the listings that have been read
 * @param read the ids of those listings
 */
public record Pipeline(
        ConfigDir dir,
        SettingsFile file,
        Settings settings,
        List<UserRoute> routes,
        String fingerprint,
        List<Spec> specs,
        Dependencies dependencies,
        Set<String> read,
        List<String> warnings) {
    private static final AtomicInteger REVISIONS = new AtomicInteger();

    /** Throws {@link ConfigException} with every problem that it can find without connecting to anything. */
    public static Pipeline load(ConfigDir dir) {
        if (Files.isRegularFile(dir.path())) {
            throw new ConfigException(
                    "%s is a file. Give --config the folder that holds %s.".formatted(dir.path(), SettingsFile.NAME));
        }
        if (!Files.isRegularFile(dir.path().resolve(SettingsFile.NAME))) {
            throw new ConfigException("There is no %s. Name your config folder with --config DIR, or try: landfall demo"
                    .formatted(dir.path().resolve(SettingsFile.NAME)));
        }
        ConfigProblems problems = new ConfigProblems();
        SettingsFile file = new SettingsFile(dir, problems);
        // If the file does not parse, every setting and connection would be reported as missing too.
        problems.throwIfAny();
        return withRoutes(dir, file, new SettingsReader(file, dir).read(), problems);
    }

    /** Against the same settings. Throws {@link ConfigException} likewise. */
    public Pipeline withRoutesReadAgain() {
        return withRoutes(dir, file, settings, new ConfigProblems());
    }

    public String fingerprintNow() {
        return RouteFiles.fingerprint(new RouteFiles(dir).list(new ConfigProblems()));
    }

    private static Pipeline withRoutes(ConfigDir dir, SettingsFile file, Settings settings, ConfigProblems problems) {
        List<Path> files = new RouteFiles(dir).list(problems);
        String fingerprint = RouteFiles.fingerprint(files);
        RouteReader reader =
                new RouteReader(settings, dir, new RouteStepOptions(dir, file), REVISIONS.incrementAndGet(), problems);
        List<UserRoute> routes = reader.read(files);
        List<Spec> specs = specsOf(routes);
        Pipeline config = new Pipeline(
                dir,
                file,
                settings,
                routes,
                fingerprint,
                specs,
                new Dependencies(specs),
                Set.of(),
                problems.warnings());
        config.refuseRepeats(problems);
        config.refuseNesting(problems);
        config.dependencies.check(problems);
        config.tables().forEach(table -> config.checkParent(table, problems));
        problems.throwIfAny();
        return config;
    }

    private static List<Spec> specsOf(List<UserRoute> routes) {
        return routes.stream().<Spec>flatMap(route -> route.specs().stream()).toList();
    }

    /** With what these readings list, by the id of their listing, in place of anything that it had. */
    public Pipeline withEntries(Map<String, Listing.Entries> readings) {
        Pipeline known = with(specsOf(routes), readings.keySet());
        for (Listing listing : known.listings()
                .sorted(Comparator.comparing(Listing::listsSteps))
                .toList()) {
            Listing.Entries entries = readings.get(listing.id());
            if (entries != null) {
                known = known.with(
                        Stream.concat(known.specs.stream(), listing.expand(entries, known).stream())
                                .toList(),
                        known.read);
            }
        }
        return known.with(known.specs.stream().map(known::unlessInCycle).toList(), known.read);
    }

    private Pipeline with(List<Spec> newSpecs, Set<String> newRead) {
        return new Pipeline(
                dir,
                file,
                settings,
                routes,
                fingerprint,
                newSpecs,
                new Dependencies(newSpecs),
                Set.copyOf(newRead),
                warnings);
    }

    /** The routes have no cycle, so each has a row in it. */
    private Spec unlessInCycle(Spec spec) {
        return spec.controlRow()
                .<Spec>flatMap(row -> dependencies
                        .cycleOf(spec)
                        .map(cycle -> row.control().invalid(spec.id(), "these steps wait for each other: " + cycle)))
                .orElse(spec);
    }

    private Stream<Listing> listings() {
        return specs.stream()
                .filter(Spec::enabled)
                .filter(Listing.class::isInstance)
                .map(Listing.class::cast);
    }

    private void refuseRepeats(ConfigProblems problems) {
        Map<String, UserRoute> routeIds = new HashMap<>();
        for (UserRoute route : routes) {
            UserRoute first = routeIds.putIfAbsent(route.id(), route);
            if (first != null && !route.kind().equals(RouteKind.OWN)) {
                problems.add(
                        route.place(),
                        "The id '%s' is taken by %s. Choose another.".formatted(route.id(), first.place()));
            }
        }
        Map<String, Spec> ids = new HashMap<>();
        Map<String, Spec> targets = new HashMap<>();
        tables().stream()
                .filter(table -> table.enabled() && table.options().safeguards().quarantines())
                .forEach(table -> targets.put(table.identity() + TableName.REJECTS_SUFFIX, table));
        for (Spec spec : specs) {
            Spec sameId = ids.putIfAbsent(spec.id(), spec);
            Spec sameTarget = spec instanceof TableSpec table && table.enabled()
                    ? targets.putIfAbsent(table.identity(), table)
                    : null;
            if (sameTarget != null) {
                problems.add(
                        spec.place(),
                        "'%s' and '%s' (%s) would both land in %s. Give one of them another targetTable."
                                .formatted(spec.id(), sameTarget.id(), sameTarget.place(), spec.destination()));
            } else if (sameId != null
                    && !(spec.id().equals(spec.route()) && sameId.id().equals(sameId.route()))) {
                problems.add(
                        spec.place(),
                        "Two tables have the id '%s'. Move one to a route of its own.".formatted(spec.id()));
            }
        }
    }

    private void refuseNesting(ConfigProblems problems) {
        List<TableSpec> mixed = tables().stream()
                .filter(table -> table.enabled() && table.placement().settings().mixesTablesAndSchemas())
                .toList();
        Set<String> schemas = mixed.stream()
                .filter(table -> table.target().schema() != null)
                .map(table ->
                        Names.fold(table.targetName() + ":" + table.target().schema()))
                .collect(toSet());
        mixed.stream()
                .filter(table -> table.target().schema() == null
                        && schemas.contains(Names.fold(table.targetName() + ":" + table.target())))
                .forEach(table -> problems.add(
                        table.place(),
                        "The table %s has the name of another table's schema, and so its folder. Change targetTable, or set default-schema."
                                .formatted(table.destination())));
    }

    /** Its parent, that one's and so on. The list stops short of a table that is unknown or comes again. */
    public List<TableSpec> ancestorsOf(TableSpec table) {
        List<TableSpec> ancestors = new ArrayList<>();
        for (Optional<TableSpec> next = parentOf(table);
                next.isPresent() && !ancestors.contains(next.get());
                next = parentOf(next.get())) {
            ancestors.add(next.get());
        }
        return ancestors;
    }

    private Optional<TableSpec> parentOf(TableSpec table) {
        return table.source()
                .parent()
                .flatMap(id ->
                        possibleParents().filter(other -> other.id().equals(id)).findFirst());
    }

    private Stream<TableSpec> possibleParents() {
        return tables().stream().filter(table -> table.step() == null);
    }

    private void checkParent(TableSpec table, ConfigProblems problems) {
        String id = table.source().parent().orElse(null);
        if (id != null && parentOf(table).isEmpty()) {
            problems.add(
                    table.place(),
                    "parent names '%s', which is no table from a source. %s"
                            .formatted(
                                    id,
                                    Names.suggestion(
                                            id,
                                            possibleParents().map(TableSpec::id).toList())));
        } else if (ancestorsOf(table).contains(table)) {
            problems.add(
                    table.place(),
                    "'%s' is its own parent, or a parent of its parent. Change parent.".formatted(table.id()));
        }
    }

    /** Whether it is a listing whose entries are not known. */
    public boolean isUnread(Spec spec) {
        return spec instanceof Listing && spec.enabled() && !read.contains(spec.id());
    }

    /** In their order in the table's route. */
    public List<RouteStep> stepsOf(TableSpec table) {
        return routes.stream()
                .filter(route -> route.id().equals(table.route()))
                .flatMap(route -> route.steps().values().stream())
                .toList();
    }

    public List<TableSpec> tables() {
        return tablesAmong(specs);
    }

    public static List<TableSpec> tablesAmong(List<Spec> some) {
        return some.stream()
                .filter(TableSpec.class::isInstance)
                .map(TableSpec.class::cast)
                .toList();
    }

    /** A service with nothing to run would be green for ever, as when a volume has been mounted empty. */
    public Pipeline requiringTables() {
        if (specs.stream().noneMatch(Spec::enabled)) {
            throw new ConfigException("There are no enabled routes in %s. Get some with: landfall discover CONNECTION"
                    .formatted(dir.path().resolve("sources")));
        }
        return this;
    }

    /** What the globs name, by id or route; everything if there are none. A listing comes with any entry it may have. */
    public List<Spec> select(List<String> globs) {
        List<Predicate<Spec>> names = globs.stream().map(Dependencies::naming).toList();
        for (int index = 0; index < globs.size(); index++) {
            if (specs.stream().noneMatch(names.get(index))) {
                throw unknownId(globs.get(index));
            }
        }
        return specs.stream()
                .filter(spec -> globs.isEmpty() || names.stream().anyMatch(name -> name.test(spec)))
                .toList();
    }

    /** The listings that must be read before what the globs name can run. */
    public List<Spec> listingsFor(List<String> globs) {
        Set<String> needed = select(globs).stream()
                .flatMap(spec -> Stream.concat(Stream.of(spec), dependencies.inputsOf(spec).stream()))
                .map(Spec::id)
                .collect(toSet());
        boolean all = listings().anyMatch(listing -> listing.listsSteps() && needed.contains(listing.id()));
        return listings()
                .filter(listing -> all || needed.contains(listing.id()))
                .map(Spec.class::cast)
                .toList();
    }

    /** Once the listings have been read: refuses a glob that only one of their entries could have matched. */
    public void requireEntriesFor(List<String> globs) {
        for (String glob : globs) {
            if (Dependencies.namesOnlyEntries(glob, specs)) {
                throw unknownId(glob);
            }
        }
    }

    public ConfigException unknownId(String typed) {
        List<String> ids = specs.stream().map(Spec::id).toList();
        return new ConfigException("No table has the id '%s'. %s".formatted(typed, Names.suggestion(typed, ids)));
    }
}
