package dev.landfall.source.job;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.data.WriteMode;
import dev.landfall.source.ConnectionBlock;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.Connector;
import dev.landfall.source.DiscoveredTable;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.Source;
import dev.landfall.source.SourceKind;
import dev.landfall.source.SourceTable;
import dev.landfall.source.SourceTable.Changes;
import dev.landfall.source.http.HttpConnection;
import dev.landfall.source.http.HttpSettings;
import dev.landfall.source.http.HttpSettingsReader;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** A kind of source that runs each query as a job of a web service. */
public abstract class JobKind implements SourceKind {
    /** With {@code snapshot}, there is no watermark, not even the kind's usual one. */
    public record JobLimits(int pageSize, Duration timeout, boolean snapshot) {}

    private record Connection(String type, HttpSettings http, Supplier<Connector> connector) implements HttpConnection {
        @Override
        public String what() {
            return "of type " + type;
        }

        @Override
        public Connector newConnector() {
            return connector.get();
        }
    }

    private final String type;
    private final String noun;
    private final List<String> settings;
    private final List<RouteOption> options;

    /** With salesforce and object, a salesforce-object route names one object or lists several objects. */
    protected JobKind(String type, String noun, List<String> settings, RouteOption... options) {
        this.type = type;
        this.noun = noun;
        this.settings = settings;
        this.options = List.of(options);
    }

    /** Where a token comes from if {@code auth} does not say, below the connection's URL. */
    protected Optional<String> tokenPath() {
        return Optional.empty();
    }

    protected abstract Supplier<Connector> connector(HttpSettings http, ConnectionBlock block);

    protected abstract Source source(Options options, JobLimits limits);

    @Override
    public String name() {
        return type + "-" + noun;
    }

    @Override
    public List<RouteOption> options() {
        return RouteOption.both(
                List.of(
                        RouteOption.text(noun, "The " + noun + " to land."),
                        RouteOption.entries(noun + "s", "Several, in place of " + noun + "."),
                        RouteOption.flag("snapshot", "true reads every row on each run, without a watermark."),
                        RouteOption.number("pageSize", "How many rows a request asks for. Default: 50000."),
                        RouteOption.text("jobTimeout", "When a job is cancelled. Default: 1h.")),
                options);
    }

    @Override
    public Set<String> unsupportedOptions() {
        return Set.of("appendOnly");
    }

    @Override
    public SourceTable table(Options given, boolean hidesColumns) {
        JobLimits limits = new JobLimits(
                given.value("pageSize", Parsers.between(1, 100_000)).orElse(50_000),
                given.value("jobTimeout", Parsers::timeout).orElse(Duration.ofHours(1)),
                given.flag("snapshot", false) || ReadOptions.writeMode(given) == WriteMode.OVERWRITE);
        if (ReadOptions.writeMode(given) == WriteMode.APPEND) {
            given.problem(
                    "writeMode",
                    "This source sends changed rows again, so they cannot be appended. Use merge or overwrite.");
        }
        if (limits.snapshot()) {
            given.ignoreDefaults("watermarkColumn");
        }
        if (limits.snapshot() && given.has("watermarkColumn")) {
            given.problem("snapshot", "snapshot does not go with watermarkColumn. Remove one.");
        }
        return new SourceTable(
                source(given, limits),
                given.text(noun).orElse(null),
                limits.snapshot() ? Changes.SNAPSHOT : Changes.OWN_WATERMARK);
    }

    @Override
    public List<String> proposeOptions(DiscoveredTable table) {
        List<String> lines = new ArrayList<>(table.keyAndWatermarkOptions());
        if (table.watermarkColumn() == null) {
            lines.add("snapshot: true");
        }
        return lines;
    }

    @Override
    public Optional<String> connectionType() {
        return Optional.of(type);
    }

    @Override
    public List<SettingGroup> settings() {
        return List.of(HttpSettingsReader.SETTINGS, new SettingGroup("connections of type " + type, settings));
    }

    @Override
    public ConnectionSettings connection(ConnectionBlock block) {
        HttpSettings http = new HttpSettingsReader(block).read(tokenPath());
        return new Connection(type, http, connector(http, block));
    }

    @Override
    public boolean canRead(ConnectionSettings connection) {
        return connection instanceof Connection job && job.type.equals(type);
    }
}
