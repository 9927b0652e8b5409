package dev.landfall.source.odata;

import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import dev.landfall.source.http.ApiClient;
import dev.landfall.source.http.Links;
import dev.landfall.util.Failure;
import dev.landfall.util.http.Response;
import java.io.IOException;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** GET requests to one OData service, with its query values and its redirects. Thread-safe. */
final class ODataClient {

    final ODataSettings settings;
    final Links links;
    private final ApiClient api;

    ODataClient(ODataSettings settings) {
        this.settings = settings;
        this.links = settings.links();
        this.api = new ApiClient(settings.http(), (status, text) -> switch (status) {
            case 404 -> Optional.of("Check landfall.connections." + settings.name() + ".url, and the route's entity.");
            case 400, 501 -> Optional.of("Check the route's filter, select and watermarkColumn.");
            default -> Optional.empty();
        });
    }

    Response get(String address, Map<String, String> headers) {
        return links.get(api, address, headers, Set.of(200));
    }

    Failure broken(IOException error) {
        return error instanceof StreamConstraintsException limit
                ? api.tooLarge(
                        limit,
                        "Leave the property out with select, or for a long value raise landfall.target.max-value-bytes.")
                : api.broken(error);
    }
}
