package dev.landfall.fabric;

import dev.landfall.data.TableName;
import dev.landfall.storage.Storage;
import dev.landfall.storage.onelake.OneLakeStorage;
import dev.landfall.storage.onelake.OneLakeUrl;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Delays;
import dev.landfall.util.Failure;
import dev.landfall.util.Secret;
import dev.landfall.util.azure.SignIn;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** A mirrored database or a Lakehouse in Fabric: its storage, its API and its reports. */
public final class Fabric {
    /** What Microsoft documents for mirroring in general. */
    public static final int MOST_TABLES = 1000;

    private static final String OPEN_MIRROR = "GenericMirror";
    private static final Duration START_POLL = Duration.ofSeconds(2);

    /** What {@code check} may do about mirroring that is not running. */
    public enum Start {
        NEVER,
        IF_NEW,
        EVEN_IF_STOPPED
    }

    private final FabricSettings settings;
    private final SignIn signIn;
    private final OneLakeStorage storage;
    private final FabricApi api;
    private final StatusPoller poller;

    public Fabric(FabricSettings settings) {
        this.settings = settings;
        this.signIn = new SignIn(settings.identity(), settings.prefix() + "auth");
        this.storage = new OneLakeStorage(settings.url(), signIn, settings.limits());
        this.api = new FabricApi(settings, signIn);
        this.poller = new StatusPoller(api, settings.statusFailAfter());
    }

    public FabricSettings settings() {
        return settings;
    }

    /** Whether the item is a mirrored database, which takes files in its own time and reports on them. */
    public boolean mirrors() {
        return !settings.url().isLakehouseTables();
    }

    public Storage storage() {
        return storage;
    }

    /** Another landing zone or an archive, as the same identity. */
    public Storage storage(OneLakeUrl url) {
        return new OneLakeStorage(url, signIn, settings.limits());
    }

    public FabricApi api() {
        return api;
    }

    public JobScheduler scheduler(FabricJob job) {
        return new JobScheduler(api, api.ids().workspace(), job);
    }

    /** Has Fabric compact a table of this Lakehouse with V-Order, and waits for it. */
    public void applyVOrder(TableName table, Cancellation cancellation) {
        Map<String, String> which = table.schema() == null
                ? Map.of("tableName", table.table())
                : Map.of("tableName", table.table(), "schemaName", table.schema());
        scheduler(new FabricJob(
                        FabricJob.Type.TABLE_MAINTENANCE, null, api.ids().item(), which, Duration.ofHours(6)))
                .run(text -> text, cancellation);
    }

    public StatusPoller poller() {
        return poller;
    }

    /** The one that the settings name, or else the item's own. */
    public SqlEndpoint openSqlEndpoint() {
        FabricItem item = api.item();
        return new SqlEndpoint(
                Objects.requireNonNullElseGet(
                        settings.sqlEndpoint(),
                        () -> SqlEndpoint.of(item, Secret.fetched(() -> signIn.token(SignIn.SQL_SCOPE)))),
                item.defaultSchema());
    }

    /** No older than {@code status-poll}; empty while Fabric cannot be asked. */
    public Optional<MirrorReport> latestReport() {
        try {
            return Optional.of(poller.noOlderThan(settings.statusPoll()));
        } catch (Failure e) {
            return Optional.empty();
        }
    }

    /** Each of the checks says what it found, or throws with the remedy. */
    public String checkSignIn() {
        storage.signIn();
        api.signIn();
        return "got tokens for OneLake and Fabric's API";
    }

    public String checkItem(List<TableName> tables) {
        FabricItem item = api.item();
        String source =
                item.type().equals("MirroredDatabase") ? api.sourceType().orElse("nothing") : item.type();
        if (!source.equals(OPEN_MIRROR)) {
            throw new Failure(
                    "'%s' mirrors %s, so it takes no files. Create an open mirrored database, and use its landing zone URL."
                            .formatted(item.name(), source));
        }
        boolean losesSchemas = tables.stream().anyMatch(item::flattens);
        return "'%s' is an open mirrored database%s"
                .formatted(item.name(), losesSchemas ? ". " + FabricItem.NO_SCHEMAS : "");
    }

    public String checkRunning() {
        MirrorReport report = api.report();
        if (report.problem().isPresent() || !report.isRunning()) {
            throw new Failure(report.problem()
                    .orElse("Mirroring is %s. %s"
                            .formatted(
                                    report.status(),
                                    report.status().equals("Initialized")
                                            ? "Start it with: landfall check --start-mirroring"
                                            : "Wait a minute, and check again.")));
        }
        return "running";
    }

    /** The only call that starts mirroring. {@code confirmed} allows it for a database that was stopped. */
    public String start(boolean confirmed) {
        String status = api.report().status();
        if (status.equals("Stopped") && !confirmed) {
            throw new Failure(
                    "Mirroring was stopped, and starting it restarts every table from nothing. Files that Fabric has "
                            + "already taken do not come back, so each table then needs a reseed. Add --yes to go on.");
        }
        if (!status.equals("Initialized") && !status.equals("Stopped")) {
            return checkRunning();
        }
        api.startMirroring();
        Instant deadline = Instant.now().plus(settings.pickupTimeout());
        while (Set.of(status, "Starting").contains(api.report().status())
                && Instant.now().isBefore(deadline)) {
            Delays.of(START_POLL);
        }
        return "started, and " + checkRunning()
                + (status.equals("Stopped") ? ". Now rebuild each table with: landfall reseed ID --yes" : "");
    }
}
