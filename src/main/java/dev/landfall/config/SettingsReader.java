package dev.landfall.config;

import static java.util.stream.Collectors.joining;

import dev.landfall.landing.FileDetection;
import dev.landfall.parquet.FileLimits;
import dev.landfall.source.jdbc.DatabaseSettings;
import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.table.Secret;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds {@link Settings}. What it returns is only meaningful if it has reported no problem. */
final class SettingsReader {
    static final List<String> KEYS = Stream.of(
                    "pipeline",
                    "target.url",
                    "target.max-rows-per-file",
                    "target.max-bytes-per-file",
                    "target.max-value-bytes",
                    "target.strict-update",
                    "target.file-detection",
                    "connections.*.url",
                    "connections.*.username",
                    "connections.*.password",
                    "connections.*.password-file",
                    "connections.*.max-concurrent",
                    "connections.*.timeout",
                    "connections.*.retries",
                    "teams.webhook-url")
            .map("landfall."::concat)
            .toList();

    private static final long MIB = 1024 * 1024;
    /** A password as a URL property, before a host, or in Oracle's user/password@ form. */
    private static final Pattern PASSWORD_IN_URL =
            Pattern.compile("(?i)(?:password|pwd|secret)=(\\{[^}]*}|[^;&]+)|//[^/:@]+:([^@/]+)@|:[^:/@]+/([^@/]+)@");

    private final SettingsFile file;
    private final ConfigDir dir;

    SettingsReader(SettingsFile file, ConfigDir dir) {
        this.file = file;
        this.dir = dir;
    }

    Settings read() {
        file.refuseUnknown(KEYS);
        Map<String, DatabaseSettings> connections = new TreeMap<>();
        file.namesBelow("landfall.connections").forEach(name -> connections.put(name, connection(name)));
        file.required("landfall.pipeline");
        return new Settings(
                file.value("landfall.pipeline", Parsers::identifier).orElse(""), target(), connections, webhook());
    }

    private Settings.Target target() {
        String key = "landfall.target.";
        String url = file.required(key + "url").orElse("");
        if (url.matches("\\w{2,}://.*")) {
            file.problem(key + "url", key + "url must be a local folder, such as ./landing-zone.");
        }
        return new Settings.Target(
                dir.resolve(url),
                new FileLimits(
                        file.value(key + "max-rows-per-file", Parsers.between(1, 1_000_000_000))
                                .orElse(1_000_000),
                        file.value(key + "max-bytes-per-file", Parsers.size(1024, 4096 * MIB))
                                .orElse(128 * MIB)),
                file.value(key + "max-value-bytes", Parsers.size(1, 512 * MIB))
                        .orElse(16_000_000L)
                        .intValue(),
                file.value(key + "strict-update", Parsers::flag).orElse(false),
                file.value(key + "file-detection", Parsers.oneOf(FileDetection.class))
                        .orElse(FileDetection.SEQUENTIAL));
    }

    private DatabaseSettings connection(String name) {
        String key = "landfall.connections." + name + ".";
        Optional<String> url = file.required(key + "url");
        url.ifPresent(SettingsReader::rememberPasswords);
        if (url.isPresent() && Dialect.of(url.get()).isEmpty()) {
            file.problem(
                    key + "url",
                    key + "url must start with one of: "
                            + Dialect.all().stream()
                                    .flatMap(dialect -> dialect.urlPrefixes().stream())
                                    .collect(joining(" ")));
        }
        return new DatabaseSettings(
                name,
                url.orElse(""),
                dir.path(),
                file.text(key + "username").orElse(null),
                secret(key + "password").orElse(null),
                file.value(key + "max-concurrent", Parsers.between(1, 256)).orElse(4),
                file.value(key + "timeout", Parsers::timeout).orElse(Duration.ofMinutes(10)),
                file.value(key + "retries", Parsers.between(0, 100)).orElse(3));
    }

    /** A secret given as {@code key}, or as {@code key-file}. */
    private Optional<Secret> secret(String key) {
        if (file.has(key) && file.has(key + "-file")) {
            file.problem(key, "Give %1$s or %1$s-file, not both.".formatted(key));
        }
        return file.text(key)
                .map(Secret::of)
                .or(() -> file.text(key + "-file").map(dir::resolve).map(Secret::inFile));
    }

    /** Drivers quote the URL in their errors. */
    private static void rememberPasswords(String url) {
        PASSWORD_IN_URL
                .matcher(url)
                .results()
                .forEach(match -> IntStream.rangeClosed(1, match.groupCount())
                        .mapToObj(match::group)
                        .filter(Objects::nonNull)
                        .forEach(Secret::remember));
    }

    private @Nullable Secret webhook() {
        String key = "landfall.teams.webhook-url";
        Optional<String> url = file.text(key).map(String::strip);
        if (url.isEmpty()) {
            return null;
        }
        try {
            URI uri = new URI(url.get());
            if (uri.getHost() != null && ("https".equals(uri.getScheme()) || "http".equals(uri.getScheme()))) {
                Optional.ofNullable(uri.getRawQuery()).ifPresent(Secret::remember);
                return Secret.of(url.get());
            }
        } catch (URISyntaxException e) {
            // Reported below; its own message would quote the URL.
        }
        file.problem(key, key + " is not an https URL. Copy it again from the Teams workflow.");
        return null;
    }
}
