package dev.landfall.service;

import static java.util.Objects.requireNonNull;

import dev.landfall.alert.AlertMessage;
import dev.landfall.alert.AlertPolicy;
import dev.landfall.data.Schema;
import dev.landfall.engine.Engine;
import dev.landfall.fabric.Fabric;
import dev.landfall.fabric.MirrorReport;
import dev.landfall.load.Purpose;
import dev.landfall.load.plan.Checkpoint;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Settings;
import dev.landfall.pipeline.Shard;
import dev.landfall.pipeline.Spec;
import dev.landfall.pipeline.TableSpec;
import dev.landfall.source.Connector;
import dev.landfall.status.DayTotals;
import dev.landfall.status.Outcome;
import dev.landfall.status.Pauses;
import dev.landfall.target.Targets;
import dev.landfall.util.Delays;
import dev.landfall.util.Secret;
import dev.landfall.util.TempFolder;
import dev.landfall.workflow.Run;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.scheduler.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs each table on its schedule until the process is told to end. Thread-safe. */
public final class Server {
    private static final Duration POLL = Duration.ofSeconds(2);
    private static final Duration SAVE_EVERY = Duration.ofMinutes(3);

    /** So that a rollout or a short outage does not cost a nightly table its day. */
    private static final Duration TRY_AGAIN_AFTER = Duration.ofMinutes(5);

    private static final Duration REFRESH_EVERY = Duration.ofSeconds(30);
    private static final int STEPS_AT_ONCE = 16;

    private final Engine engine;
    private final Targets targets;
    private final Settings settings;
    private final JobSchedule jobSchedule;
    private final ScheduledTables tables;
    private final RouteReloader reloader;
    private final Metrics metrics;
    private final PausedTables pauses;
    private final RunLog log = new RunLog();

    /** Only to be shown. A housekeeping job writes it. */
    private final Optional<ScheduledTable> audit;

    /** One for each connection, so that tables which wait for their turn hold no thread. */
    private final Map<String, ThreadPoolExecutor> queues = new ConcurrentHashMap<>();

    /** Both by the name of the target. */
    private final Map<String, MirrorReport> reports = new ConcurrentHashMap<>();

    private final Set<String> unreachable = ConcurrentHashMap.newKeySet();
    private volatile long heartbeatNanos = System.nanoTime();
    private volatile Instant saveAt = Instant.now().plus(SAVE_EVERY);

    private volatile boolean ready;

    public Server(
            Engine engine, Pipeline config, Targets targets, Shard shard, Scheduler scheduler, MeterRegistry registry) {
        this.engine = engine;
        this.targets = targets;
        this.settings = config.settings();

        this.jobSchedule = new JobSchedule(scheduler);

        this.reloader = new RouteReloader(engine, config);

        this.metrics = new Metrics(registry, () -> reloader.problem().isEmpty(), unreachable::isEmpty);
        this.tables = new ScheduledTables(engine, config, shard, jobSchedule, this::ask, this::adopt);
        this.pauses = new PausedTables(new Pauses(targets.main().files(), settings.pipeline()), this::ask);
        settings.connections().forEach((name, connection) -> queues.put(name, newQueue(connection.maxConcurrent())));
        this.audit = Optional.ofNullable(settings.audit()).map(ScheduledTable::new);
        // Steps mostly wait, and must not take the turns of their inputs. No connection can have this name.
        queues.put("", newQueue(STEPS_AT_ONCE));
        queues.put(Connector.NO_CONNECTION, newQueue(Connector.WITHOUT_CONNECTION_AT_ONCE));
    }

    private static ThreadPoolExecutor newQueue(int threads) {
        ThreadPoolExecutor queue =
                new ThreadPoolExecutor(threads, threads, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>());
        queue.allowCoreThreadTimeOut(true);
        return queue;
    }

    private void adopt(ScheduledTable scheduled) {
        scheduled.setPaused(pauses.has(scheduled.spec().id()));
        metrics.add(scheduled.spec().id(), () -> view(scheduled));
    }

    /** Returns once the engine has been cancelled and the tables have stopped. */
    public void serve(Pipeline config) {
        jobSchedule.every(POLL, "heartbeat", () -> heartbeatNanos = System.nanoTime());
        pauses.refresh(tables.all());
        tables.apply(config);

        jobSchedule.every(REFRESH_EVERY, "refresh", this::refresh);
        audit.ifPresent(scheduled -> {
            adopt(scheduled);
            jobSchedule.every(
                    POLL.multipliedBy(5), "audit", () -> engine.writeAudit(log).ifPresent(metrics::record));
        });
        jobSchedule.every(POLL, "reload", this::reload);
        jobSchedule.every(POLL, "announce", () -> announce(false));
        jobSchedule.every(POLL, "save", this::saveIfDue);
        jobSchedule.every(POLL.multipliedBy(5), "watch", () -> tables.all().forEach(this::watch));
        targets.mirrors().forEach((name, fabric) -> {
            if (!fabric.settings().statusPoll().isZero()) {
                jobSchedule.every(POLL, "fabric-" + name, () -> askFabric(name, fabric));
            }
        });
        ready = true;
        while (!engine.isCancelled()) {
            Delays.of(Duration.ofMillis(100));
        }
        ready = false;
        jobSchedule.stop();
        queues.values().forEach(ThreadPoolExecutor::shutdown);
        announce(true);
        save();
        // Now too, since a table that hangs ends the process before the next one.
        engine.writeAudit(log);
        while (!queues.values().stream().allMatch(ThreadPoolExecutor::isTerminated)) {
            Delays.of(Duration.ofMillis(50));
        }
        engine.writeAudit(log);
        engine.keepAuditRows().ifPresent(RunLog.LOG::warn);
        announce(true);
        save();
    }

