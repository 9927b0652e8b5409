package dev.landfall.source.rest;

import dev.landfall.source.Connector;
import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.Source;
import dev.landfall.source.http.ApiClient;
import dev.landfall.source.http.HttpErrorException;
import dev.landfall.source.http.Links;
import dev.landfall.util.Failure;
import dev.landfall.util.Retry;
import dev.landfall.util.http.Response;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** GET requests to one REST API. Thread-safe. */
final class RestClient implements Connector {

    final Links links;
    private final ApiClient api;

    RestClient(Links links) {
        this.links = links;
        this.api = new ApiClient(links.settings(), (status, text) -> switch (status) {
            case 400, 404, 422 ->
                Optional.of("Check landfall.connections.%s.url, and the route's path, params and paging."
                        .formatted(name()));
            case 401, 403 -> Optional.empty();
            default -> Optional.of("Try again later, or lower max-concurrent.");
        });
    }

    String name() {
        return links.settings().name();
    }

    /** Through the disk, so that a page which breaks off is asked for again before any of it has been used. */
    Response download(String url, Path file) {
        return new Retry(links.settings().retries()).call(() -> {
            Response response = get(url);
            api.save(response, file);
            return response;
        });
    }

    /** Some APIs answer 206 for any page but the only one. */
    private Response get(String url) {
        return links.get(api, url, Map.of("Accept", "application/json"), Set.of(200, 206));
    }

    /** An API need have nothing at its root, so any answer but a refusal of the sign-in will do. The routes try their own paths. */
    @Override
    public String ping() {
        try (Response response = get(links.settings().url())) {
            return "Its root answers " + response.status();
        } catch (HttpErrorException e) {
            if (e.isTransient() || e.status == 401) {
                throw e;
            }
            return "Its root answers " + e.status;
        } catch (IOException e) {
            throw api.broken(e);
        }
    }

    @Override
    public List<DiscoveredTable> discover(List<Source> routed) {
        throw new Failure(
                "A REST API does not list its endpoints. Write a kamelet:rest-endpoint route for each; docs/rest.md has examples.");
    }
}
