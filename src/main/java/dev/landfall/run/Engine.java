package dev.landfall.run;

import static java.util.Objects.requireNonNull;

import dev.landfall.alert.Bulletin;
import dev.landfall.alert.Delivery;
import dev.landfall.config.Config;
import dev.landfall.config.Settings;
import dev.landfall.config.Shard;
import dev.landfall.fabric.Fabric;
import dev.landfall.source.Connector;
import dev.landfall.table.Secret;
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

/** A config's routes, loaded into a started Camel context and ready to run tables. */
public final class Engine implements AutoCloseable {
    private static final long NEWS_POLL_SECONDS = 5;

    private final Settings settings;
    private final Destination destination;
    private final Map<String, Connector> connectors = new TreeMap<>();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Run> running = ConcurrentHashMap.newKeySet();
    private final Logbook logbook;
    private final RouteLoader loader;
    private final ProducerTemplate producer;
    private final Lock announcing = new ReentrantLock();
    private volatile boolean cancelled;

    public Engine(Config config, Destination destination, Shard shard, CamelContext camel) {
        this.settings = config.settings();
        this.destination = destination;
        this.logbook = new Logbook(new StatusFile(destination.zone(), settings.pipeline(), shard), settings.pipeline());
        settings.connections().forEach((name, connection) -> connectors.put(name, connection.newConnector()));
        Passes passes = new Passes(settings, destination, connectors, logbook, () -> cancelled);

        camel.getCamelContextExtension().setErrorHandlerFactory(new NoErrorHandlerDefinition());
        // Otherwise a misspelt direct: address waits half a minute for a route that never comes.
        camel.getComponent("direct", DirectComponent.class).setBlock(false);
        camel.getGlobalOptions().put(Exchange.LOG_EIP_NAME, "dev.landfall.route");
        Registry beans = camel.getRegistry();
        beans.bind("passes", passes);
        beans.bind("alerts", new Alerts(logbook, settings.teamsWebhook()));
        beans.bind("reseeds", new Reseeds(destination.zone(), settings.target(), passes::stopIfCancelled));
        beans.bind("threads", threads);
        beans.bind("mayRetry", (Predicate) passes::mayRetry);
        beans.bind("keepOriginal", new UseOriginalAggregationStrategy(false));

        this.loader = new RouteLoader(camel);
        loader.loadBuiltIn();
        load(config);
        this.producer = camel.createProducerTemplate();
    }

    /** Adds a config's routes beside those of earlier revisions, or none of them. */
    public void load(Config config) {
        loader.load(config.routes());
    }

    public void unload(Config config) {
        loader.unload(config.routes());
    }

    /** One run among many. Telling Teams and saving the logbook are left to the caller. */
    public List<Outcome> land(Run run) {
        running.add(run);
        try {
            Throwable error = producer.send(
                            "direct:run", exchange -> exchange.getMessage().setBody(run))
                    .getException();
            return run.tables().stream().map(table -> table.outcome(error)).toList();
        } finally {
            running.remove(run);
        }
    }

    /** A command's one run, with all that goes around it. */
    public Report run(Run run) {
        boolean lands = run.mode == Mode.LAND;
        ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
        // A failure does not wait for a long load beside it.
        Future<?> news = timer.scheduleWithFixedDelay(
                () -> announce(false), NEWS_POLL_SECONDS, NEWS_POLL_SECONDS, TimeUnit.SECONDS);
        List<Outcome> outcomes;
        try {
            outcomes = land(run);
        } finally {
            news.cancel(false);
            timer.shutdown();
        }
        List<String> warnings = new ArrayList<>();
        destination.fabric().flatMap(Fabric::warning).map(Secret::redact).ifPresent(warnings::add);
        if (lands) {
            announce(true).flatMap(Delivery::problem).ifPresent(warnings::add);
            logbook.save().ifPresent(warnings::add);
        }
        return new Report(run.id(), run.began(), outcomes, warnings);
    }

    /** Posts the card that is due, if any. With {@code last}, news does not wait for more. */
    public Optional<Delivery> announce(boolean last) {
        announcing.lock();
        try {
            Exchange done = producer.send(
                    "direct:announce", exchange -> exchange.getMessage().setBody(last));
            return Optional.ofNullable(done.getProperty(Delivery.PROPERTY, Delivery.class));
        } finally {
            announcing.unlock();
        }
    }

    /** Posts a card, and says what went wrong if anything did. */
    public Optional<String> testAlert(Secret webhook) {
        Bulletin.Failed sample = new Bulletin.Failed(
                "A test table", "This is a test. Nothing has failed.", "none", "none", Instant.now());
        Delivery delivery = new Delivery(webhook, new Bulletin(settings.pipeline(), List.of(sample), List.of(), false));
        producer.send("direct:teams", exchange -> exchange.setProperty(Delivery.PROPERTY, delivery));
        return delivery.problem();
    }

    public Connector connector(String connection) {
        return requireNonNull(connectors.get(connection));
    }

    public Logbook logbook() {
        return logbook;
    }

    public CamelContext camel() {
        return loader.getCamelContext();
    }

    /** Makes running tables stop at their next batch, and give up their claims. */
    public void cancel() {
        cancelled = true;
    }

    public boolean isCancelled() {
        return cancelled;
    }

    /** Gives up the claims of tables that have not stopped, since they are waiting for their source. */
    public void abandon() {
        running.forEach(run -> run.tables().forEach(TableRun::abandon));
    }

    @Override
    public void close() {
        threads.shutdown();
        connectors.values().forEach(Connector::close);
    }
}