    /** Takes in what other processes have stored. */
    private void refresh() {
        engine.runHistory().refresh();
        pauses.refresh(tables.all());
    }

    private void reload() {
        reloader.poll().ifPresent(tables::apply);
        reloader.unloadUnless(old -> tables.all().stream().anyMatch(scheduled -> scheduled.uses(old)));
        for (String id : tables.removeRetired()) {
            metrics.remove(id);
            engine.runHistory().alertPolicy().forget(id);
        }
    }

    /** While Fabric cannot be asked, its last report stands. */
    private void askFabric(String target, Fabric fabric) {
        Optional<MirrorReport> latest = fabric.latestReport();
        if (latest.isPresent()) {
            reports.put(target, latest.get());
            unreachable.remove(target);
        } else if (unreachable.add(target)) {
            targets.named(target).warning().map(Secret::redact).ifPresent(RunLog.LOG::warn);
        }
    }

    /** What goes wrong between runs. A run reports an error in Fabric as its own failure. */
    private void watch(ScheduledTable scheduled) {
        TableView table = view(scheduled);
        if (scheduled.isDueAgain(TRY_AGAIN_AFTER, table.state() == TableView.State.FABRIC_ERROR)) {
            ask(scheduled, false);
        }
        if (table.state() == TableView.State.STALE && !scheduled.isRetired()) {
            String error = "The table is stale. " + table.problem();
            AlertMessage.Failed stale = new AlertMessage.Failed(table.id(), error, "unchanged", "none", Instant.now());
            AlertPolicy alerts = engine.runHistory().alertPolicy();
            alerts.failed(new AlertPolicy.TableFailure(stale, table.connection(), false, table.lastSuccess()));
        }
    }

    private void ask(ScheduledTable scheduled, boolean evenIfRunning) {
        if (scheduled.askUnlessPaused(evenIfRunning)) {
            queue(scheduled);
        }
    }

    private void queue(ScheduledTable scheduled) {
        try {
            Spec spec = scheduled.spec();
            requireNonNull(queues.get(spec.asStep().isPresent() ? "" : spec.connection()))
                    .execute(() -> run(scheduled));
        } catch (RejectedExecutionException e) {
            // The service is stopping.
        }
    }

    private void run(ScheduledTable scheduled) {
        List<Outcome> outcomes = List.of();
        Optional<Spec> spec = scheduled.begin().filter(any -> !engine.isCancelled());
        Optional<Run> run =
                spec.map(known -> engine.newRun(tables.config(), List.of(known), new Purpose.Scheduled(), log));
        try {
            outcomes = run.map(engine::land).orElse(outcomes);
            outcomes.forEach(metrics::record);
        } finally {
            if (scheduled.end(outcomes.stream().anyMatch(Outcome::mayBeTransient))) {
                queue(scheduled);
            }
        }
        run.ifPresent(ended -> tables.ended(spec.orElseThrow(), ended));
    }

    /** Saved with each card, so that a restart does not post it again. */
    private void announce(boolean last) {
        engine.announce(last)
                .ifPresent(
                        delivery -> delivery.problem().ifPresentOrElse(RunLog.LOG::warn, () -> saveAt = Instant.MIN));
    }

    private void saveIfDue() {
        if (saveAt.isBefore(Instant.now())) {
            saveAt = Instant.now().plus(SAVE_EVERY);
            save();
        }
    }

    private void save() {
        TempFolder.removeAbandoned();
        engine.runHistory().save().ifPresent(RunLog.LOG::warn);
        engine.runHistory().refresh();
    }

    private TableView view(ScheduledTable scheduled) {
        Spec spec = scheduled.spec();
        Optional<Instant> nextRun = jobSchedule.next(ScheduledTables.scheduleOwner(spec));
        Optional<MirrorReport> report =
                Optional.ofNullable(spec instanceof TableSpec table ? reports.get(table.targetName()) : null);
        return TableView.of(
                scheduled,
                engine.runHistory().of(spec.id()),
                report,
                nextRun,
                tables.config().dependencies().inputsOf(spec));
    }

    public List<TableView> tables() {
        return Stream.concat(tables.all().stream(), audit.stream())
                .filter(scheduled -> !scheduled.isRetired())
                .map(this::view)
                .toList();
    }

    public Optional<TableView> table(String id) {
        return tables.find(id)
                .or(() -> audit.filter(scheduled -> scheduled.spec().id().equals(id)))
                .map(this::view);
    }

    /** As it has landed. Asks the target, and throws if that is down. */
    public Optional<Schema> schema(String id) {
        return tables.find(id)
                .flatMap(scheduled -> scheduled.spec() instanceof TableSpec table
                        ? targets.named(table.targetName())
                                .table(table.target())
                                .state()
                        : Optional.empty())
                .flatMap(state -> Checkpoint.from(state.checkpoint()))
                .map(checkpoint -> checkpoint.shape().schema());
    }

    /** Even if it is paused. */
    public void runNow(String id) {
        tables.find(id).filter(scheduled -> scheduled.ask(true)).ifPresent(this::queue);
    }

    public void setPaused(String id, boolean paused) {
        tables.find(id).ifPresent(scheduled -> pauses.set(scheduled, paused));
    }

    /** By table id, the oldest first. */
    public Map<String, List<DayTotals>> days() {
        return engine.runHistory().days();
    }

    public Settings settings() {
        return settings;
    }

    /** Why the latest change of the routes was refused. */
    public Optional<String> configProblem() {
        return reloader.problem();
    }

    public boolean isReady() {
        return ready;
    }

    /** How long the scheduler has been silent. No source or target can hold it up. */
    public Duration silence() {
        return engine.isCancelled() ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - heartbeatNanos);
    }
}
