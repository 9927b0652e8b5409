package dev.landfall.pipeline;

import dev.landfall.config.ConfigDir;
import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.config.Schedule;
import dev.landfall.config.SettingsFile;
import dev.landfall.config.Timing;
import dev.landfall.data.TableName;
import dev.landfall.data.TypeOverride;
import dev.landfall.data.WriteMode;
import dev.landfall.fabric.FabricSettings;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.Source;
import dev.landfall.source.SourceTable.Changes;
import dev.landfall.source.jdbc.DatabaseSettings;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.target.TargetSettings;
import dev.landfall.target.Targets;
import dev.landfall.target.WriteOptions;
import dev.landfall.util.Names;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The options that every kind of source has. With {@code hidesColumns}, a step of the route drops or hashes some. */
record SharedOptions(String route, String address, boolean hidesColumns, Settings settings, ConfigDir dir) {
    static final List<RouteOption> OPTIONS = RouteOption.both(
            List.of(
                    RouteOption.text("connection", "A name under landfall.connections."),
                    RouteOption.flag("enabled", "false leaves it out."),
                    RouteOption.text("target", "A name under landfall.targets. Default: landfall.target."),
                    RouteOption.choice(
                            "writeMode", WriteMode.class, "How the table follows its source. Default: merge."),
                    RouteOption.texts(
                            "historyColumns", "The landed columns whose change opens a version. Default: all."),
                    RouteOption.flag(
                            "deletionVectors",
                            "true marks changed rows in a Delta table, in place of rewriting their files."),
                    RouteOption.text("targetTable", "table or schema.table. Default: the source's name."),
                    RouteOption.text("targetSchema", "The schema that tables land in, unless targetTable has one."),
                    RouteOption.texts("keys", "The columns that identify a row. Default: the source's key."),
                    RouteOption.flag("appendOnly", "true is writeMode: append."),
                    RouteOption.text(
                            "watermarkColumn", "A column that every change raises. It makes the table incremental."),
                    RouteOption.text("overlap", "How far below the watermark each run reads. Default: 15m."),
                    RouteOption.text("startAt", "The first run's lower bound."),
                    RouteOption.text("maxAge", "Rows with an older watermark are never read."),
                    RouteOption.text("deletedFlag", "A column whose true value deletes the row from the mirror."),
                    RouteOption.text("reconcileEvery", "How often an incremental table gets a full pass."),
                    RouteOption.flag("allowMassDelete", "true lets a run delete more than maxDeletePercent."),
                    RouteOption.text("reseedEpoch", "Each new value rebuilds the table once."),
                    RouteOption.flag("backfill", "false skips the full pass that fills a new column."),
                    RouteOption.pairs("types", "Types by column, such as {amount: \"decimal(38,6)\"}."),
                    RouteOption.flag("auditColumns", "true adds columns that say where and when each row came from."),
                    RouteOption.text("archive", "A folder or a Lakehouse Files URL that keeps every published file."),
                    RouteOption.text("archiveRetention", "How long the archive keeps a file. Default: for ever."),
                    RouteOption.text(
                            "schedule", "For serve: an interval, a cron of five fields, or on-arrival. Default: 15m."),
                    RouteOption.text("timeZone", "The cron's. Default: UTC."),
                    RouteOption.text("staleAfter", "How long without a success makes it stale.")),
            Safeguards.OPTIONS);

    static List<RouteOption> only(String... names) {
        return OPTIONS.stream()
                .filter(option -> List.of(names).contains(option.name()))
                .toList();
    }

    TableSpec spec(String id, Source source, String connection, TableName target, Changes changes, Options options) {
        boolean watchable = Optional.ofNullable(settings.connections().get(connection))
                .flatMap(source::watchedFolder)
                .isPresent();
        TableSpec.Placement placement = placement(options);
        return new TableSpec(
                id,
                route,
                address,
                options.place(),
                options.flag("enabled", true),
                connection,
                target,
                placement,
                source,
                read(options, source),
                loadOptions(
                        options,
                        changes,
                        Safeguards.read(
                                options,
                                target,
                                source.hasOwnTime()
                                        || changes == Changes.OWN_WATERMARK
                                        || options.has("watermarkColumn"))),
                options.text("deletedFlag").orElse(null),
                options.text("reseedEpoch").orElse(null),
                options.value("parallelism", Parsers.between(1, 64)).orElse(null),
                timing(options, watchable),
                archive(options, placement.settings()),
                null,
                null);
    }

    private TableSpec.Placement placement(Options options) {
        String name = options.text("target").orElse(Targets.MAIN);
        if (!settings.targets().containsKey(name)) {
            options.problem(
                    "target",
                    "%s has no target '%s'. %s"
                            .formatted(
                                    SettingsFile.NAME,
                                    name,
                                    Names.suggestion(name, settings.targets().keySet())));
        }
        TargetSettings target = settings.targets().getOrDefault(name, settings.target());
        WriteMode mode = ReadOptions.writeMode(options);
        if (mode == WriteMode.HISTORY && !target.keepsHistory()) {
            options.problem(
                    "writeMode",
                    "writeMode: history needs a target of type delta, since a mirror has one row for each key. Give route '%s' another target or writeMode."
                            .formatted(route));
        }
        if (mode != WriteMode.HISTORY) {
            options.unfit(
                    "historyColumns", "historyColumns needs writeMode: history. Add that, or remove historyColumns.");
        }
        if (options.flag("deletionVectors", false) && !target.hasDeletionVectors()) {
            options.unfit(
                    "deletionVectors",
                    "deletionVectors needs a target of type delta. Remove it, or name another target.");
        }
        return new TableSpec.Placement(
                name,
                target,
                new WriteOptions(mode, options.flag("deletionVectors", false), options.texts("historyColumns")));
    }

