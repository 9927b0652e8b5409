package dev.landfall.config;

import dev.landfall.landing.TableName;
import dev.landfall.plan.Policy;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.Source;
import dev.landfall.source.file.DropSettings;
import dev.landfall.source.file.store.LocalStore;
import dev.landfall.table.Names;
import dev.landfall.table.ReadOptions;
import dev.landfall.table.TypeOverride;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that every kind of source has. */
record SharedOptions(String route, String address, Map<String, ConnectionSettings> connections) {
    static final List<String> NAMES = List.of(
            "connection",
            "enabled",
            "targetTable",
            "keys",
            "appendOnly",
            "watermarkColumn",
            "overlap",
            "startAt",
            "maxAge",
            "deletedFlag",
            "reconcileEvery",
            "allowMassDelete",
            "reseedEpoch",
            "backfill",
            "types",
            "auditColumns",
            "schedule",
            "timeZone",
            "staleAfter");

    /** {@code kind} is the kind of connection that the source reads through. */
    Optional<TableSpec> spec(
            String id,
            Source source,
            Class<? extends ConnectionSettings> kind,
            Optional<TableName> target,
            Options options) {
        ReadOptions read = read(options);
        boolean enabled = options.flag("enabled", true);
        String connection = connection(options, connections.keySet());
        if (connections.containsKey(connection) && !kind.isInstance(connections.get(connection))) {
            options.problem(
                    "connection",
                    "Connection '%s' is of another kind. jdbc-table needs a jdbc: URL, odata-entity a service's, and file-drop a folder or a storage URL."
                            .formatted(connection));
        }
        Policy policy = policy(options, options.flag("changeTracking", false));
        String deletedFlag = options.text("deletedFlag").orElse(null);
        String reseedEpoch = options.text("reseedEpoch").orElse(null);
        Integer parallelism =
                options.value("parallelism", Parsers.between(1, 64)).orElse(null);
        Timing timing = timing(options, connections.get(connection));
        return target.map(name -> new TableSpec(
                id,
                route,
                address,
                options.place(),
                enabled,
                connection,
                name,
                source,
                read,
                policy,
                deletedFlag,
                reseedEpoch,
                parallelism,
                timing));
    }

    private static Timing timing(Options options, @Nullable ConnectionSettings connection) {
        ZoneId zone = options.value("timeZone", Parsers::zone).orElse(ZoneId.of("UTC"));
        Schedule schedule =
                options.value("schedule", text -> Schedule.parse(text, zone)).orElse(Schedule.DEFAULT);
        if (schedule instanceof Schedule.Every every
                && every.onArrival()
                && !(connection instanceof DropSettings drop && drop.store() instanceof LocalStore)) {
            options.problem(
                    "schedule", "on-arrival is for a file-drop from a local folder. Give an interval such as 1m.");
        }
        return new Timing(
                schedule, options.value("staleAfter", Parsers::duration).orElse(null));
    }

    private static ReadOptions read(Options options) {
        boolean appendOnly = options.flag("appendOnly", false);
        for (String name : List.of("keys", "deletedFlag")) {
            if (appendOnly && options.has(name)) {
                options.problem(name, name + " does not go with appendOnly: true. Remove one of them.");
            }
        }
        return new ReadOptions(
                options.texts("keys"),
                appendOnly,
                options.text("watermarkColumn").orElse(null),
                options.byColumn("types", TypeOverride::parse));
    }

    /** With {@code logged}, the source finds changes without a watermark column. */
    private static Policy policy(Options options, boolean logged) {
        for (String name : List.of("overlap", "startAt", "maxAge", "reconcileEvery")) {
            boolean fits = options.has("watermarkColumn") || (logged && name.equals("reconcileEvery"));
            if (options.has(name) && !fits) {
                options.problem(name, name + " needs a watermarkColumn. Add one, or remove " + name + ".");
            }
        }
        return new Policy(
                options.value("overlap", Parsers::duration).orElse(Policy.DEFAULT_OVERLAP),
                options.text("startAt").orElse(null),
                options.value("maxAge", Parsers::duration).orElse(null),
                options.value("reconcileEvery", Parsers::duration).orElse(null),
                options.flag("backfill", true),
                options.flag("auditColumns", false),
                options.flag("allowMassDelete", false));
    }

    private static String connection(Options options, Set<String> known) {
        if (!options.has("connection")) {
            options.problem("connection", "The route needs a connection. " + Names.suggestion("", known));
        }
        Optional<String> name = options.text("connection");
        if (name.isPresent() && !known.contains(name.get())) {
            options.problem(
                    "connection",
                    "%s has no connection '%s'. %s"
                            .formatted(SettingsFile.NAME, name.get(), Names.suggestion(name.get(), known)));
        }
        return name.orElse("");
    }

    static Optional<TableName> target(Options options, @Nullable String schema, String table) {
        if (options.has("targetTable")) {
            return options.value("targetTable", TableName::parse);
        }
        try {
            return Optional.of(new TableName(schema, table));
        } catch (IllegalArgumentException e) {
            options.problem(
                    "table",
                    "'%s' cannot land under its own name: %s. Add a targetTable.".formatted(table, e.getMessage()));
            return Optional.empty();
        }
    }
}
