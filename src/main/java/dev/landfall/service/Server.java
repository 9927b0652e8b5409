package dev.landfall.service;

import static java.util.Objects.requireNonNull;

import dev.landfall.alert.Bulletin;
import dev.landfall.alert.Herald;
import dev.landfall.config.Config;
import dev.landfall.config.Settings;
import dev.landfall.config.Shard;
import dev.landfall.config.Spec;
import dev.landfall.config.TableSpec;
import dev.landfall.config.TaskSpec;
import dev.landfall.fabric.Fabric;
import dev.landfall.fabric.MirrorReport;
import dev.landfall.plan.Checkpoint;
import dev.landfall.run.Destination;
import dev.landfall.run.Engine;
import dev.landfall.run.Outcome;
import dev.landfall.run.Run;
import dev.landfall.table.Pause;
import dev.landfall.table.Schema;
import dev.landfall.table.Scratch;
import dev.landfall.table.Secret;
import io.micrometer.core.instrument.MeterRegistry;
import io.quarkus.scheduler.Scheduler;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

    private static final int STEPS_AT_ONCE = 16;

    private final Engine engine;
    private final Destination destination;
    private final Settings settings;
    private final Timetable timetable;
    private final Roster roster;
    private final Reloader reloader;
    private final Meters meters;

    /** Only to be shown. It is written by a chore. */
    private final Optional<Duty> audit;

    /** One for each connection, so that tables which wait for their turn hold no thread. */
    private final Map<String, ThreadPoolExecutor> queues = new ConcurrentHashMap<>();

    private volatile Optional<MirrorReport> fabric = Optional.empty();
    private volatile boolean fabricIsSilent;
    private volatile long beatNanos = System.nanoTime();
    private volatile Instant saveAt = Instant.now().plus(SAVE_EVERY);
    private volatile boolean ready;

    public Server(
            Engine engine,
            Config config,
            Destination destination,
            Shard shard,
            Scheduler scheduler,
            MeterRegistry registry) {
        this.engine = engine;
        this.destination = destination;
        this.settings = config.settings();

        this.timetable = new Timetable(scheduler);

        this.reloader = new Reloader(engine, config);

        this.meters = new Meters(registry, () -> reloader.problem().isEmpty(), () -> !fabricIsSilent);
        this.roster =
                new Roster(config, engine.logbook(), shard, timetable, new Lookout(engine), this::ask, this::measure);
        settings.connections().forEach((name, connection) -> queues.put(name, newQueue(connection.maxConcurrent())));
        this.audit = Optional.ofNullable(settings.audit()).map(Duty::new);
        // Steps mostly wait, and must not take the turns of their inputs. No connection can have this name.
        queues.put("", newQueue(STEPS_AT_ONCE));
    }

    private static ThreadPoolExecutor newQueue(int threads) {
        ThreadPoolExecutor queue =
                new ThreadPoolExecutor(threads, threads, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>());
        queue.allowCoreThreadTimeOut(true);
        return queue;
    }

    private void measure(Duty duty) {
        meters.add(duty.spec().id(), () -> view(duty));
    }

    /** Returns once the engine has been cancelled and the tables have stopped. */
    public void serve(Config config) {
        timetable.every(POLL, "heartbeat", () -> beatNanos = System.nanoTime());
        roster.apply(config);
        audit.ifPresent(duty -> {
            measure(duty);
            timetable.every(
                    POLL.multipliedBy(5),
                    "audit",
                    () -> engine.writeAudit(new RunLog()).ifPresent(meters::record));
        });
        timetable.every(POLL, "reload", this::reload);
        timetable.every(POLL, "announce", () -> announce(false));
        timetable.every(POLL, "save", this::saveIfDue);
        timetable.every(POLL.multipliedBy(5), "watch", () -> roster.all().forEach(this::watch));
        destination
                .fabric()
                .filter(known -> !known.settings().statusPoll().isZero())
                .ifPresent(known -> timetable.every(POLL, "fabric", () -> askFabric(known)));
        ready = true;
        while (!engine.isCancelled()) {
            Pause.of(Duration.ofMillis(100));
        }
        ready = false;
        timetable.stop();
        queues.values().forEach(ThreadPoolExecutor::shutdown);
        announce(true);
        save();
        while (!queues.values().stream().allMatch(ThreadPoolExecutor::isTerminated)) {
            Pause.of(Duration.ofMillis(50));
        }
        engine.writeAudit(new RunLog());
        save();
    }

    private void reload() {
        reloader.poll().ifPresent(roster::apply);
        reloader.unloadUnless(old -> roster.all().stream().anyMatch(duty -> duty.uses(old)));
        for (String id : roster.dismissRetired()) {
            meters.remove(id);
            engine.logbook().forget(id);
        }
    }

    /** While Fabric cannot be asked, its last report stands. */
    private void askFabric(Fabric known) {
        Optional<MirrorReport> latest = known.latestReport();
        if (latest.isPresent()) {
            fabric = latest;
        } else if (!fabricIsSilent) {
            known.warning().map(Secret::redact).ifPresent(RunLog.LOG::warn);
        }
        fabricIsSilent = latest.isEmpty();
    }

    /** What goes wrong between runs. A run reports an error in Fabric as its own failure. */
    private void watch(Duty duty) {
        TableView table = view(duty);
        if (duty.isDueAgain(TRY_AGAIN_AFTER, table.state() == TableView.State.FABRIC_ERROR)) {
            ask(duty, false);
        }
        if (table.state() == TableView.State.STALE && !duty.isRetired()) {
            engine.logbook()
                    .herald()
                    .failed(new Herald.Setback(
                            new Bulletin.Failed(
                                    table.id(),
                                    "The table is stale. " + table.problem(),
                                    "unchanged",
                                    "none",
                                    Instant.now()),
                            table.connection(),
                            false,
                            table.lastSuccess()));
        }
    }

    private void ask(Duty duty, boolean insists) {
        if (!duty.isPaused() && duty.ask(insists)) {
            queue(duty);
        }
    }

    private void queue(Duty duty) {
        try {
            requireNonNull(queues.get(
                            duty.spec() instanceof TaskSpec ? "" : duty.spec().connection()))
                    .execute(() -> run(duty));
        } catch (RejectedExecutionException e) {
            // The service is stopping.
        }
    }

    private void run(Duty duty) {
        List<Outcome> outcomes = List.of();
        Optional<Spec> spec = duty.begin().filter(any -> !engine.isCancelled());
        Optional<Run> run = spec.map(known -> Run.scheduled(roster.config(), known, new RunLog()));
        try {
            outcomes = run.map(engine::land).orElse(outcomes);
            outcomes.forEach(meters::record);
        } finally {
            if (duty.end(outcomes.stream().anyMatch(Outcome::mayPass))) {
                queue(duty);
            }
        }
        run.ifPresent(ended -> roster.ended(spec.orElseThrow(), ended));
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
        Scratch.removeAbandoned();
        engine.logbook().save().ifPresent(RunLog.LOG::warn);
    }

    private TableView view(Duty duty) {
        String id = duty.spec().id();
        return TableView.of(duty, engine.logbook().of(id), fabric, timetable.next(Roster.clockOf(duty.spec())));
    }

    public List<TableView> tables() {
        return Stream.concat(roster.all().stream(), audit.stream())
                .filter(duty -> !duty.isRetired())
                .map(this::view)
                .toList();
    }

    public Optional<TableView> table(String id) {
        return duty(id).or(() -> audit.filter(duty -> duty.spec().id().equals(id)))
                .map(this::view);
    }

    private Optional<Duty> duty(String id) {
        return roster.find(id);
    }

    /** As it has landed. Asks the target, and throws if that is down. */
    public Optional<Schema> schema(String id) {
        return duty(id).flatMap(duty -> duty.spec() instanceof TableSpec table
                        ? destination.zone().state(table.target())
                        : Optional.empty())
                .flatMap(state -> Checkpoint.from(state.record().checkpoint()))
                .map(checkpoint -> checkpoint.shape().schema());
    }

    /** Even if it is paused. */
    public void runNow(String id) {
        duty(id).filter(duty -> duty.ask(true)).ifPresent(this::queue);
    }

    public void setPaused(String id, boolean paused) {
        duty(id).ifPresent(duty -> duty.setPaused(paused));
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
        return engine.isCancelled() ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - beatNanos);
    }
}
