package dev.landfall.source.odata;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.table.Failure;
import dev.landfall.table.Secret;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The value of the Authorization header. An OAuth token is kept until shortly before it ends. Thread-safe. */
final class Authorization {
    private static final Duration RENEW_EARLY = Duration.ofMinutes(5);
    private static final Duration REJECTION_STANDS = Duration.ofMinutes(1);

    private record Rejection(int loginHash, Failure failure, Instant until) {}

    private final ServiceSettings settings;
    private final Transport transport;
    private String token = "";
    private Instant renewAt = Instant.EPOCH;
    private @Nullable Rejection rejection;

    Authorization(ServiceSettings settings, Transport transport) {
        this.settings = settings;
        this.transport = transport;
    }

    synchronized Optional<String> header() throws IOException {
        ServiceSettings.Login login = settings.login();
        if (login instanceof ServiceSettings.Basic basic) {
            String pair =
                    unlessRejected(basic.username() + ":" + basic.password().reveal());
            return Optional.of("Basic " + Secret.remember(Base64.getEncoder().encodeToString(pair.getBytes(UTF_8))));
        }
        if (login instanceof ServiceSettings.Bearer bearer) {
            return Optional.of("Bearer " + bearer.token().reveal().strip());
        }
        if (login instanceof ServiceSettings.OAuth client) {
            if (!renewAt.isAfter(Instant.now())) {
                renew(client);
            }
            return Optional.of("Bearer " + token);
        }
        return Optional.empty();
    }

    /** After a 401: whether another try has a chance. A rejected password is not offered again for a while. */
    synchronized boolean refused(Failure failure) {
        if (settings.login() instanceof ServiceSettings.Basic basic) {
            reject(basic.username() + ":" + basic.password().reveal(), failure);
        }
        renewAt = Instant.EPOCH;
        return settings.login() instanceof ServiceSettings.OAuth;
    }

    private Failure reject(String login, Failure failure) {
        rejection = new Rejection(login.hashCode(), failure, Instant.now().plus(REJECTION_STANDS));
        return failure;
    }

    private String unlessRejected(String login) {
        if (rejection != null && rejection.loginHash == login.hashCode() && rejection.until.isAfter(Instant.now())) {
            throw rejection.failure;
        }
        return login;
    }

    private void renew(ServiceSettings.OAuth client) throws IOException {
        String secret = unlessRejected(client.clientSecret().reveal());
        String form = "grant_type=client_credentials&client_id=" + Links.escape(client.clientId()) + "&client_secret="
                + Links.escape(secret) + (client.scope() == null ? "" : "&scope=" + Links.escape(client.scope()));
        HttpURLConnection http = transport.open(client.tokenUrl());
        http.setRequestProperty("Content-Type", "application/x-www-form-urlencoded");
        http.setRequestProperty("Accept", "application/json");
        http.setDoOutput(true);
        http.getOutputStream().write(form.getBytes(UTF_8));
        int status = http.getResponseCode();
        String body = Answers.smallBody(http);
        JsonNode answer = Answers.json(body);
        if (status != 200 || !answer.path("access_token").isTextual()) {
            String message = "Connection '%s' got no token: %d%s. Check landfall.connections.%1$s.auth."
                    .formatted(settings.name(), status, Answers.errorText(body));
            throw Answers.isPassing(status) ? Failure.passing(message, null) : reject(secret, new Failure(message));
        }
        Duration lifetime = Duration.ofSeconds(answer.path("expires_in").asLong(3600));
        token = Secret.remember(answer.path("access_token").asText());
        renewAt = Instant.now().plus(lifetime).minus(Collections.min(List.of(RENEW_EARLY, lifetime.dividedBy(2))));
    }
}
