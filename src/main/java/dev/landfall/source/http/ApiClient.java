package dev.landfall.source.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.util.Failure;
import dev.landfall.util.Retry;
import dev.landfall.util.TempFolder;
import dev.landfall.util.http.HttpTransport;
import dev.landfall.util.http.Response;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Makes signed requests to one service, renews its token, and waits when it asks for that. Thread-safe. */
public final class ApiClient {

    private static final int LARGEST_JSON = 32 << 20;

    /** {@code expected} are the statuses that will do. A job's own calls also answer 201 and 202. */
    public record Call(
            String method,
            String url,
            Map<String, String> headers,
            @Nullable String body,
            Set<Integer> expected) {
        private static final Set<Integer> OF_JOBS = Set.of(200, 201, 202);

        public static Call get(String url, String accept) {
            return new Call("GET", url, Map.of("Accept", accept), null, OF_JOBS);
        }

        public static Call sending(String method, String url, String type, String body) {
            return new Call(method, url, Map.of("Accept", "application/json", "Content-Type", type), body, OF_JOBS);
        }
    }

    /** A small answer, with the service's clock. */
    public record Reply(JsonNode json, Instant clock) {}

    /** What a user of this kind of source can do about a refusal. Empty for the usual advice. */
    public interface Remedies {
        Optional<String> after(int status, String text);
    }

    private final HttpSettings settings;
    private final Remedies remedies;
    private final Retry retry;
    private final HttpTransport transport;
    private final Authorization authorization;

    public ApiClient(HttpSettings settings, Remedies remedies) {
        this.settings = settings;
        this.remedies = remedies;
        this.retry = new Retry(settings.retries(), Duration.ofSeconds(1), Duration.ofMinutes(10));
        this.transport = new HttpTransport(
                settings.network().timeout(), settings.network().proxy(), () -> Certificates.sslContext(settings));
        this.authorization = new Authorization(settings, transport);
    }

    public static String escape(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    public String name() {
        return settings.name();
    }

    public HttpSettings settings() {
        return settings;
    }

    /** A member of the answer that the token came in. */
    public Optional<String> granted(String member) {
        try {
            return authorization.granted(member);
        } catch (IOException e) {
            throw broken(e);
        }
    }

    /** Returns a response of 2xx, which the caller must close. */
    public Response send(Call call) {
        return retry.call(() -> attempt(call, true));
    }

    private Response attempt(Call call, boolean mayRenewToken) {
        try {
            Response response = transport.send(
                    call.method, call.url, headers(call), call.body == null ? null : call.body.getBytes(UTF_8));
            int status = response.status();
            if (call.expected.contains(status)
                    && !response.header("Content-Type").orElse("").contains("html")) {
                return response.withBody(ResponseBodies.body(response, settings));
            }
            HttpErrorException error = errorOf(response);
            if (status == 401 && authorization.invalidate(error) && mayRenewToken) {
                return attempt(call, false);
            }
            throw error;
        } catch (IOException e) {
            throw broken(e);
        }
    }

    public Reply get(String url) {
        return ask(Call.get(url, "application/json"));
    }

    /** For an answer in JSON, with its numbers exact. */
    public Reply ask(Call call) {
        Response response = send(call);
        String limitMessage =
                "Connection '%s' sent over 32 MiB of JSON where a short answer was due. Check landfall.connections.%1$s.url."
                        .formatted(settings.name());
        try (InputStream in = new LimitedInputStream(response.body(), LARGEST_JSON, limitMessage)) {
            return new Reply(ResponseBodies.TREES.readTree(in), response.clock());
        } catch (StreamConstraintsException e) {
            throw tooLarge(e, "Check landfall.connections." + settings.name() + ".url.");
        } catch (IOException e) {
            throw broken(e instanceof JsonProcessingException ? new IOException("it is not whole JSON", e) : e);
        }
    }

    /** Copies a body to the disk and closes it. Returns its last byte, or a line feed if it has none. */
    public byte save(Response response, Path file) {
        byte last = '\n';
        try (response;
                OutputStream out = Files.newOutputStream(file)) {
            for (byte[] piece = receive(response); piece.length > 0; piece = receive(response)) {
                out.write(piece);
                last = piece[piece.length - 1];
            }
        } catch (IOException e) {
            throw TempFolder.failure(e);
        }
        return last;
    }

    private byte[] receive(Response response) {
        try {
            return response.body().readNBytes(1 << 18);
        } catch (IOException e) {
            throw broken(e);
        }
    }

    private Map<String, String> headers(Call call) throws IOException {
        Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        headers.put("Accept-Encoding", "gzip");
        headers.putAll(call.headers);
        headers.putAll(settings.headers());
        authorization.header().ifPresent(value -> headers.put("Authorization", value));
        return headers;
    }

    private HttpErrorException errorOf(Response response) throws IOException {
        int status = response.status();
        String body = ResponseBodies.errorBody(response, settings);
        String setting = "landfall.connections." + settings.name();
        String text = ResponseBodies.errorText(body);
        String usual = switch (status) {
            case 401, 403 -> "Check " + setting + ".auth, and the user's rights.";
            case 400, 404 -> "Check " + setting + ".url, and the route's options.";
            default -> "Try again later, or lower pageSize or max-concurrent.";
        };
        String remedy = remedies.after(status, text).orElse(usual);
        String message = status < 400
                ? "Connection '%s' answered %d with a web page, a redirect or no data, which is usually a login page. Check the url and auth in %s."
                        .formatted(settings.name(), status, setting)
                : "Connection '%s' answered %d%s. %s".formatted(settings.name(), status, text, remedy);
        return new HttpErrorException(message, response, ResponseBodies.json(body));
    }

    /** Not transient: the same request would get the same answer. */
    public Failure tooLarge(StreamConstraintsException error, String remedy) {
        return new Failure(
                "Connection '%s' sent JSON that is too large to read: %s. %s"
                        .formatted(settings.name(), error.getOriginalMessage().replaceFirst(", from `.*`", ""), remedy),
                error);
    }

    public Failure broken(IOException error) {
        if (error instanceof SSLHandshakeException) {
            return new Failure(
                    "Connection '%s' failed its TLS handshake: %s. Check ca-file and the client certificate in landfall.connections.%1$s."
                            .formatted(settings.name(), Failure.root(error).getMessage()),
                    error);
        }
        String reason = Failure.reason(error).lines().findFirst().orElse("");
        return Failure.transientFailure(
                "Connection '%s' gave no whole answer: %s. Check the url, proxy and timeout in landfall.connections.%1$s."
                        .formatted(settings.name(), reason),
                error);
    }
}
