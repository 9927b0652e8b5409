package dev.landfall.pipeline;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.landfall.config.AuthReader;
import dev.landfall.config.ConfigDir;
import dev.landfall.config.Parsers;
import dev.landfall.config.SettingsFile;
import dev.landfall.fabric.FabricSettingsReader;
import dev.landfall.source.ConnectionBlock;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.SourceKind;
import dev.landfall.source.SourceKind.SettingGroup;
import dev.landfall.source.jdbc.DatabaseSettings;
import dev.landfall.sql.Variables;
import dev.landfall.target.TargetBlock;
import dev.landfall.target.TargetKind;
import dev.landfall.target.TargetSettings;
import dev.landfall.target.Targets;
import dev.landfall.util.Names;
import dev.landfall.util.Secret;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds {@link Settings}. What it returns is only meaningful if it has reported no problem. */
record SettingsReader(SettingsFile file, ConfigDir dir) {
    private static final List<TargetKind> TARGETS = TargetKind.all();

    /** A target's name is also a catalog's in DuckDB, which has some of its own. */
    private static final List<String> RESERVED_NAMES = List.of(Targets.MAIN, "memory", "main", "system", "temp", "dbo");

    /** A password as a URL property, before a host, or in Oracle's user/password@ form. */
    private static final Pattern PASSWORD_IN_URL =
            Pattern.compile("(?i)(?:password|pwd|secret)=(\\{[^}]*}|[^;&]+)|//[^/:@]+:([^@/]+)@|:[^:/@]+/([^@/]+)@");

    static List<String> keys(List<SourceKind> kinds) {
        List<String> keys = new ArrayList<>();
        BiConsumer<String, List<String>> add = (block, names) -> names.forEach(name -> keys.add(block + name));
        add.accept(
                "landfall.",
                List.of("pipeline", "teams.webhook-url", "admin-token", "admin-token-file", "variables.+"));
        add.accept("landfall.audit.", List.of("connection", "table", "view"));
        for (String block : List.of("landfall.target.", "landfall.targets.*.")) {
            add.accept(block, TargetBlock.COMMON);
            TARGETS.forEach(kind -> add.accept(block, kind.settings()));
            add.accept(block, FabricSettingsReader.NAMES);
            add.accept(block + "auth.", AuthReader.NAMES);
        }
        add.accept("landfall.connections.*.", ConnectionBlock.COMMON);
        settingGroups(kinds).forEach(group -> add.accept("landfall.connections.*.", group.names()));
        return keys;
    }

    private static Stream<SettingGroup> settingGroups(List<SourceKind> kinds) {
        return kinds.stream().flatMap(kind -> kind.settings().stream()).distinct();
    }

    Settings read() {
        file.refuseUnknown(Stream.concat(keys(RouteKind.SOURCES).stream(), DefaultsReader.keys().stream())
                .toList());
        Variables variables = new Variables(file.keysBelow("landfall.variables").stream()
                .collect(toMap(
                        name -> name,
                        name -> file.text("landfall.variables." + name).orElse(""))));
        Map<String, ConnectionSettings> connections = new TreeMap<>();
        file.namesBelow("landfall.connections").forEach(name -> connections.put(name, connection(name)));
        file.required("landfall.pipeline");
        Map<String, DatabaseSettings> databases = new TreeMap<>();
        connections.forEach((name, connection) -> {
            if (connection instanceof DatabaseSettings database) {
                databases.put(name, database);
            }
        });
        return new Settings(
                file.value("landfall.pipeline", Parsers::identifier).orElse(""),
                targets(databases),
                connections,
                webhook(),
                file.secret("landfall.admin-token").orElse(null),
                audit(databases.keySet()).orElse(null),
                variables,
                new DefaultsReader(file, variables).read());
    }

