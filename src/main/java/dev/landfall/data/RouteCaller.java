package dev.landfall.data;

import dev.landfall.util.Message;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sends a message to one of the user's own routes, and waits for the answer. Thread-safe. */
public interface RouteCaller {

    /** The body is text, a map, a collection or an iterator as the route left it, and anything else as an {@code InputStream}. */
    record Answer(@Nullable Object body, Map<String, Object> headers) {

        /** Empty if it is absent or blank. */
        public Optional<String> header(String name) {
            return Optional.ofNullable(headers.get(name)).map(Object::toString).filter(text -> !text.isBlank());
        }

        public boolean isSet(String name) {
            return header(name).filter("true"::equalsIgnoreCase).isPresent();
        }
    }

    /** {@code quoting} words the reason of a failure, which may show a row's values. */
    Answer call(
            RouteAddress route, @Nullable Object body, Map<String, Object> headers, Function<String, Message> quoting);
}
