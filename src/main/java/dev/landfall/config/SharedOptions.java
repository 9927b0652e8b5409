package dev.landfall.config;

import dev.landfall.landing.TableName;
import dev.landfall.plan.Policy;
import dev.landfall.table.Names;
import dev.landfall.table.ReadOptions;
import dev.landfall.table.TypeOverride;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options that every kind of source has. */
final class SharedOptions {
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

    private SharedOptions() {}

    static ReadOptions read(Options options) {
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
    static Policy policy(Options options, boolean logged) {
        for (String name : List.of("overlap", "startAt", "maxAge", "reconcileEvery")) {
            boolean fits = options.has("watermarkColumn") || (logged && name.equals("reconcileEvery"));
            if (options.has(name) && !fits) {
                options.problem(name, name + " needs a watermarkColumn. Add one, or remove " + name + ".");
            }
        }
        // Nothing acts on these yet, but a mistake in them should show when it is made.
        options.value("schedule", Parsers::schedule);
        options.value("timeZone", Parsers::zone);
        options.value("staleAfter", Parsers::duration);
        return new Policy(
                options.value("overlap", Parsers::duration).orElse(Policy.DEFAULT_OVERLAP),
                options.text("startAt").orElse(null),
                options.value("maxAge", Parsers::duration).orElse(null),
                options.value("reconcileEvery", Parsers::duration).orElse(null),
                options.flag("backfill", true),
                options.flag("auditColumns", false),
                options.flag("allowMassDelete", false));
    }

    static String connection(Options options, Set<String> known) {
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
