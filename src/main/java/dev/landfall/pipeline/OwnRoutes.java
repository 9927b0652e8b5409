package dev.landfall.pipeline;

import dev.landfall.config.Yaml;
import dev.landfall.data.Origin;
import dev.landfall.data.RouteAddress;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.ScalarNode;

/** The user's plain Camel routes. Each starts from {@code direct:NAME}, and serves {@code camel-source} or {@code each-row}. */
final class OwnRoutes {

    private final Map<String, Node> byUri = new HashMap<>();
    private final int revision;

    /** {@code items} are those of all files, since a route may be called from another than its own. */
    OwnRoutes(List<Node> items, int revision) {
        this.revision = revision;
        items.forEach(item ->
                startOf(item).ifPresent(uri -> byUri.putIfAbsent(uri, from(item).orElseThrow())));
    }

    private static Optional<Node> from(Node item) {
        return Yaml.child(item, "route").flatMap(route -> Yaml.child(route, "from"));
    }

    /** Empty for an item that is not such a route. */
    static Optional<String> startOf(Node item) {
        return from(item)
                .flatMap(from -> Yaml.child(from, "uri"))
                .filter(ScalarNode.class::isInstance)
                .map(uri -> ((ScalarNode) uri).getValue())
                .filter(uri -> uri.matches("direct:(?!land$)[\\w.-]+"));
    }

    @SuppressWarnings("ReferenceEquality") // Two routes can have the same text.
    boolean repeatsAnother(Node item) {
        return startOf(item)
                .filter(uri -> byUri.get(uri) != from(item).orElseThrow())
                .isPresent();
    }

    /** A copy with the {@link RouteAddress} of each such route in place of its name. */
    Node withAddresses(Node item) {
        return Yaml.mapTexts(
                item,
                List.of(),
                (path, scalar) -> byUri.containsKey(scalar.getValue())
                        ? address(scalar.getValue()).uri()
                        : scalar.getValue());
    }

    private RouteAddress address(String uri) {
        List<String> texts = new ArrayList<>();
        addTexts(uri, texts, new HashSet<>());
        return new RouteAddress(uri.substring(RouteAddress.SCHEME.length()), Origin.digest(texts), revision);
    }

    private void addTexts(String uri, List<String> texts, Set<String> added) {
        Node route = byUri.get(uri);
        if (route != null && added.add(uri)) {
            Yaml.mapTexts(route, List.of(), (path, scalar) -> {
                texts.add(path + scalar.getValue());
                addTexts(scalar.getValue(), texts, added);
                return scalar.getValue();
            });
        }
    }
}
