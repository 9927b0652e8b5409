package dev.landfall.engine;

import static java.util.Objects.requireNonNullElse;

import dev.landfall.data.RouteAddress;
import dev.landfall.data.RouteCaller;
import dev.landfall.source.http.ResponseBodies;
import dev.landfall.util.Failure;
import dev.landfall.util.Message;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.SocketException;
import java.util.Collection;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.http.base.HttpOperationFailedException;
import org.jspecify.annotations.Nullable;

/** Calls the user's own routes. */
record CamelRouteCaller(ProducerTemplate producer) implements RouteCaller {

    @Override
    public Answer call(
            RouteAddress route, @Nullable Object body, Map<String, Object> headers, Function<String, Message> quoting) {
        Exchange done = producer.request(route.uri(), exchange -> {
            exchange.getMessage().setBody(body);
            exchange.getMessage().getHeaders().putAll(headers);
        });
        if (done.getException() != null) {
            throw explain(route, done.getException(), quoting);
        }
        Object answer = done.getMessage().getBody();
        boolean asItIs = answer instanceof String
                || answer instanceof Map
                || answer instanceof Collection
                || answer instanceof Iterator;
        InputStream bytes = asItIs ? null : done.getMessage().getBody(InputStream.class);
        return new Answer(bytes != null ? bytes : answer, done.getMessage().getHeaders());
    }

    private static Failure explain(RouteAddress route, Throwable error, Function<String, Message> quoting) {
        // Camel's own message has the whole URL, which can hold a key.
        Optional<Integer> status = Failure.find(error, HttpOperationFailedException.class)
                .map(HttpOperationFailedException::getStatusCode);
        Throwable root = Failure.root(error);
        Message reason = status.map(code -> Message.of("an HTTP call answered " + code + "."))
                .orElseGet(() -> quoting.apply(requireNonNullElse(root.getMessage(), root.toString())
                        .lines()
                        .findFirst()
                        .orElse("")));
        Message message = Message.format("The route direct:%s failed: %s Check its steps.", route.name(), reason);
        boolean isTransient = status.map(ResponseBodies::isTransient)
                .orElseGet(() -> Failure.in(error)
                        .map(Failure::isTransient)
                        .orElse(root instanceof SocketException || root instanceof InterruptedIOException));
        return isTransient ? Failure.transientFailure(message, error) : new Failure(message, error);
    }
}
