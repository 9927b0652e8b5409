package dev.landfall.source.http;

import dev.landfall.config.Parsers;
import dev.landfall.source.ConnectionBlock;
import dev.landfall.source.SourceKind.SettingGroup;
import dev.landfall.util.Failure;
import dev.landfall.util.Names;
import dev.landfall.util.http.Response;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Keeps requests on the connection's own host, and leaves a service's links as they are.
 *
 * @param query values that every request gets
 * @param rebases whether a link to another host is taken to mean this one
 */
public record Links(HttpSettings settings, Map<String, String> query, boolean rebases) {

    public static final SettingGroup SETTINGS =
            new SettingGroup("OData and REST connections", List.of("query.+", "rebase-links"));

    private static final int MOST_REDIRECTS = 3;

    /** What a URL cannot hold raw. Escapes that are already there are left alone. */
    private static final Pattern ILLEGAL = Pattern.compile("[^\\x21-\\x7E]|[\"<>\\\\^`{|}]|%(?!\\p{XDigit}{2})");

    public static Links read(ConnectionBlock block) {
        HttpSettingsReader reader = new HttpSettingsReader(block);
        return new Links(
                reader.read(Optional.empty()),
                reader.values("query"),
                block.value("rebase-links", Parsers::flag).orElse(false));
    }

    /** Resolves a link against the context URL, and that against the request's. */
    public String follow(String link, @Nullable String context, String request) {
        URI root = URI.create(settings.url());
        URI target;
        try {
            URI base = URI.create(request);
            target = resolve(context == null ? base : resolve(base, context.replaceFirst("#.*", "")), link);
        } catch (IllegalArgumentException e) {
            throw new Failure(
                    "Connection '%s' sent a link that is not a URL. Choose another paging for the route."
                            .formatted(settings.name()),
                    e);
        }
        if (origin(target).equals(origin(root))) {
            return target.toString();
        }
        if (!rebases) {
            throw new Failure(("Connection '%1$s' sent a link to another host, %2$s, which gets no credentials. "
                            + "If that is the same service behind a proxy, set landfall.connections.%1$s.rebase-links: true.")
                    .formatted(settings.name(), origin(target)));
        }
        // A proxy may have changed the path too. A link goes on with the same rows, so the request's path is right.
        return request.replaceFirst("\\?.*", "") + (target.getRawQuery() == null ? "" : "?" + target.getRawQuery());
    }

    private static URI resolve(URI base, String link) {
        String legal = legal(link);
        // Java would drop the last part of the path for a link that is only a query.
        return legal.startsWith("?")
                ? URI.create(base.toString().replaceFirst("\\?.*", "") + legal)
                : base.resolve(legal);
    }

    public static String legal(String url) {
        return ILLEGAL.matcher(url).replaceAll(found -> ApiClient.escape(found.group()));
    }

    /** In place of any value that the URL has for it. */
    public static String withParameter(String url, String name, String value) {
        String bare = parameter(name).matcher(url).replaceAll("").replaceFirst("[?&]$", "");
        return bare + (bare.contains("?") ? "&" : "?") + ApiClient.escape(name) + "=" + ApiClient.escape(value);
    }

    private static String origin(URI url) {
        int standard = "https".equalsIgnoreCase(url.getScheme()) ? 443 : 80;
        return Names.fold(
                url.getScheme() + "://" + url.getHost() + ":" + (url.getPort() < 0 ? standard : url.getPort()));
    }

    /** Adds the connection's query values that the URL does not have. */
    String complete(String url) {
        String whole = url;
        for (Map.Entry<String, String> each : query.entrySet()) {
            if (!parameter(each.getKey()).matcher(url).find()) {
                whole = withParameter(whole, each.getKey(), each.getValue());
            }
        }
        return whole;
    }

    /** Without the connection's query values, which can be keys. */
    public String toStore(String url) {
        String bare = url;
        for (String name : query.keySet()) {
            bare = parameter(name).matcher(bare).replaceAll("");
        }
        return bare.replaceFirst("[?&]$", "");
    }

    /** Empty if the connection has been pointed elsewhere since. */
    public Optional<String> fromStore(String url) {
        return Optional.of(url).filter(stored -> origin(URI.create(stored)).equals(origin(URI.create(settings.url()))));
    }

    private static Pattern parameter(String name) {
        return Pattern.compile(
                "(?<=[?&])" + "(?:" + Pattern.quote(ApiClient.escape(name)) + "|" + Pattern.quote(name) + ")=[^&]*&?");
    }

    /** Sends a GET with the connection's query values, and follows redirects that stay below its URL. */
    public Response get(ApiClient api, String address, Map<String, String> headers, Set<Integer> expected) {
        String url = complete(address);
        for (int redirects = 0; ; redirects++) {
            try {
                return api.send(new ApiClient.Call("GET", url, headers, null, expected));
            } catch (HttpErrorException e) {
                String request = url;
                Optional<String> location = e.redirect()
                        .map(other -> other.matches("/[^/].*") ? follow(other, null, request) : other)
                        .filter(other -> other.startsWith(settings.url()));
                if (location.isEmpty() || redirects == MOST_REDIRECTS) {
                    throw e;
                }
                url = complete(follow(location.get(), null, url));
            }
        }
    }

    /** Query values can be keys. */
    @Override
    public String toString() {
        return settings.name();
    }
}