    static Timing timing(Options options, boolean watchable) {
        if (!watchable && options.text("schedule").equals(Optional.of("on-arrival"))) {
            options.unfit(
                    "schedule", "on-arrival is for a file-drop from a local folder. Give an interval such as 1m.");
        }
        ZoneId zone = options.value("timeZone", Parsers::zone).orElse(ZoneId.of("UTC"));
        Schedule schedule =
                options.value("schedule", text -> Schedule.parse(text, zone)).orElse(Schedule.DEFAULT);

        return new Timing(
                schedule, options.value("staleAfter", Parsers::duration).orElse(null));
    }

    private TableSpec.@Nullable Archive archive(Options options, TargetSettings into) {
        if (!options.has("archive")) {
            options.ignoreDefaults("archiveRetention");
        }
        Duration retention =
                options.value("archiveRetention", Parsers::duration).orElse(null);
        if (retention != null && (retention.toDays() < 1 || !options.has("archive"))) {
            options.problem("archiveRetention", "archiveRetention needs archive, and a time of at least 1d.");
        }
        String text = options.text("archive").orElse(null);

        try {
            if (text == null) {
                return null;
            } else if (!OneLakeUrl.isUrl(text)) {
                if (settings.targets().values().stream()
                        .flatMap(each -> each.folder().stream())
                        .anyMatch(dir.resolve(text)::startsWith)) {
                    throw new IllegalArgumentException(
                            "is inside the landing zone or Lakehouse, where it would be taken for a table. Choose another folder.");
                }
                return new TableSpec.Archive(dir.resolve(text), null, retention);
            }
            OneLakeUrl url = OneLakeUrl.parseFiles(text);
            OneLakeUrl target = into.fabric().map(FabricSettings::url).orElse(null);
            if (target == null
                    || !target.origin().equalsIgnoreCase(url.origin())
                    || (target.item().equalsIgnoreCase(url.item()) && !target.isLakehouseTables())) {
                throw new IllegalArgumentException(
                        "is signed in to as the target is. It must be a folder, or another item on the target's host.");
            }
            return new TableSpec.Archive(null, url, retention);
        } catch (IllegalArgumentException e) {
            options.problem("archive", "archive " + e.getMessage());
            return null;
        }
    }

    private static ReadOptions read(Options options, Source source) {
        WriteMode mode = ReadOptions.writeMode(options);
        if (options.has("appendOnly") && options.flag("appendOnly", false) != (mode == WriteMode.APPEND)) {
            options.problem("appendOnly", "appendOnly disagrees with writeMode: " + mode + ". Remove it.");
        }
        String spelt = options.has("writeMode") ? "writeMode: " + mode : "appendOnly: true";
        ReadOptions.unfitFor(mode)
                .forEach(name ->
                        options.unfit(name, "%s does not go with %s. Remove one of them.".formatted(name, spelt)));
        return new ReadOptions(
                options.texts("keys"),
                mode == WriteMode.APPEND
                        || (mode == WriteMode.OVERWRITE && !options.has("keys") && !source.hasOwnKey()),
                options.text("watermarkColumn").orElse(null),
                options.byColumn("types", TypeOverride::parse));
    }

    private static LoadOptions loadOptions(Options options, Changes changes, Safeguards safeguards) {
        boolean hasWatermark = changes == Changes.OWN_WATERMARK || options.has("watermarkColumn");
        for (String name : List.of("overlap", "startAt", "maxAge", "reconcileEvery")) {
            boolean fits = hasWatermark || (name.equals("reconcileEvery") && changes == Changes.CHANGE_LOG);
            if (!fits) {
                options.unfit(name, name + " needs a watermarkColumn. Add one, or remove " + name + ".");
            }
        }
        return new LoadOptions(
                options.value("overlap", Parsers::duration).orElse(LoadOptions.DEFAULT_OVERLAP),
                options.text("startAt").orElse(null),
                false,
                options.value("maxAge", Parsers::duration).orElse(null),
                options.value("reconcileEvery", Parsers::duration).orElse(null),
                options.flag("backfill", true),
                options.flag("auditColumns", false),
                options.flag("allowMassDelete", false),
                safeguards);
    }

    String database(Options options, String option) {
        return connection(options, option, DatabaseSettings.class::isInstance);
    }

    String connection(Options options, String option, Predicate<ConnectionSettings> fits) {
        Map<String, ConnectionSettings> known = settings.connections();
        options.require(option, "The route needs a connection. " + Names.suggestion("", known.keySet()));
        Optional<String> name = options.text(option);
        ConnectionSettings found = name.map(known::get).orElse(null);
        if (name.isPresent() && found == null) {
            options.problem(
                    option,
                    "%s has no connection '%s'. %s"
                            .formatted(SettingsFile.NAME, name.get(), Names.suggestion(name.get(), known.keySet())));
        } else if (found != null && !fits.test(found)) {
            options.problem(
                    option,
                    "Connection '%s' is of another kind: it is %s. Check its url and type, and the route's uri."
                            .formatted(name.get(), found.what()));
        }
        return name.orElse("");
    }
}
