package dev.landfall.source.odata;

import dev.landfall.table.Failure;
import dev.landfall.table.Pause;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import javax.net.ssl.SSLHandshakeException;

/** Makes GET requests to one service, and waits when it asks for that. Thread-safe. */
final class Client {
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);
    private static final int MOST_REDIRECTS = 3;

    /** The service answered with an error. */
    static final class Refused extends Failure {
        final int status;

        private Refused(String message, int status) {
            super(message, null, Answers.isPassing(status));
            this.status = status;
        }
    }

    /** {@code clock} is the service's, or ours if it gave none. */
    record Response(String url, InputStream body, Instant clock) {}

    final ServiceSettings settings;
    final Links links;
    private final Transport transport;
    private final Authorization authorization;

    Client(ServiceSettings settings) {
        this.settings = settings;
        this.links = new Links(settings);
        this.transport = new Transport(settings);
        this.authorization = new Authorization(settings, transport);
    }

    Response get(String address, Map<String, String> headers) {
        String url = links.complete(address);
        boolean renewed = false;
        int redirects = 0;
        int waits = 0;
        try {
            while (true) {
                HttpURLConnection http = transport.open(url);
                http.setRequestProperty("Accept-Encoding", "gzip");
                headers.forEach(http::setRequestProperty);
                settings.headers().forEach(http::setRequestProperty);
                authorization.header().ifPresent(value -> http.setRequestProperty("Authorization", value));
                int status = http.getResponseCode();
                if (status == 200 && !String.valueOf(http.getContentType()).contains("html")) {
                    return new Response(
                            url,
                            Answers.body(http),
                            http.getDate() == 0 ? Instant.now() : Instant.ofEpochMilli(http.getDate()));
                }
                Refused refused = refused(status, Answers.smallBody(http));
                String location = http.getHeaderField("Location");
                Duration wait = Pause.asked(http.getHeaderField("Retry-After")).orElse(Pause.backoff(waits + 2));
                if (status / 100 == 3
                        && location != null
                        && location.startsWith(settings.url())
                        && redirects++ < MOST_REDIRECTS) {
                    url = links.complete(links.follow(location, null, url));
                } else if (status == 401 && authorization.refused(refused) && !renewed) {
                    renewed = true;
                } else if (refused.isPassing() && waits++ < settings.retries() && wait.compareTo(LONGEST_WAIT) <= 0) {
                    Pause.of(wait);
                } else {
                    throw refused;
                }
            }
        } catch (IOException e) {
            throw broken(e);
        }
    }

    private Refused refused(int status, String body) {
        String setting = "landfall.connections." + settings.name();
        if (status < 400) {
            return new Refused(
                    "Connection '%s' answered %d with a web page or a redirect, which is usually a login page. Check the url and auth in %s."
                            .formatted(settings.name(), status, setting),
                    status);
        }
        String remedy = switch (status) {
            case 401, 403 -> "Check " + setting + ".auth, and the user's rights.";
            case 404 -> "Check " + setting + ".url, and the route's entity.";
            case 400, 501 -> "Check the route's filter, select and watermarkColumn.";
            default -> "Try again later, or lower pageSize or max-concurrent.";
        };
        return new Refused(
                "Connection '%s' answered %d%s. %s".formatted(settings.name(), status, Answers.errorText(body), remedy),
                status);
    }

    Failure broken(IOException error) {
        if (error instanceof SSLHandshakeException) {
            return new Failure(
                    "Connection '%s' failed its TLS handshake: %s. Check ca-file and the client certificate in landfall.connections.%1$s."
                            .formatted(settings.name(), Failure.root(error).getMessage()),
                    error);
        }
        return Failure.passing(
                "Connection '%s' gave no whole answer: %s. Check the url, proxy and timeout in landfall.connections.%1$s."
                        .formatted(
                                settings.name(),
                                Failure.reason(error).lines().findFirst().orElse("")),
                error);
    }
}
