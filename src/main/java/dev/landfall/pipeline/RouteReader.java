package dev.landfall.pipeline;

import dev.landfall.config.ConfigDir;
import dev.landfall.config.ConfigProblems;
import dev.landfall.config.Location;
import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.config.Yaml;
import dev.landfall.data.RouteAddress;
import dev.landfall.transform.RouteStep;
import dev.landfall.util.Names;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/** Reads the files of routes, checking everything that Camel would let pass. */
record RouteReader(
        Settings settings, ConfigDir dir, RouteStepOptions stepOptions, int revision, ConfigProblems problems) {
    private static final String KAMELET = "kamelet:";
    private static final String LAND = "direct:land";

    private record Item(Node node, Location file) {}

    List<UserRoute> read(List<Path> files) {
        List<Item> items = files.stream()
                .flatMap(path -> items(path, dir.place(path)).stream())
                .toList();
        OwnRoutes own = new OwnRoutes(items.stream().map(Item::node).toList(), revision);
        List<UserRoute> routes = new ArrayList<>();
        for (Item item : items) {
            if (own.repeatsAnother(item.node)) {
                problems.add(
                        item.file.at(item.node),
                        "Another route starts from %s too. Choose another name."
                                .formatted(OwnRoutes.startOf(item.node).orElseThrow()));
            }
            Node addressed = own.withAddresses(item.node);
            OwnRoutes.startOf(item.node)
                    .map(uri -> ownRoute(addressed, uri, item.file))
                    .or(() -> route(addressed, item.file))
                    .ifPresent(routes::add);
        }
        return routes;
    }

    /** Camel checks it as it loads. */
    private UserRoute ownRoute(Node item, String uri, Location file) {
        Node route = Yaml.child(item, "route").orElseThrow();
        String address = revision + "+" + uri.substring(RouteAddress.SCHEME.length());
        Node named = Yaml.with(item, "route", Yaml.with(route, "id", Yaml.text(UserRoute.PREFIX + address)));
        return new UserRoute(
                uri, RouteKind.OWN, address, file.at(item), Yaml.sequence(List.of(named)), List.of(), Map.of());
    }

    private List<Item> items(Path path, Location file) {
        Node root = Yaml.read(path, file, problems).orElse(null);
        if (root instanceof SequenceNode items) {
            return items.getValue().stream()
                    .map(new RouteVariables(settings.variables(), file, problems)::expand)
                    .map(item -> new Item(item, file))
                    .toList();
        }
        if (root != null) {
            problems.add(file.at(root), "A source file is a list, and each item starts with \"- route:\".");
        }
        return List.of();
    }

    private Optional<UserRoute> route(Node item, Location file) {
        Node routeNode = Options.of(item, "An item", List.of("route"), file, problems)
                .node("route")
                .orElse(null);
        if (routeNode == null) {
            problems.add(file.at(item), "Each item starts with \"- route:\".");
            return Optional.empty();
        }
        Options route = Options.of(
                routeNode, "A route", List.of("id", "from", "description"), RouteKind::anyHas, file, problems);
        Node fromNode = route.node("from").orElse(null);
        if (!route.has("id") || fromNode == null) {
            route.problem("id", "A route needs an id and a from, indented below route.");
            return Optional.empty();
        }
        String id = route.value("id", Parsers::identifier).orElse("unnamed");
        Options from =
                Options.of(fromNode, "from", List.of("uri", "parameters", "steps"), RouteKind::anyHas, file, problems);
        String uri = from.text("uri").orElse("");
        RouteKind kind = uri.startsWith(KAMELET)
                ? RouteKind.named(uri.substring(KAMELET.length())).orElse(null)
                : null;
        if (kind == null) {
            List<String> kinds = RouteKind.ALL.stream().map(RouteKind::name).toList();
            from.problem("uri", unknownKind(uri, "source", kinds));
            return Optional.empty();
        }
        // Options do not pass through Camel, so routes with no step of their own can share one. That spares start-up.
        boolean bare = kind.lands()
                ? Yaml.child(fromNode, "steps").orElse(null) instanceof SequenceNode list
                        && list.getValue().size() == 1
                        && uriOf(list.getValue().get(0)).equals(LAND)
                : !from.has("steps");
        String template = kind.template();
        String address = revision + (bare ? "_" + template : "-" + id);
        SharedOptions shared = new SharedOptions(id, address, hidesColumns(from), settings, dir);
        Node given = from.node("parameters").orElse(null);
        Options parameters = Options.of(given, kind.name(), RouteOption.names(kind.options()), from.place(), problems);
        settings.defaults().forEach((name, value) -> {
            if (RouteOption.names(kind.options()).contains(name)) {
                parameters.inherit(name, value);
            }
        });
        List<? extends Spec> specs = kind.reader().read(shared, parameters);
        Map<String, RouteStep> steps = new LinkedHashMap<>();
        boolean misplaced = Yaml.child(routeNode, "steps").isPresent();
        Node newSteps = kind.lands() ? steps(from, address, steps, misplaced) : stepsAfterWork(from);
        Node newFrom = Yaml.with(fromNode, "uri", Yaml.text(KAMELET + template));
        newFrom = Yaml.with(Yaml.with(newFrom, "parameters", Yaml.mapping("source", address)), "steps", newSteps);
        Node newRoute = Yaml.with(Yaml.with(routeNode, "id", Yaml.text(UserRoute.PREFIX + address)), "from", newFrom);
        Node yaml = Yaml.sequence(List.of(Yaml.with(item, "route", newRoute)));
        return Optional.of(new UserRoute(id, kind, address, route.place("id"), yaml, specs, steps));
    }

    static String uriOf(Node step) {
        Node to = Yaml.child(step, "to").orElse(step);
        return Yaml.child(to, "uri").orElse(to) instanceof ScalarNode scalar ? scalar.getValue() : "";
    }

    private static boolean hidesColumns(Options from) {
        return from.items("steps").stream()
                .map(RouteReader::uriOf)
                .anyMatch(List.of(KAMELET + "drop-columns", KAMELET + "hash-columns")::contains);
    }

    /** Camel wants a route to have a step. */
    private Node stepsAfterWork(Options from) {
        List<Node> own = from.items("steps");
        own.stream()
                .filter(step -> uriOf(step).equals(LAND) || uriOf(step).startsWith(KAMELET))
                .forEach(step -> problems.add(
                        from.place().at(step), "This route has no rows to land or to change. Remove its steps."));
        return Yaml.sequence(own.isEmpty() ? List.of(Yaml.mapping("removeHeaders", "*")) : own);
    }

    /** With {@code misplaced}, the steps are elsewhere, which has been reported. */
    private Node steps(Options from, String route, Map<String, RouteStep> found, boolean misplaced) {
        List<Node> rewritten = new ArrayList<>();
        boolean landed = false;
        for (Node step : from.items("steps")) {
            Location place = from.place().at(step);
            Node to = Yaml.child(step, "to").orElse(step);
            String uri = uriOf(step);
            if (landed && (uri.equals(LAND) || uri.startsWith(KAMELET))) {
                problems.add(place, uri + " stands after " + LAND + ", where it is too late. Move or remove it.");
            }
            RouteStepOptions.OPTIONS.keySet().stream()
                    .filter(kind -> Yaml.child(step, kind).isPresent())
                    .forEach(kind -> problems.add(place, howToWrite(KAMELET + kind)));
            landed |= uri.equals(LAND);
            rewritten.add(uri.startsWith(KAMELET) ? routeStep(step, to, uri, place, route, found) : step);
        }
        if (!landed && !misplaced) {
            from.problem(
                    "steps", "This route would succeed and land nothing. End its steps with \"- to: " + LAND + "\".");
        }
        return Yaml.sequence(rewritten);
    }

    private Node routeStep(Node step, Node to, String uri, Location place, String route, Map<String, RouteStep> found) {
        String kind = uri.substring(KAMELET.length());
        List<RouteOption> names = RouteStepOptions.OPTIONS.get(kind);
        if (names == null
                || !(to instanceof MappingNode)
                || Yaml.child(step, "to").isEmpty()) {
            problems.add(
                    place,
                    names == null ? unknownKind(uri, "step", RouteStepOptions.OPTIONS.keySet()) : howToWrite(uri));
            return step;
        }
        Options.of(step, "A step", List.of("to"), place, problems);
        Node parameters = Options.of(to, "to", List.of("uri", "parameters"), RouteKind::anyHas, place, problems)
                .node("parameters")
                .orElse(null);
        String id = "step-" + route + "-" + found.size();
        found.put(id, stepOptions.read(kind, Options.of(parameters, kind, RouteOption.names(names), place, problems)));
        // Its options have been read, so Camel needs only the name that the engine will bind it under.
        return Yaml.with(Yaml.mapping(), "process", Yaml.mapping("ref", id));
    }

    private static String howToWrite(String uri) {
        return "Write this step as \"- to: {uri: '" + uri + "', parameters: {...}}\".";
    }

    private static String unknownKind(String uri, String what, Collection<String> kinds) {
        if (uri.contains("?")) {
            return "Options do not go in the uri, where Camel would alter them. Put them under parameters.";
        }
        List<String> uris = kinds.stream().map(KAMELET::concat).toList();
        return "'%s' is not a %s. %s".formatted(uri, what, Names.suggestion(uri, uris));
    }
}
