package dev.landfall.source.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.landfall.util.Delays;
import dev.landfall.util.Failure;
import dev.landfall.util.Retry;
import dev.landfall.util.http.Response;
import java.time.Duration;
import java.util.Optional;

/** A service answered with an error, or with a redirect. */
public final class HttpErrorException extends Failure implements Retry.ServerDelay {
    public final int status;
    private final transient JsonNode answer;
    private final transient Response response;

    HttpErrorException(String message, Response response, JsonNode answer) {
        // Some APIs answer 403 where others answer 429.
        super(
                message,
                null,
                ResponseBodies.isTransient(response.status())
                        || (response.status() == 403
                                && response.header("Retry-After").isPresent()));
        this.status = response.status();
        this.answer = answer;
        this.response = response;
    }

    @Override
    public Optional<Duration> retryAfter() {
        return response.header("Retry-After").flatMap(Delays::asked);
    }

    /** Whether the answer has a member of this name and value, at any depth. */
    public boolean says(String member, String value) {
        return answer.findValuesAsText(member).contains(value);
    }

    public Optional<String> redirect() {
        return response.header("Location").filter(any -> status / 100 == 3);
    }
}
