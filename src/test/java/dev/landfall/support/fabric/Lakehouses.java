package dev.landfall.support.fabric;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.landfall.util.Json;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;

/** Fabric's API for one workspace with one Lakehouse. */
public final class Lakehouses {
    private static final String ENDPOINT = "ffffffff-0000-0000-0000-000000000006";

    /** Null for a Lakehouse without schemas. */
    public volatile String defaultSchema;

    public final AtomicInteger refreshes = new AtomicInteger();

    static boolean serves(Call request) {
        return request.path().matches("/v1/workspaces|.*/lakehouses.*|.*/" + ENDPOINT + "/.*");
    }

    Answer handle(Call request) {
        String workspace = "/v1/workspaces/" + SimulatedFabric.WORKSPACE;
        if (request.path().equals("/v1/workspaces")) {
            return Answer.json(
                    200,
                    request.query().containsKey("continuationToken")
                            ? Map.of(
                                    "value",
                                    List.of(Map.of("id", SimulatedFabric.WORKSPACE, "displayName", "Metals Desk")))
                            : Map.of(
                                    "value",
                                    List.of(Map.of("id", UUID.randomUUID().toString(), "displayName", "Other")),
                                    "continuationToken",
                                    "2"));
        } else if (request.path().equals(workspace + "/sqlEndpoints/" + ENDPOINT + "/refreshMetadata")) {
            refreshes.incrementAndGet();
            return Answer.json(200, Map.of("value", List.of()));
        }
        ObjectNode item = Json.MAPPER
                .createObjectNode()
                .put("id", SimulatedFabric.LAKEHOUSE)
                .put("type", "Lakehouse")
                .put("displayName", "Bronze");
        item.putObject("properties")
                .put("defaultSchema", defaultSchema)
                .putObject("sqlEndpointProperties")
                .put("id", ENDPOINT);
        assertThat(request.path())
                .isIn(workspace + "/lakehouses", workspace + "/lakehouses/" + SimulatedFabric.LAKEHOUSE);
        return Answer.json(200, request.path().endsWith("/lakehouses") ? Map.of("value", List.of(item)) : item);
    }
}
