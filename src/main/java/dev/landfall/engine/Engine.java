package dev.landfall.engine;

import static java.util.Objects.requireNonNull;

import dev.landfall.alert.AlertMessage;
import dev.landfall.data.RouteCaller;
import dev.landfall.load.Archiver;
import dev.landfall.load.Comparer;
import dev.landfall.load.DeleteFinder;
import dev.landfall.load.Finisher;
import dev.landfall.load.Maintainer;
import dev.landfall.load.Overwriter;
import dev.landfall.load.PassPlanner;
import dev.landfall.load.Publisher;
import dev.landfall.load.Purpose;
import dev.landfall.load.Reseeder;
import dev.landfall.load.SchemaGuard;
import dev.landfall.load.SliceEncoder;
import dev.landfall.load.SliceWorkers;
import dev.landfall.load.SourceOpener;
import dev.landfall.load.Sources;
import dev.landfall.load.TargetWaiter;
import dev.landfall.pipeline.AuditSpec;
import dev.landfall.pipeline.Pipeline;
import dev.landfall.pipeline.Settings;
import dev.landfall.pipeline.Shard;
import dev.landfall.pipeline.Spec;
import dev.landfall.source.Connector;
import dev.landfall.source.jdbc.Database;
import dev.landfall.status.Outcome;
import dev.landfall.status.RunHistory;
import dev.landfall.status.RunReport;
import dev.landfall.target.ClaimHolder;
import dev.landfall.target.Targets;
import dev.landfall.util.Cancellation;
import dev.landfall.util.Secret;
import dev.landfall.workflow.AuditTrail;
import dev.landfall.workflow.ControlTables;
import dev.landfall.workflow.Curator;
import dev.landfall.workflow.Run;
import dev.landfall.workflow.RunListener;
import dev.landfall.workflow.StepChecker;
import dev.landfall.workflow.StepClaims;
import dev.landfall.workflow.StepLog;
import dev.landfall.workflow.StepPlanner;
import dev.landfall.workflow.StepRunner;
import dev.landfall.workflow.TableChecker;
import dev.landfall.workflow.TableLister;
import dev.landfall.workflow.TableWork;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.Predicate;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.component.direct.DirectComponent;
import org.apache.camel.model.errorhandler.NoErrorHandlerDefinition;
import org.apache.camel.processor.aggregate.UseOriginalAggregationStrategy;
import org.apache.camel.spi.Registry;
import org.jspecify.annotations.Nullable;

/** A config's routes, loaded into a started Camel context and ready to run tables. */
public final class Engine implements AutoCloseable {
    private static final long ALERT_POLL_SECONDS = 5;

    /** How many tables wait for the target at once. */
    private static final int MOST_WAITING = 32;

    private final Pipeline config;
    private final Settings settings;
    private final Targets targets;
    private final Map<String, Connector> connectors = new TreeMap<>();
    /** Only work that has its turn takes one of these, so the connections' limits bound them. */
    private final ExecutorService threads = Executors.newCachedThreadPool();

    private final ExecutorService dispatcher = Executors.newSingleThreadExecutor();
    private final ExecutorService waiters = Executors.newFixedThreadPool(MOST_WAITING);
    private final Set<Run> running = ConcurrentHashMap.newKeySet();
    private final RunHistory runHistory;
    private final StepClaims stepClaims;
    private final @Nullable AuditTrail auditTrail;
    private final Lock auditing = new ReentrantLock();
    private final RouteLoader loader;
    private final ProducerTemplate producer;
    private final Lock announcing = new ReentrantLock();
    private final Cancellation cancellation = new Cancellation();

