package dev.landfall.pipeline;

import dev.landfall.config.Location;
import dev.landfall.transform.RouteStep;
import java.util.List;
import java.util.Map;
import org.snakeyaml.engine.v2.nodes.Node;

/**
 * One of the user's routes.
 *
 * @param address its name in Camel, which differs each time the routes are read, so that old and new can run side by side
 * @param yaml what Camel loads: the user's route with its parameters replaced by ids. Camel's URIs would cut a value
 *     at {@code &}, turn {@code +} into a space and accept any misspelling, so values never pass through them.
 * @param steps by the id that stands for each in {@code yaml}
 */
public record UserRoute(
        String id,
        RouteKind kind,
        String address,
        Location place,
        Node yaml,
        List<? extends Spec> specs,
        Map<String, RouteStep> steps) {
    /** Before the address in Camel's route id, so that a user's id cannot replace one of Landfall's own routes. */
    public static final String PREFIX = "source-";
}