    private Map<String, TargetSettings> targets(Map<String, DatabaseSettings> databases) {
        Map<String, TargetSettings> targets = new LinkedHashMap<>();
        targets.put(Targets.MAIN, target("landfall.target.", databases));
        for (String name : file.namesBelow("landfall.targets")) {
            String key = "landfall.targets." + name;
            if (!name.matches("[A-Za-z][\\w-]*") || RESERVED_NAMES.contains(Names.fold(name))) {
                file.problem(
                        key,
                        "A target cannot be called '%s'. Use another name of letters, digits, dashes and underscores."
                                .formatted(name));
                continue;
            }
            TargetSettings target = target(key + ".", databases);
            targets.forEach((otherName, other) -> {
                if (overlap(target, other)) {
                    file.problem(
                            key + ".url",
                            "Targets '%s' and '%s' are in one place, or one is inside the other. Give each its own url."
                                    .formatted(otherName, name));
                }
            });
            targets.put(name, target);
        }
        return targets;
    }

    private static boolean overlap(TargetSettings one, TargetSettings other) {
        return one.folder()
                        .flatMap(folder ->
                                other.folder().filter(theirs -> folder.startsWith(theirs) || theirs.startsWith(folder)))
                        .isPresent()
                || one.fabric()
                        .flatMap(item ->
                                other.fabric().filter(theirs -> theirs.url().equals(item.url())))
                        .isPresent();
    }

    private TargetSettings target(String prefix, Map<String, DatabaseSettings> databases) {
        TargetBlock block = new TargetBlock(file, dir, prefix, new FabricSettingsReader(file, dir, prefix, databases));
        Function<String, TargetKind> ofType = Parsers.oneOf(TARGETS, TargetKind::type);
        TargetKind kind = block.value("type", ofType)
                .or(() -> TARGETS.stream()
                        .filter(each -> each.isImpliedBy(block.url()))
                        .findFirst())
                .orElseGet(() -> ofType.apply("mirroring"));
        for (TargetKind other : TARGETS) {
            other.settings().stream()
                    .filter(name -> !kind.settings().contains(name) && file.has(prefix + name))
                    .forEach(name -> file.problem(
                            prefix + name,
                            "%s is for targets of type %s only. Remove it, or set type."
                                    .formatted(prefix + name, other.type())));
        }
        return kind.read(block);
    }

    private Optional<AuditSpec> audit(Set<String> databases) {
        String key = "landfall.audit.";
        Optional<String> connection = file.has(key + "table") || file.has(key + "view")
                ? file.required(key + "connection")
                : file.text(key + "connection");
        if (connection.isPresent() && !databases.contains(connection.get())) {
            String suggestion = Names.suggestion(connection.get(), databases);
            file.problem(key + "connection", key + "connection must name a connection to a database. " + suggestion);
        }
        String table = file.value(key + "table", Parsers::plainName).orElse("landfall_runs");
        return connection.map(name -> new AuditSpec(
                file.place(key + "connection"),
                name,
                table,
                file.value(key + "view", Parsers::plainName)
                        .orElse(table.replaceFirst("\\w+$", "landfall_watermarks"))));
    }

    private ConnectionSettings connection(String name) {
        ConnectionBlock block = ConnectionBlock.read(file, dir, name);
        rememberPasswords(block.url());
        SourceKind kind = block.value("type", SettingsReader::kindOfType)
                .orElseGet(() -> Collections.max(RouteKind.SOURCES, Comparator.comparing(each -> each.match(block))));
        settingGroups(RouteKind.SOURCES)
                .filter(group -> group.onlyFor() != null && !kind.settings().contains(group))
                .forEach(block::refuse);
        return kind.connection(block);
    }

    private static SourceKind kindOfType(String type) {
        return RouteKind.SOURCES.stream()
                .filter(kind -> kind.connectionType().equals(Optional.of(type)))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(RouteKind.SOURCES.stream()
                        .flatMap(kind -> kind.connectionType().stream())
                        .collect(joining(" or ", "write ", ", or leave it out and the url decides"))));
    }

    /** Drivers quote the URL in their errors. Where a password ends is their secret, so the whole URL is masked too. */
    private static void rememberPasswords(String url) {
        for (Matcher match = PASSWORD_IN_URL.matcher(url); match.find(); ) {
            Secret.remember(url);
            for (int group = 1; group <= match.groupCount(); group++) {
                Optional.ofNullable(match.group(group)).ifPresent(Secret::remember);
            }
        }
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