    public Engine(Pipeline config, Targets targets, Shard shard, CamelHandle handle) {
        CamelContext camel = handle.context();
        this.config = config;
        this.settings = config.settings();
        this.targets = targets;
        this.runHistory = new RunHistory(targets.main().files(), settings.pipeline(), shard);
        this.stepClaims = new StepClaims(
                targets.main().files(), settings.pipeline(), ClaimHolder.thisProcess(), Clock.systemUTC());
        settings.connections().forEach((name, connection) -> connectors.put(name, connection.newConnector()));
        AuditSpec audit = settings.audit();
        this.auditTrail = audit == null
                ? null
                : new AuditTrail(
                        audit,
                        (Database) connector(audit.connection()),
                        targets.main().files(),
                        settings.pipeline());

        camel.getCamelContextExtension().setErrorHandlerFactory(new NoErrorHandlerDefinition());
        // Otherwise a misspelt direct: address waits half a minute for a route that never comes.
        camel.getComponent("direct", DirectComponent.class).setBlock(false);
        camel.getGlobalOptions().put(Exchange.LOG_EIP_NAME, "dev.landfall.route");
        this.producer = camel.createProducerTemplate();
        RouteCaller ownRoutes = new CamelRouteCaller(producer);
        bindBeans(camel.getRegistry(), ownRoutes);
        this.loader = new RouteLoader(camel, ownRoutes, connectors);
        load(config);
    }

    private void bindBeans(Registry beans, RouteCaller ownRoutes) {
        Sources sources = new Sources(connectors, ownRoutes);
        beans.bind("sourceOpener", new SourceOpener(sources));
        beans.bind("schemaGuard", new SchemaGuard());
        beans.bind("overwriter", new Overwriter());
        beans.bind("maintainer", new Maintainer());
        beans.bind("reseeder", new Reseeder());
        beans.bind("passPlanner", new PassPlanner());
        beans.bind("comparer", new Comparer());
        beans.bind("sliceWorkers", new SliceWorkers());
        beans.bind("sliceEncoder", new SliceEncoder());
        beans.bind("publisher", new Publisher());
        beans.bind("deleteFinder", new DeleteFinder());
        beans.bind("finisher", new Finisher());
        beans.bind("archiver", new Archiver());
        beans.bind("targetWaiter", new TargetWaiter(waiters));

        beans.bind("tableChecker", new TableChecker(runHistory, waiters));
        StepRunner stepRunner = new StepRunner(targets, connectors, cancellation);
        StepLog stepLog = new StepLog(targets.main().files(), settings.pipeline());
        StepPlanner stepPlanner = new StepPlanner(targets, stepRunner, stepLog, stepClaims, runHistory);
        beans.bind("stepPlanner", stepPlanner);
        beans.bind("stepRunner", stepRunner);
        beans.bind("stepChecker", new StepChecker(stepRunner));
        beans.bind("curator", new Curator(sources, stepPlanner));
        beans.bind("tableLister", new TableLister(connectors, targets.main().files(), settings.pipeline()));
        beans.bind("controlTables", new ControlTables(connectors));
        if (auditTrail != null) {
            beans.bind("auditTrail", auditTrail);
        }

        WorkItems workItems = new WorkItems(settings, this::record, cancellation);
        beans.bind("workItems", workItems);
        beans.bind("mayRetry", (Predicate) workItems::mayRetry);
        beans.bind("turns", new Turns(settings, threads, cancellation));
        beans.bind("alerts", new Alerts(runHistory, settings.teamsWebhook()));
        beans.bind("threads", threads);
        beans.bind("dispatcher", dispatcher);
        beans.bind("keepOriginal", new UseOriginalAggregationStrategy(false));
    }

    public Run newRun(Pipeline revision, List<Spec> specs, Purpose purpose, RunListener listener) {
        return new Run(revision, specs, purpose, targets, cancellation, listener);
    }

    private void record(Run run, Outcome outcome) {
        runHistory.add(run.context(), outcome);
        if (auditTrail != null && outcome.kind() != Spec.Kind.AUDIT_TRAIL) {
            auditTrail.add(run, outcome);
        }
    }

    /** Adds a config's routes beside those of earlier revisions, or none of them. */
    public void load(Pipeline revision) {
        loader.loadBuiltInFor(revision);
        loader.load(revision.routes());
    }

    public void unload(Pipeline revision) {
        loader.unload(revision.routes());
    }

