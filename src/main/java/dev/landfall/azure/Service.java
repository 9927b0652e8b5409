package dev.landfall.azure;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.BinaryData;
import com.azure.core.util.Context;
import dev.landfall.table.Failure;
import dev.landfall.table.Pause;
import java.time.Duration;
import java.util.Optional;

/** Sends signed requests to one host, and tries again where that is both useful and safe. Thread-safe. */
public final class Service {
    private static final Duration LONGEST_RETRY_AFTER = Duration.ofMinutes(5);

    /**
     * Where a service is.
     *
     * @param origin the scheme, host and port
     * @param ifDenied what to tell a user whose identity is refused
     */
    public record Address(String name, String origin, String scope, String ifDenied) {}

    /** {@code timeout} is how long the service may stay silent. */
    public record Patience(Duration timeout, int retries) {}

    public enum Handling {
        /** Doing it twice, or late, does no harm. */
        REPEATABLE,
        /** Sent again only if the service has said that it did nothing. */
        AT_MOST_ONCE,
        /** Repeatable, and the caller reads and closes the body. */
        STREAMED
    }

    private final Address address;
    private final SignIn signIn;
    private final Patience patience;
    private final HttpClient http;

    public Service(Address address, SignIn signIn, Patience patience) {
        this.address = address;
        this.signIn = signIn;
        this.patience = patience;
        this.http = Http.newClient(patience.timeout());
    }

    /** Proves that the identity can get a token for this service. */
    public void signIn() {
        signIn.token(address.scope());
    }

    /** Only the request's path and query count; its host is replaced. Throws {@link Refusal} for any answer but 2xx. */
    public HttpResponse send(HttpRequest request, Handling handling) {
        request.setUrl(address.origin() + request.getUrl().getFile());
        BinaryData body = request.getBodyAsBinaryData();
        if (body != null) {
            request.setBody(body.toBytes());
        }
        boolean renewed = false;
        for (int attempt = 0; ; attempt++) {
            String token = signIn.token(address.scope());
            HttpResponse response;
            try {
                response = exchange(request.setHeader(HttpHeaderName.AUTHORIZATION, "Bearer " + token), handling);
            } catch (RuntimeException e) {
                if (handling == Handling.AT_MOST_ONCE || attempt >= patience.retries()) {
                    throw unreachable(e);
                }
                Pause.of(Pause.backoff(attempt));
                continue;
            }
            if (response.getStatusCode() / 100 == 2) {
                return response;
            }
            Refusal refusal = Refusal.of(response, address);
            if (refusal.status() == 401 && !renewed) {
                renewed = true;
                signIn.forget(token);
                continue;
            }
            boolean didNothing = refusal.status() == 429 || refusal.code().equals("ServerBusy");
            Duration wait = retryAfter(response).orElse(Pause.backoff(attempt));
            if (!refusal.isPassing()
                    || (handling == Handling.AT_MOST_ONCE && !didNothing)
                    || attempt >= patience.retries()
                    || wait.compareTo(LONGEST_RETRY_AFTER) > 0) {
                throw refusal;
            }
            Pause.of(wait);
        }
    }

    private HttpResponse exchange(HttpRequest request, Handling handling) {
        HttpResponse response = http.sendSync(request, Context.NONE);
        return handling == Handling.STREAMED && response.getStatusCode() / 100 == 2 ? response : response.buffer();
    }

    public Failure unreachable(Throwable error) {
        return Failure.passing(
                "No answer from %s at %s: %s. Check the network, or raise landfall.target.timeout."
                        .formatted(address.name(), address.origin(), Http.reason(error)),
                error);
    }

    public static Optional<Duration> retryAfter(HttpResponse response) {
        return Pause.asked(response.getHeaderValue(HttpHeaderName.RETRY_AFTER));
    }
}
