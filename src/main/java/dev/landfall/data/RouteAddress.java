package dev.landfall.data;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Where one of the user's own Camel routes is.
 *
 * @param definition a digest of the route, and of those that it calls
 * @param revision differs each time the routes are read, so that old and new can run side by side
 */
public record RouteAddress(String name, String definition, int revision) {

    public static final String SCHEME = "direct:";
    private static final Pattern URI = Pattern.compile("direct:own\\.(\\d+)\\.([\\w-]+)\\.(.+)");

    /** By the time that options are read, each {@code direct:NAME} that a route starts from has become its {@link #uri}. */
    public static RouteAddress parse(String text) {
        Matcher parts = URI.matcher(text);
        if (!parts.matches()) {
            throw new IllegalArgumentException("write direct:NAME, and add a route whose from has that uri");
        }
        return new RouteAddress(parts.group(3), parts.group(2), Integer.parseInt(parts.group(1)));
    }

    public String uri() {
        return SCHEME + "own." + revision + "." + definition + "." + name;
    }

    /** The same for as long as the route does the same. */
    @Override
    public String toString() {
        return SCHEME + name + " " + definition;
    }
}