    /** One run among many. Telling Teams and saving the run history are left to the caller. */
    public List<Outcome> land(Run run) {
        running.add(run);
        try {
            Throwable error = producer.send(
                            "direct:run", exchange -> exchange.getMessage().setBody(run))
                    .getException();
            return run.items().stream().map(item -> item.outcome(error)).toList();
        } finally {
            running.remove(run);
        }
    }

    /** A command's one run, with all that goes around it. */
    public RunReport run(Run run) {
        boolean lands = run.purpose().changesTarget();
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        // A failure does not wait for a long load beside it.
        Future<?> alerts = timer.scheduleWithFixedDelay(
                () -> announce(false), ALERT_POLL_SECONDS, ALERT_POLL_SECONDS, TimeUnit.SECONDS);
        List<Outcome> outcomes = new ArrayList<>();
        List<String> warnings = new ArrayList<>();
        try {
            outcomes.addAll(land(run));
            writeAudit(run.listener()).ifPresent(outcomes::add);
            keepAuditRows().ifPresent(warnings::add);
        } finally {
            alerts.cancel(false);
            timer.shutdown();
        }
        warnings.addAll(targets.warnings());
        if (lands) {
            announce(true).flatMap(CardDelivery::problem).ifPresent(warnings::add);
            runHistory.save().ifPresent(warnings::add);
        }
        return new RunReport(run.id(), run.began(), outcomes, warnings);
    }

    /** Appends the pending rows of the audit trail. Only a failure is worth an outcome. */
    public Optional<Outcome> writeAudit(RunListener listener) {
        auditing.lock();
        try {
            if (auditTrail == null || !auditTrail.hasPending()) {
                return Optional.empty();
            }
            Run run = newRun(config, List.of(requireNonNull(settings.audit())), Purpose.Load.PLAIN, RunListener.NONE);
            Optional<Outcome> failed = land(run).stream()
                    .filter(outcome -> outcome.status().isBad())
                    .findFirst();
            failed.ifPresent(outcome -> listener.finished(run, outcome));
            return failed;
        } finally {
            auditing.unlock();
        }
    }

    /** Before the process ends: leaves the audit rows that are still pending to the next one. Says what went wrong, if anything did. */
    public Optional<String> keepAuditRows() {
        return auditTrail == null ? Optional.empty() : auditTrail.keepPending();
    }

    /** Posts the card that is due, if any. With {@code last}, it does not wait for more failures. */
    public Optional<CardDelivery> announce(boolean last) {
        announcing.lock();
        try {
            Exchange done = producer.send(
                    "direct:announce", exchange -> exchange.getMessage().setBody(last));
            return Optional.ofNullable(done.getProperty(CardDelivery.PROPERTY, CardDelivery.class));
        } finally {
            announcing.unlock();
        }
    }

    /** Posts a card, and says what went wrong if anything did. */
    public Optional<String> testAlert(Secret webhook) {
        AlertMessage.Failed sample = new AlertMessage.Failed(
                "A test table", "This is a test. Nothing has failed.", "none", "none", Instant.now());
        CardDelivery delivery = new CardDelivery(
                webhook, new AlertMessage(settings.pipeline(), List.of(sample), List.of(), List.of(), false));
        producer.send("direct:teams", exchange -> exchange.setProperty(CardDelivery.PROPERTY, delivery));
        return delivery.problem();
    }

    public Connector connector(String connection) {
        return requireNonNull(connectors.get(connection));
    }

    public RunHistory runHistory() {
        return runHistory;
    }

    RouteLoader routes() {
        return loader;
    }

    /** Makes running tables stop at their next batch, and give up their claims. */
    public void cancel() {
        cancellation.cancel();
    }

    public boolean isCancelled() {
        return cancellation.isCancelled();
    }

    /** Gives up the claims of tables that have not stopped, since they are waiting for their source. */
    public void abandon() {
        running.stream()
                .flatMap(run -> run.items().stream())
                .filter(TableWork.class::isInstance)
                .forEach(item -> ((TableWork) item).load().abandon());
        keepAuditRows();
        stepClaims.close();
    }

    @Override
    public void close() {
        List.of(threads, dispatcher, waiters).forEach(ExecutorService::shutdown);
        connectors.values().forEach(Connector::close);
        stepClaims.close();
    }
}
