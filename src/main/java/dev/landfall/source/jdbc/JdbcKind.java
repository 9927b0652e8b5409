package dev.landfall.source.jdbc;

import static java.util.stream.Collectors.joining;

import dev.landfall.config.Options;
import dev.landfall.config.Parsers;
import dev.landfall.config.RouteOption;
import dev.landfall.data.WriteMode;
import dev.landfall.source.ConnectionBlock;
import dev.landfall.source.ConnectionSettings;
import dev.landfall.source.ReadOptions;
import dev.landfall.source.SourceKind;
import dev.landfall.source.SourceTable;
import dev.landfall.source.SourceTable.Changes;
import dev.landfall.source.jdbc.dialect.Dialect;
import dev.landfall.source.jdbc.dialect.Isolation;
import dev.landfall.util.Failure;
import dev.landfall.util.Secret;
import dev.landfall.util.azure.SignIn;
import java.sql.Driver;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Tables, views and queries of a database. */
public final class JdbcKind implements SourceKind {
    private static final SettingGroup SQL_SERVER =
            new SettingGroup("SQL Server connections", List.of("isolation", "allow-masked"));

    @Override
    public String name() {
        return JdbcSource.KIND;
    }

    @Override
    public List<RouteOption> options() {
        return List.of(
                RouteOption.text("table", "A table or view: name or schema.name."),
                RouteOption.entries("tables", "Several tables, in place of table. * and ? match."),
                RouteOption.texts("exclude", "Tables that a wildcard is not to match. * and ? match."),
                RouteOption.sql("query", "A SELECT, in place of table."),
                RouteOption.sql("where", "A SQL condition."),
                RouteOption.text("splitColumn", "The column that a large read is sliced by."),
                PARALLELISM,
                RouteOption.flag("changeTracking", "true reads SQL Server's Change Tracking."));
    }

    @Override
    public SourceTable table(Options options, boolean hidesColumns) {
        SourceName table = options.value("table", SourceName::parse).orElse(null);
        boolean changeTracking = options.flag("changeTracking", false);
        WriteMode mode = ReadOptions.writeMode(options);
        if (changeTracking) {
            options.ignoreDefaults("watermarkColumn");
        }
        if (changeTracking && (options.has("query") || options.has("watermarkColumn") || !mode.needsKey())) {
            options.problem(
                    "changeTracking",
                    "changeTracking does not go with query, watermarkColumn or appendOnly, nor with writeMode append or overwrite.");
        }
        if (options.has("query") && !options.has("keys") && mode.needsKey()) {
            options.problem("query", "A query has no primary key. Add keys, or " + ReadOptions.WITHOUT_KEY + ".");
        }
        if (mode == WriteMode.OVERWRITE) {
            options.unfit(
                    "splitColumn",
                    "An overwrite could miss a row that moves between slices. Remove splitColumn, and give keys to slice by.");
        }
        JdbcSource source = new JdbcSource(
                table,
                options.text("query").orElse(null),
                options.text("where").orElse(null),
                options.text("splitColumn").orElse(null),
                changeTracking);

        Changes changes = changeTracking ? Changes.CHANGE_LOG : Changes.SNAPSHOT;
        return table == null
                ? new SourceTable(source, null, changes)
                : new SourceTable(source, table.ownSchema().orElse(null), table.table(), table.toString(), changes);
    }

    @Override
    public UrlMatch match(ConnectionBlock block) {
        return UrlMatch.FALLBACK;
    }

    @Override
    public List<SettingGroup> settings() {
        return List.of(new SettingGroup(null, List.of("binary-copy")), SQL_SERVER);
    }

    @Override
    public ConnectionSettings connection(ConnectionBlock block) {
        boolean sqlServer = block.url().startsWith("jdbc:sqlserver:");
        if (!sqlServer) {
            block.refuse(SQL_SERVER);
        }

        return new DatabaseSettings(
                block.name(),
                block.url(),
                block.dir().path(),
                block.text("username").orElse(null),
                block.secret("password").orElse(null),
                block.auth().isGiven() ? accessToken(block, sqlServer).orElse(null) : null,
                block.maxConcurrent(),
                block.timeout(),
                block.retries(),
                block.value("binary-copy", Parsers::flag).orElse(true),
                block.value("isolation", Parsers.oneOf(Isolation.class)).orElse(Isolation.AUTO),
                block.value("allow-masked", Parsers::flag).orElse(false),
                block.url().isEmpty() || Dialect.of(block.url()).isPresent()
                        ? null
                        : ownDriver(block).orElse(null));
    }

    private static Optional<Class<? extends Driver>> ownDriver(ConnectionBlock block) {
        try {
            Optional<Class<? extends Driver>> driver = OwnDrivers.in(
                            block.dir().path().resolve("drivers"))
                    .stream()
                    .filter(each -> OwnDrivers.accepts(each, block.url()))
                    .findFirst()
                    .map(Driver::getClass);
            if (driver.isEmpty()) {
                Stream<String> prefixes = Dialect.all().stream().flatMap(dialect -> dialect.urlPrefixes().stream());
                block.problem(
                        "url",
                        "%s must be a folder, or start with one of: https:// abfss:// sftp:// s3:// %s. For another database, put its driver's jar in drivers/."
                                .formatted(block.key("url"), prefixes.collect(joining(" "))));
            }
            return driver;
        } catch (Failure e) {
            block.problem("url", e.getMessage());
            return Optional.empty();
        }
    }

    private static Optional<Secret> accessToken(ConnectionBlock block, boolean sqlServer) {
        if (!sqlServer || Stream.of("username", "password", "password-file").anyMatch(block::has)) {
            block.problem(
                    "auth",
                    block.key("auth")
                            + " is for Azure SQL and Fabric SQL endpoints, in place of username and password.");
        }
        return block.auth().token(block.text("auth.scope").orElse(SignIn.SQL_SCOPE));
    }

    @Override
    public boolean canRead(ConnectionSettings connection) {
        return connection instanceof DatabaseSettings;
    }
}
