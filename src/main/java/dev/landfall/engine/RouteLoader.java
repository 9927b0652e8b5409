package dev.landfall.engine;

import dev.landfall.config.ConfigException;
import dev.landfall.data.RouteCaller;
import dev.landfall.pipeline.Listing;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.RouteKind;
import dev.landfall.pipeline.UserRoute;
import dev.landfall.source.Connector;
import dev.landfall.transform.RouteStep;
import dev.landfall.util.Failure;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.dsl.yaml.YamlRoutesBuilderLoader;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.spi.Resource;
import org.apache.camel.support.ResourceHelper;
import org.snakeyaml.engine.v2.api.LoadSettings;

/** Hands Landfall's own routes and the user's checked ones to Camel. */
final class RouteLoader extends YamlRoutesBuilderLoader {
    private static final List<String> ALWAYS = List.of("land", "load-table", "dead-letter", "run");

    private final Set<String> builtIn = new HashSet<>();

    private final RouteCaller ownRoutes;
    private final Map<String, Connector> connectors;

    RouteLoader(CamelContext camel, RouteCaller ownRoutes, Map<String, Connector> connectors) {
        this.ownRoutes = ownRoutes;
        this.connectors = connectors;
        setCamelContext(camel);
        start();
    }

    /** Only what a config uses, since each file adds to start-up. */
    void loadBuiltInFor(Pipeline config) {
        ALWAYS.forEach(this::loadBuiltIn);
        if (config.settings().audit() != null) {
            List.of("sql", "audit").forEach(this::loadBuiltIn);
        }
        for (UserRoute route : config.routes()) {
            if (route.kind().equals(RouteKind.OWN)) {
                if (builtIn.add("own")) {
                    OwnSql.addTo(getCamelContext(), connectors);
                }
                continue;
            }

            if (route.specs().stream().anyMatch(Listing.class::isInstance)) {
                loadBuiltIn("listing");
            }
            route.kind().needs().forEach(this::loadBuiltIn);
            loadBuiltIn(route.kind().template());
        }
    }

    private void loadBuiltIn(String name) {
        if (!builtIn.add(name)) {
            return;
        }
        try {
            if (name.equals("sql")) {
                Statements.addTo(getCamelContext());
            }
            Resource file =
                    ResourceHelper.resolveMandatoryResource(getCamelContext(), "classpath:routes/" + name + ".yaml");
            getCamelContext().addRoutes(loadRoutesBuilder(file));
        } catch (Exception e) {
            throw new IllegalStateException("Cannot load the route " + name, e);
        }
    }

    /** All of them, or none. */
    void load(List<UserRoute> routes) {
        try {
            Set<String> loaded = new HashSet<>();
            routes.stream().filter(route -> loaded.add(route.address())).forEach(this::load);
        } catch (ConfigException e) {
            unload(routes);
            throw e;
        }
    }

    void unload(List<UserRoute> routes) {
        CamelContext camel = getCamelContext();
        for (UserRoute route : routes) {
            try {
                String id = UserRoute.PREFIX + route.address();
                remove(id);
                // A route that failed to load has only its definition, which Camel would try again with the next.
                ModelCamelContext model = (ModelCamelContext) camel;
                if (model.getRouteDefinition(id) != null) {
                    model.removeRouteDefinition(model.getRouteDefinition(id));
                }
                route.steps().keySet().forEach(camel.getRegistry()::unbind);
            } catch (Exception e) {
                throw new IllegalStateException("Cannot remove the route " + route.id(), e);
            }
        }
    }

    void remove(String id) {
        try {
            if (getCamelContext().getRoute(id) != null) {
                getCamelContext().getRouteController().stopRoute(id);
                getCamelContext().removeRoute(id);
            }
        } catch (Exception e) {
            throw new IllegalStateException("Cannot stop the route " + id, e);
        }
    }

    private Processor applying(RouteStep step) {
        return exchange -> exchange.getMessage().setBody(step.apply(WorkItems.extractOf(exchange), ownRoutes));
    }

    private void load(UserRoute route) {
        route.steps().forEach((id, step) -> getCamelContext().getRegistry().bind(id, applying(step)));
        try {
            Resource file = ResourceHelper.fromString(route.place().file(), "");
            LoadSettings settings =
                    LoadSettings.builder().setLabel(file.getLocation()).build();
            RouteBuilder builder = builder(newYamlDeserializationContext(settings, file), route.yaml());
            getCamelContext().addRoutes(builder);
        } catch (Exception e) {
            String reason = String.valueOf(Failure.root(e).getMessage())
                    .lines()
                    .findFirst()
                    .orElse("");
            throw new ConfigException(
                    "%s: Camel cannot load route '%s': %s. Check its steps."
                            .formatted(route.place(), route.id(), reason),
                    e);
        }
    }
}
